/* Profiles a trace, and shortens a path for a table. */
#include "sim/cli/support/paths.h"

#include <string.h>

#include "common/text.h"
#include "sim/cli/support/table.h"
#include "sim/cli/support/terminal.h"

hl_status cli_take_scope(void *path_rule, const char *text, hl_error *err)
{
    static const char *const names[] = {[HL_SCOPE_LOOPS] = "loops", [HL_SCOPE_ALL] = "all", NULL};
    cli_choice scope = {names, HL_SCOPE_LOOPS};
    HL_TRY(cli_take_choice(&scope, text, err));
    ((hl_path_rule *)path_rule)->scope = scope.chosen;
    return HL_OK;
}

hl_status cli_take_cut(void *path_rule, const char *text, hl_error *err)
{
    uint64_t bits;
    if (!hl_text_count(text, &bits) || bits < 3 || bits > 64)
        return hl_misuse(err, "expected a signature's width, 3 to 64, not '%.40s'", text);
    ((hl_path_rule *)path_rule)->most_outcomes = (uint32_t)bits - 1;
    return HL_OK;
}

static hl_status add_to_profile(void *profile, const hl_batch *batch, hl_error *err)
{
    return hl_profile_add(profile, batch, err);
}

hl_status cli_profile_trace(cli_trace *trace, hl_path_rule rule, hl_profile **profile,
                            hl_error *err)
{
    HL_TRY(hl_profile_create_under(profile, rule, err));
    return cli_trace_read(trace, add_to_profile, *profile, err);
}

typedef struct takers {
    hl_profile *profile;
    hl_trace_counts *counts;
} takers;

static hl_status add_to_both(void *taker, const hl_batch *batch, hl_error *err)
{
    takers *both = taker;
    HL_TRY(hl_trace_counts_add(both->counts, batch, err));
    return hl_profile_add(both->profile, batch, err);
}

hl_status cli_profile_and_count(cli_trace *trace, hl_path_rule rule, hl_profile **profile,
                                hl_trace_counts *counts, hl_error *err)
{
    HL_TRY(hl_profile_create_under(profile, rule, err));
    HL_TRY(cli_trace_read(trace, add_to_both, &(takers){*profile, counts}, err));
    return hl_trace_counts_finish(counts, trace->reader, &trace->window, err);
}

hl_status cli_take_loop(void *code_filter, const char *text, hl_error *err)
{
    uint64_t *head = &((hl_code_filter *)code_filter)->loop;
    if (!hl_text_starts(text, "0x") || !hl_text_digits(text + 2, 16, head) || !*head)
        return hl_misuse(err, "'%s' is not the address of a loop's head, such as 0x401a30", text);
    return HL_OK;
}

void cli_warn_of_empty_filter(const hl_code_filter *filter, const char *noun)
{
    const char *function = filter->function, *module = filter->module;
    const char *near = filter->record->near.text;
    if (filter->record->has_passed || filter->loop || (!function && !module))
        return;
    cli_say("warning: no %s that ran is in%s%s%s%s%s%s%s%s%s", noun, function ? " function '" : "",
            function ? function : "", function ? module ? "' of" : "'" : "",
            module ? " module '" : "", module ? module : "", module ? "'" : "",
            *near ? "; did you mean '" : "", near, *near ? "'?" : "");
}

void cli_note_waiting(const json_t *document, json_t *rows)
{
    double waiting = cli_number_at(document, "waiting_instructions");
    if (waiting > 0)
        printf("%.1f%% of the instructions are waiting: the OpenMP runtime spins. That is ranked "
               "last.\n",
               100 * waiting / cli_number_at(document, "instructions"));
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (json_is_true(json_object_get(json_array_get(rows, i), "waiting")))
            json_object_set_new(json_array_get(rows, i), "label", json_string("[waiting]"));
}

void cli_add_shape(json_t *row)
{
    enum {
        SHOWN = 16
    };
    const json_t *outcomes = json_object_get(row, "outcomes");
    bool cut = json_string_length(outcomes) > SHOWN;
    const char *text = json_string_length(outcomes) ? json_string_value(outcomes) : "-";
    const char *end = cli_text_at(row, "ends_at");
    const char *mark = end && strcmp(end, "return") == 0              ? " ret"
                       : json_is_true(json_object_get(row, "closed")) ? ""
                                                                      : " >";
    json_object_set_new(
        row, "shape",
        json_sprintf("%.*s%s%s%s", cut ? SHOWN - 3 : SHOWN, text, cut ? "..." : "", mark,
                     json_is_true(json_object_get(row, "crosses_functions")) ? " *" : ""));
}
