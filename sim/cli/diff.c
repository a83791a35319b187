/* hotloop diff: lists the paths that grew, shrank, came or went between two traces. */
#include <math.h>
#include <stdlib.h>

#include "sim/cli/commands.h"
#include "sim/cli/support/binaries.h"
#include "sim/cli/support/paths.h"
#include "sim/cli/support/percent.h"
#include "sim/cli/support/table.h"
#include "sim/cli/support/terminal.h"
#include "sim/paths/diff.h"
#include "sim/paths/trace_counts.h"

typedef enum change {
    GREW,
    SHRANK,
    CAME,
    WENT,
    SAME,
    CHANGE_COUNT
} change;

static const char *const changes[] = {"grew", "shrank", "came", "went", "same"};
static const char *const side_names[] = {[HL_BEFORE] = "before", [HL_AFTER] = "after"};
static const char *const weights[] = {
    [HL_BY_COUNT] = "count",
    [HL_BY_INSTRUCTIONS] = "instructions",
    NULL,
};
static const char *const matches[] = {
    [HL_MATCHED_BY_ADDRESS] = "address",
    [HL_MATCHED_BY_SOURCE] = "source",
    [HL_MATCHED_BY_CODE] = "code",
};

typedef struct request {
    uint64_t top;
    cli_choice weight;
    double limit, min_share; /* percent; the limit is infinite unless given */
    hl_code_filter filter;
    cli_list binaries;
    cli_window window;
    cli_format format;
} request;

typedef struct reading {
    hl_profile *profile;
    hl_trace_counts counts;
    uint64_t total; /* the whole window's instructions, or its paths' executions */
} reading;

typedef struct findings {
    cli_trace traces[HL_SIDES];
    reading readings[HL_SIDES];
    hl_path_pairs pairs;
    uint64_t counts[CHANGE_COUNT], over; /* of the pairs that pass the filter */
    uint64_t without_source;             /* the weight of those that lack it */
    bool total_is_over;
} findings;

static hl_status read_trace(cli_trace *trace, const request *asked, reading *read, hl_error *err)
{
    HL_TRY(cli_profile_and_count(trace, &read->profile, &read->counts, err));
    size_t count;
    const hl_path *paths = hl_profile_paths(read->profile, &count);
    for (size_t i = 0; i < count; i++)
        read->total += paths[i].count;
    if (asked->weight.chosen == HL_BY_INSTRUCTIONS)
        read->total = read->counts.total.insns;
    return HL_OK;
}

static change change_of(const hl_path_pair *pair)
{
    if (pair->match == HL_UNMATCHED)
        return pair->paths[HL_AFTER] ? CAME : WENT;
    if (pair->weights[HL_AFTER] == pair->weights[HL_BEFORE])
        return SAME;
    return pair->weights[HL_AFTER] > pair->weights[HL_BEFORE] ? GREW : SHRANK;
}

/* A pair goes by its newer path, if it has one. */
static int named_side(const hl_path_pair *pair)
{
    return pair->paths[HL_AFTER] ? HL_AFTER : HL_BEFORE;
}

static bool is_over(const request *asked, const findings *found, const hl_path_pair *pair)
{
    return isfinite(asked->limit) &&
           hl_grew_by_over(pair->weights[HL_BEFORE], pair->weights[HL_AFTER], asked->limit) &&
           (double)pair->weights[HL_AFTER] * 100 >=
               (double)found->readings[HL_AFTER].total * asked->min_share;
}

static void describe_growth(json_t *row, uint64_t before, uint64_t after)
{
    json_object_set_new(row, "before", hl_json_count(before));
    json_object_set_new(row, "after", hl_json_count(after));
    json_object_set_new(row, "difference", json_integer((json_int_t)(after - before)));
    json_object_set_new(row, "growth",
                        before ? json_real(((double)after - (double)before) / (double)before)
                               : json_null());
}

static json_t *describe_pair(const findings *found, const hl_path_pair *pair, bool over)
{
    int side = named_side(pair);
    json_t *row =
        hl_json_path(found->readings[side].profile, pair->paths[side], found->traces[side].symbols);
    json_object_del(row, "count");
    json_object_del(row, "instructions");
    const hl_path *older = pair->paths[HL_BEFORE];
    json_object_set_new(row, "id_before", older ? hl_json_path_id(older->id) : json_null());
    json_object_set_new(row, "change", json_string(changes[change_of(pair)]));
    describe_growth(row, pair->weights[HL_BEFORE], pair->weights[HL_AFTER]);
    json_object_set_new(row, "matched_by", hl_json_text(matches[pair->match]));
    json_object_set_new(row, "over", json_boolean(over));
    return row;
}

