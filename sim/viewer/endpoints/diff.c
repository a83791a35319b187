/* The endpoint "diff": what the command of that name says of the sides `before` and `after`. */
#include <math.h>
#include <string.h>

#include "sim/report/field_table.h"
#include "sim/report/processes.h"
#include "sim/viewer/comparison.h"
#include "sim/viewer/report_part.h"

enum {
    LISTED = 50,
    MOST_PAIRS = 6, /* in a report */
};

/* Instructions that a report reads for its comparisons, after the first. */
static const uint64_t MOST_WORK = UINT64_C(1000) * 1000 * 1000;

// clang-format off
/* For links to either side: a program's busiest process there, or null if that side lacks it. */
#define PROGRAM(F) \
    F(before, OBJECT(hl_process_brief_fields), JSON, IF(sides[HL_BEFORE], busiest_of(sides[HL_BEFORE]))) \
    F(after,  OBJECT(hl_process_brief_fields), JSON, IF(sides[HL_AFTER], busiest_of(sides[HL_AFTER])))
static HL_FIELDS(program_fields, PROGRAM, .name = "ComparedProgram");

#define COMPARISON(F) \
    F(paths,    GROUP(hl_diff_fields),         JSON, BY_CALLER) \
    F(measures, GROUP(hl_measure_diff_fields), JSON, BY_CALLER) \
    F(programs, LIST(program_fields), JSON, list_programs(diff)) \
    F(lacks_source, FLAG, JSON, hl_diff_lacks_source(&summary, &asked))
static HL_FIELDS(comparison_fields, COMPARISON, .name = "Comparison");
// clang-format on

static json_t *busiest_of(const hl_program *program)
{
    json_t *row = json_object();
    hl_json_add_brief_process(row, program->busiest);
    return row;
}

static json_t *list_programs(const hl_run_diff *diff)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < diff->programs.count; i++) {
        const hl_program *const *sides = diff->programs.items[i].sides;
        HL_SET_FIELDS(hl_json_new_row(rows), PROGRAM);
    }
    return rows;
}

static hl_status describe(json_t **out, hl_run_diff *diff, hl_diff_request asked, hl_error *err)
{
    hl_diff_summary summary = {0};
    hl_measure_diff measures = {0};
    hl_status status = hl_json_run_diff(out, diff, &asked, &summary, &measures, err);
    if (status == HL_OK)
        HL_SET_FIELDS(*out, COMPARISON);
    hl_measure_diff_free(&measures);
    return status;
}

static hl_status answer(const hl_api_request *request, json_t **out, hl_error *err)
{
    const char *by = hl_api_request_text(request, "by");
    if (by && strcmp(by, hl_path_order_names[HL_BY_COUNT]) != 0)
        return hl_misuse(err, "by: give count, or nothing for instructions");
    hl_diff_request asked = {.weight = by ? HL_BY_COUNT : HL_BY_INSTRUCTIONS,
                             .filter = {.function = hl_api_request_text(request, "function"),
                                        .module = hl_api_request_text(request, "module")},
                             .top = LISTED,
                             .limit = INFINITY};
    hl_side sides[HL_SIDES];
    for (int side = 0; side < HL_SIDES; side++)
        HL_TRY(hl_side_find(&sides[side], request->viewer,
                            hl_api_request_text(request, side == HL_BEFORE ? "before" : "after"),
                            err));
    hl_run_diff *diff;
    double done;
    HL_TRY(hl_comparison_of(request, sides, &diff, &done, err));
    if (diff)
        return describe(out, diff, asked, err);
    *out = json_pack("{sf}", "progress", done);
    return HL_OK;
}

static hl_status embed_pair(hl_report_part *part, hl_side before, hl_side after, hl_error *err)
{
    hl_digits names[] = {hl_side_name(before), hl_side_name(after)};
    hl_status status = HL_OK;
    for (int by_count = 0; status == HL_OK && by_count < 2; by_count++)
        status = hl_embed(part,
                          json_pack("{ss ss ss*}", "before", names[0].text, "after", names[1].text,
                                    "by", by_count ? hl_path_order_names[HL_BY_COUNT] : NULL),
                          err);
    hl_comparisons_forget(part->viewer);
    return status;
}

static uint64_t work_of(hl_side side)
{
    return side.is_whole ? hl_processes_work(side.input->run->chosen)
                         : hl_reader_length(side.input->reader).insns;
}

/* Files are compared with files. If the first pair is of one run, its processes are instead. */
static bool take_side(hl_side *side, const hl_viewer_input *input, const hl_side first[HL_SIDES])
{
    bool of_processes = first[0].input->run && !first[0].is_whole;
    *side = (hl_side){input, input->run && !of_processes};
    return input->kind == HL_INPUT_TRACE && (!side->is_whole || input->run->input == input->number);
}

static bool is_one_of(hl_side side, const hl_side two[HL_SIDES])
{
    return side.input == two[HL_BEFORE].input || side.input == two[HL_AFTER].input;
}

/* What a report has spent on pairs besides the first. */
typedef struct spent {
    size_t pairs;
    uint64_t work;
} spent;

static hl_status embed_if_affordable(hl_report_part *part, hl_side before, hl_side after,
                                     spent *so_far, hl_error *err)
{
    uint64_t work = so_far->work + work_of(before) + work_of(after);
    if (work > MOST_WORK || so_far->pairs + 1 == MOST_PAIRS)
        return HL_OK;
    *so_far = (spent){so_far->pairs + 1, work};
    return embed_pair(part, before, after, err);
}

static hl_status embed(hl_report_part *part, hl_viewer_input *none, hl_error *err)
{
    (void)none;
    hl_side first[HL_SIDES], before, after;
    if (!hl_sides_suggest(first, part->viewer))
        return HL_OK;
    spent so_far = {0};
    HL_TRY(embed_pair(part, first[HL_BEFORE], first[HL_AFTER], err));
    HL_TRY(embed_if_affordable(part, first[HL_AFTER], first[HL_BEFORE], &so_far, err));
    const hl_viewer_input *inputs = part->viewer->inputs.items;
    for (size_t i = 0, count = part->viewer->inputs.count; i < count * count; i++)
        if (take_side(&before, &inputs[i / count], first) &&
            take_side(&after, &inputs[i % count], first) && before.input != after.input &&
            !(is_one_of(before, first) && is_one_of(after, first)))
            HL_TRY(embed_if_affordable(part, before, after, &so_far, err));
    return HL_OK;
}

const hl_endpoint hl_diff_endpoint = {
    .name = "diff", .answer = answer, .embed = embed, .weight = 2};
