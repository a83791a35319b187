/* Two tables compare only if their entries mean the same: the same paths, by the same weight. */
#include "sim/cli/diff/dumps.h"

#include <math.h>

#include "sim/cli/diff/screen.h"
#include "sim/cli/support/terminal.h"
#include "sim/report/trace.h"

static bool is_dump(const char *path)
{
    hl_input_kind kind;
    hl_error other;
    return hl_input_kind_or_dump(path, &kind, &other) == HL_OK && kind == HL_INPUT_DUMP;
}

hl_status cli_diff_are_dumps(const char *const *paths, bool *are, hl_error *err)
{
    *are = is_dump(paths[HL_BEFORE]);
    if (*are == is_dump(paths[HL_AFTER]))
        return HL_OK;
    hl_input_kind kind;
    HL_TRY(hl_input_kind_or_dump(paths[*are], &kind, err));
    return hl_misuse(err,
                     "%s is a dump, and %s is not; 'hotloop decode --trace' scores a dump, and "
                     "'hotloop detect --dump' makes one of a trace",
                     paths[!*are], paths[*are]);
}

static hl_status open_both(hl_decoded_dump dumps[HL_SIDES], const char *const *paths,
                           const cli_dump given[HL_SIDES], hl_error *err)
{
    hl_dump_options before = cli_dump_options(&given[HL_BEFORE]);
    hl_dump_options after = cli_dump_options(&given[HL_AFTER]);
    if (!after.programs)
        return hl_misuse(err, "name the dumps' code with --elf");
    before.programs = before.programs ? before.programs : after.programs;
    before.number = before.number ? before.number : after.number;
    HL_TRY(hl_decoded_dump_open(&dumps[HL_BEFORE], paths[HL_BEFORE], &before, err));
    return hl_decoded_dump_open(&dumps[HL_AFTER], paths[HL_AFTER], &after, err);
}

static hl_status check_alike(const hl_table_dump *a, const hl_table_dump *b, hl_error *err)
{
    if (a->config.key_bits || b->config.key_bits)
        return hl_fail(err, "with key_bits the block keeps only hashes, which name no paths");
    if (!hl_path_rule_equals(hl_config_path_rule(&a->config), hl_config_path_rule(&b->config)) ||
        a->config.closed_only != b->config.closed_only || a->config.weight != b->config.weight)
        return hl_fail(err, "the two blocks count different things: they differ in weight, "
                            "closed_only, scope, or where they cut paths");
    if (a->ranged != b->ranged)
        cli_say("warning: only one of the blocks was confined to a range of addresses");
    return HL_OK;
}

/* Returns what they count. The block itself counts paths, but not their instructions. */
static const char *set_totals(hl_diff_request *asked, const hl_decoded_dump dumps[HL_SIDES])
{
    bool counted = asked->weight == HL_BY_COUNT && !dumps[HL_BEFORE].dump.wrapped &&
                   !dumps[HL_AFTER].dump.wrapped;
    for (int side = 0; side < HL_SIDES; side++)
        asked->totals[side] = counted ? dumps[side].dump.paths : dumps[side].decoding.total;
    return counted ? "Path executions" : "The sum of the estimates";
}

static void warn(const hl_decoded_dump *opened, const char *path)
{
    const hl_decoding *decoding = &opened->decoding;
    size_t left_out = decoding->score.credit_count - decoding->results[HL_WALK_PATH];
    uint64_t decoded = hl_decoded_dump_coverage(opened).weights[HL_WALK_PATH];
    cli_dump_warn(opened, path);
    if (left_out)
        cli_say("warning: %s: left out %s with %.1f%% of the weight, for want of a whole path; "
                "'hotloop decode' says why",
                path, hl_counted(left_out, "entry").text,
                100 - 100 * (double)decoded / (double)decoding->total);
    if (opened->dump.drops)
        cli_say("warning: %s: the block counted %s", path,
                hl_counted(opened->dump.drops, "drop").text);
}

static json_t *describe(const hl_decoded_dump *opened, const char *path)
{
    const hl_table_dump *dump = &opened->dump;
    json_t *side = hl_json_trace(path, NULL);
    if (dump->lost || dump->records < dump->taken || dump->waiting)
        json_object_set_new(side, "complete", json_false());
    return side;
}

static hl_status compare(const hl_decoded_dump dumps[HL_SIDES], const char *const *paths,
                         hl_diff_request *asked, cli_format format, hl_error *err)
{
    const char *total = set_totals(asked, dumps);
    hl_diff_summary summary = {0};
    json_t *rows = json_array();
    hl_status status = hl_json_diff_dumps(rows, &summary, asked, dumps, err);
    if (status == HL_OK) {
        json_t *document =
            hl_json_diff(describe(&dumps[HL_BEFORE], paths[HL_BEFORE]),
                         describe(&dumps[HL_AFTER], paths[HL_AFTER]), rows, &summary, asked);
        cli_diff_print(document, format, asked, &summary, total, 0);
        json_decref(document);
        for (int side = 0; side < HL_SIDES; side++)
            warn(&dumps[side], paths[side]);
    }
    json_decref(rows);
    return status;
}

static hl_status choose_weight(hl_diff_request *asked, const hl_config *config, bool is_given,
                               hl_error *err)
{
    hl_path_order own = config->weight == HL_WEIGHT_COUNT ? HL_BY_COUNT : HL_BY_INSTRUCTIONS;
    if (is_given && asked->weight != own)
        return hl_misuse(err, "--by: these tables hold only weight=%s", hl_path_order_names[own]);
    asked->weight = own;
    asked->estimated = true;
    return HL_OK;
}

hl_status cli_diff_dumps(const char *const *paths, const cli_dump given[HL_SIDES],
                         hl_diff_request *asked, bool weight_is_given, cli_format format,
                         hl_error *err)
{
    if (isfinite(asked->limit))
        return hl_misuse(err, "--fail-over needs exact counts, and a dump has only estimates");
    hl_decoded_dump dumps[HL_SIDES] = {0};
    hl_status status = open_both(dumps, paths, given, err);
    if (status == HL_OK)
        status = check_alike(&dumps[HL_BEFORE].dump, &dumps[HL_AFTER].dump, err);
    if (status == HL_OK)
        status = choose_weight(asked, &dumps[HL_AFTER].dump.config, weight_is_given, err);
    if (status == HL_OK)
        status = compare(dumps, paths, asked, format, err);
    for (int side = 0; side < HL_SIDES; side++)
        hl_decoded_dump_free(&dumps[side]);
    return status;
}