/* Also counts them. A path that is over the limit is listed however far down it comes. */
static json_t *describe_pairs(const request *asked, findings *found)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < found->pairs.count; i++) {
        const hl_path_pair *pair = &found->pairs.items[i];
        const hl_path *path = pair->paths[named_side(pair)];
        if (!hl_code_filter_passes(&asked->filter, found->traces[named_side(pair)].symbols,
                                   path->head, path->seen_at))
            continue;
        bool over = is_over(asked, found, pair);
        found->counts[change_of(pair)]++;
        found->without_source += pair->lacks_source ? pair->weights[named_side(pair)] : 0;
        found->over += over;
        if (change_of(pair) != SAME && (over || !asked->top || json_array_size(rows) < asked->top))
            json_array_append_new(rows, describe_pair(found, pair, over));
    }
    return rows;
}

static const char *flaw_of(const findings *found, int side)
{
    return hl_reader_flaw(found->traces[side].reader);
}

static json_t *describe(const request *asked, findings *found)
{
    json_t *document =
        json_pack("{sb ss}", "complete", !flaw_of(found, HL_BEFORE) && !flaw_of(found, HL_AFTER),
                  "by", weights[asked->weight.chosen]);
    for (int side = 0; side < HL_SIDES; side++)
        json_object_set_new(document, side_names[side], cli_trace_document(&found->traces[side]));
    uint64_t before = found->readings[HL_BEFORE].total;
    uint64_t after = found->readings[HL_AFTER].total;
    found->total_is_over = isfinite(asked->limit) && !asked->filter.function &&
                           !asked->filter.module && hl_grew_by_over(before, after, asked->limit);
    json_t *total = json_object();
    describe_growth(total, before, after);
    json_object_set_new(total, "over", json_boolean(found->total_is_over));
    json_object_set_new(document, "total", total);
    json_t *rows = describe_pairs(asked, found);
    json_t *counts = json_object();
    for (size_t i = 0; i < CHANGE_COUNT; i++)
        json_object_set_new(counts, changes[i], hl_json_count(found->counts[i]));
    json_object_set_new(document, "changes", counts);
    json_object_set_new(document, "paths", rows);
    return document;
}

/* For people, differences have a sign. */
static void add_signs(json_t *row)
{
    json_int_t difference = json_integer_value(json_object_get(row, "difference"));
    json_object_set_new(row, "difference",
                        json_sprintf("%c%s", difference < 0 ? '-' : '+',
                                     hl_grouped((uint64_t)llabs(difference)).text));
    const json_t *growth = json_object_get(row, "growth");
    json_object_set_new(row, "growth",
                        json_is_null(growth)
                            ? json_string("new")
                            : json_sprintf("%+.1f%%", 100 * json_number_value(growth)));
}

static void print_summary(json_t *total, const request *asked, const findings *found)
{
    for (int side = 0; side < HL_SIDES; side++)
        cli_trace_print_flaw(&found->traces[side]);
    add_signs(total);
    printf("%s went from %s to %s (%s).\nPaths:",
           asked->weight.chosen == HL_BY_COUNT ? "Path executions" : "Instructions",
           hl_grouped(found->readings[HL_BEFORE].total).text,
           hl_grouped(found->readings[HL_AFTER].total).text,
           json_string_value(json_object_get(total, "growth")));
    for (size_t i = 0; i < SAME; i++)
        printf(" %s %s,", hl_grouped(found->counts[i]).text, changes[i]);
    printf(" %s stayed the same.\n", hl_grouped(found->counts[SAME]).text);
}

static void print_pairs(json_t *rows, const findings *found)
{
    static const cli_column columns[] = {
        {"change", NULL, CLI_WORDS},      {"id", "path", CLI_ID},
        {"before", NULL, CLI_COUNT},      {"after", NULL, CLI_COUNT},
        {"difference", NULL, CLI_COUNT},  {"growth", NULL, CLI_COUNT},
        {"shape", "outcomes", CLI_WORDS}, {"label", "function", CLI_WORDS},
        {"where", "head", CLI_WORDS},     {0},
    };
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        cli_add_shape(row);
        add_signs(row);
        if (json_is_true(json_object_get(row, "over")))
            json_object_set_new(
                row, "change",
                json_sprintf("%s !", json_string_value(json_object_get(row, "change"))));
    }
    putchar('\n');
    cli_print_table(rows, columns);
    printf("\n%s%s\n", found->over ? "! over the limit; " : "", CLI_SHAPE_LEGEND);
}

