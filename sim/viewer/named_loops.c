/* Lists the loops that `loop_recall` and `top_two_named` judge, so the rows explain those scores.
 */
#include "sim/viewer/named_loops.h"

#include "sim/report/detect.h"
#include "sim/report/field_table.h"
#include "sim/report/naming.h"

// clang-format off
/* `within` is the head of the true loop that holds its head. */
#define OTHER(F) \
    F(named,  GROUP(hl_named_loop_fields), JSON, BY_CALLER) \
    F(within, ADDRESS, JSON, IF(around, around->head))
static HL_FIELDS(other_fields, OTHER, .name = "OtherNamedLoop");

/* `others` are among the heaviest named loops, but stand for none of `loops`. */
#define NAMING(F) \
    F(loops,     LIST(hl_detected_loop_fields), JSON, hl_json_detected_loops(&found, input->symbols)) \
    F(others,    LIST(other_fields), JSON, list_others(&found, input->symbols)) \
    F(threshold, COUNT, JSON, found.rows.threshold) \
    F(length,    COUNT, JSON, hl_reader_length(input->reader).insns) /* in instructions */
HL_FIELDS(hl_naming_fields, NAMING, .name = "Naming");
// clang-format on

static bool stands_for_a_row(const hl_hot_rows *rows, const hl_named_loop *named)
{
    for (size_t rank = 0; rank < rows->loops; rank++)
        if (hl_hot_rows_verdict(rows, 0, rank)->named == named)
            return true;
    return false;
}

static json_t *list_others(const hl_detect_run *found, hl_symbols *symbols)
{
    const hl_naming *naming = &found->trial.outcomes->naming;
    json_t *rows = json_array();
    for (size_t i = 0; i < naming->list.count && i < HL_TOP_LOOPS; i++) {
        const hl_named_loop *named = &naming->list.items[i];
        if (stands_for_a_row(&found->rows, named))
            continue;
        const hl_loop *around =
            hl_loops_find(found->loops.loops, named->loop->head, named->loop->seen_at);
        json_t *row = hl_json_named_loop(naming, named, symbols);
        HL_SET_FIELDS(row, OTHER);
        json_array_append_new(rows, row);
    }
    return rows;
}

static hl_status time_loops(hl_detect_run *found, const char *path, hl_error *err)
{
    /* A path that never crosses could keep the model running to the end of the trace. */
    found->rows.paths = 0;
    hl_reader *reader;
    HL_TRY(hl_reader_open(&reader, path, NULL, err));
    hl_status status =
        hl_hot_rows_time(&found->rows, &found->trial, &found->loops, &found->config, reader, err);
    hl_reader_close(reader);
    return status;
}

hl_observer hl_named_loops_watch(hl_hot_rows *rows, const hl_config *config)
{
    rows->threshold = HL_USUAL_THRESHOLD;
    return hl_hot_rows_observer(rows, config);
}

hl_status hl_named_loops_describe(json_t **out, const hl_viewer_input *input, const hl_trial *trial,
                                  const hl_loop_truth *truth, hl_hot_rows *rows, hl_error *err)
{
    hl_detect_run found = {
        .config = *input->config,
        .engines = {"model"},
        .engine_count = 1,
        .loops = *truth,
        .trial = *trial,
        .rows = *rows,
    };
    hl_status status = hl_hot_rows_judge(&found.rows, trial, 1, truth, HL_TOP_LOOPS, err);
    if (status == HL_OK && found.rows.loops)
        status = time_loops(&found, input->path, err);
    if (status == HL_OK)
        HL_SET_FIELDS(*out = json_object(), NAMING);
    *rows = found.rows;
    return status;
}