static void print(const request *asked, findings *found)
{
    static const char *const keys[] = {
        "change", "id",         "id_before", "before",   "after",    "difference", "growth",
        "over",   "matched_by", "head",      "latch",    "outcomes", "function",   "module",
        "offset", "file",       "line",      "complete", NULL,
    };
    json_t *document = describe(asked, found);
    json_t *rows = json_object_get(document, "paths");
    if (asked->format != CLI_TEXT) {
        cli_print_data(asked->format, document, rows, keys);
    } else {
        print_summary(json_object_get(document, "total"), asked, found);
        if (json_array_size(rows))
            print_pairs(rows, found);
    }
    json_decref(document);
    /* Even with -g, the start-up code that the linker adds has no lines. */
    if (found->without_source > found->readings[HL_AFTER].total / 100)
        cli_say(
            "warning: paths without source lines were compared by machine code, so edited "
            "loops seem to come and go; build with -g, and name a replaced build with --binary");
}

static hl_status report(const char *const *paths, const request *asked, findings *found,
                        hl_error *err)
{
    hl_diff_side sides[HL_SIDES];
    for (int side = 0; side < HL_SIDES; side++)
        HL_TRY(cli_trace_open(&found->traces[side], paths[side], &asked->window, err));
    HL_TRY(cli_offer_binaries(&asked->binaries, found->traces, HL_SIDES, err));
    for (int side = 0; side < HL_SIDES; side++) {
        cli_trace *trace = &found->traces[side];
        HL_TRY(read_trace(trace, asked, &found->readings[side], err));
        sides[side] = (hl_diff_side){found->readings[side].profile, trace->symbols,
                                     &hl_reader_meta(trace->reader)->modules};
    }
    HL_TRY(hl_diff_paths(sides, (hl_path_order)asked->weight.chosen, &found->pairs, err));
    print(asked, found);
    return HL_OK;
}

static bool filter_passes_nothing(const request *asked, const findings *found)
{
    uint64_t passed = 0;
    for (size_t i = 0; i < CHANGE_COUNT; i++)
        passed += found->counts[i];
    return !passed && (asked->filter.function || asked->filter.module);
}

/* An early crash would otherwise pass as a great improvement, and a misspelt name for ever. */
static hl_status judge(const request *asked, const findings *found, hl_error *err)
{
    for (int side = 0; isfinite(asked->limit) && side < HL_SIDES; side++)
        if (flaw_of(found, side))
            return hl_fail(err, "--fail-over cannot pass an incomplete trace");
    if (isfinite(asked->limit) && filter_passes_nothing(asked, found))
        return hl_fail(err, "--fail-over has nothing to judge: no path passes the filter");
    if (found->over)
        return hl_fail(err, "%s%s grew by more than %g%%", hl_counted(found->over, "path").text,
                       found->total_is_over ? " and the total" : "", asked->limit);
    if (found->total_is_over)
        return hl_fail(err, "the total grew by more than %g%%", asked->limit);
    return HL_OK;
}

static hl_status compare(const char *const *paths, const request *asked, hl_error *err)
{
    findings found = {0};
    hl_status status = report(paths, asked, &found, err);
    hl_status verdict = status == HL_OK ? judge(asked, &found, err) : status;
    free(found.pairs.items);
    for (int side = 0; side < HL_SIDES; side++) {
        hl_trace_counts_free(&found.readings[side].counts);
        hl_profile_free(found.readings[side].profile);
        cli_trace_close(&found.traces[side], status);
    }
    return verdict;
}

static hl_status run(cli_call *call, hl_error *err)
{
    request asked = {
        .top = 20, .weight = {weights, HL_BY_INSTRUCTIONS}, .limit = INFINITY, .min_share = 1};
    const cli_option options[] = {
        {"top", "N", "how many paths to list; 20 unless given, 0 for all", cli_take_count,
         &asked.top, 0},
        {"by", "WEIGHT", "compare instructions (the default) or count", cli_take_choice,
         &asked.weight, 0},
        {"fail-over", "PERCENT", "exit 1 if a path or the total grew by more, such as 5%",
         cli_take_percent, &asked.limit, 0},
        {"min-share", "PERCENT", "a path that holds less of AFTER never fails; 1% unless given",
         cli_take_share, &asked.min_share, 0},
        CLI_BINARY_OPTION(&asked.binaries),
        CLI_FILTER_OPTIONS(&asked.filter),
        CLI_WINDOW_OPTIONS(&asked.window),
        CLI_FORMAT_OPTIONS(&asked.format),
        {0},
    };
    hl_status status = cli_parse(call, options, err);
    if (status == HL_OK)
        status = compare(call->operands, &asked, err);
    free(asked.binaries.items);
    return status;
}

const cli_command cli_diff_command = {
    .name = "diff",
    .summary = "list the paths that grew, shrank, came or went between two traces",
    .operands = "BEFORE AFTER",
    .about = "Across a rebuild, paths are matched by their place in the source, so keep the old\n"
             "binary. The window applies to each trace.",
    .example = "hotloop diff old.hlt new.hlt --fail-over 5%",
    .operand_count = 2,
    .run = run,
};
