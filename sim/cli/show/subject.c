/* A loop is matched against the very fields that `loops` prints for it. */
#include "sim/cli/show/subject.h"
#include "traces/symbols/names.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "sim/cli/support/paths.h"
#include "sim/cli/support/table.h"
#include "sim/cli/support/terminal.h"

enum {
    MOST_CHOICES = 6 /* that a message lists */
};

static bool parse_address(const char *text, uint64_t *address)
{
    return strncasecmp(text, "0x", 2) == 0 && hl_text_digits(text + 2, 16, address);
}

hl_status show_name_parse(show_name *name, const char *text, hl_error *err)
{
    const char *plus = strrchr(text, '+'), *colon = strrchr(text, ':');
    name->text = text;
    if (parse_address(text, &name->number)) {
        name->form = SHOW_BY_ADDRESS;
    } else if (plus && plus > text && parse_address(plus + 1, &name->number)) {
        name->form = SHOW_BY_OFFSET;
        name->file_length = (size_t)(plus - text);
    } else if (colon && colon > text && hl_text_digits(colon + 1, 10, &name->number)) {
        name->form = SHOW_BY_LINE;
        name->file_length = (size_t)(colon - text);
    } else if (hl_id_prefix_parse(text, &name->id, err) != HL_OK) {
        return hl_misuse(err,
                         "'%.40s' is not a path's id, an iteration's or a loop; give 4 or more "
                         "digits of an id, or a loop as 'hotloop loops' names it: a.c:12, "
                         "gzip+0x4308 or 0x10c308",
                         text);
    }
    if (name->is_iteration && name->form != SHOW_BY_ID)
        return hl_misuse(err, "--iteration needs an id, and '%.40s' names a loop", text);
    return HL_OK;
}

/* "a.c", "./a.c" and "src/a.c" all name /build/src/a.c. */
static bool names_file(const show_name *name, const char *path)
{
    size_t skipped = hl_text_starts(name->text, "./") && name->file_length > 2 ? 2 : 0;
    size_t length = name->file_length - skipped;
    if (!path || strlen(path) < length)
        return false;
    const char *end = path + strlen(path) - length;
    return strncmp(end, name->text + skipped, length) == 0 && (end == path || end[-1] == '/');
}

typedef enum match {
    UNRELATED,
    IN_SAME_FILE, /* worth suggesting */
    INSIDE,       /* the address is in one of its own blocks */
    BY_OFFSET,    /* as a listing shows addresses; a head comes first */
    EXACT,
} match;

static match match_address(const show_name *name, const hl_loops *loops, const hl_loop *loop,
                           hl_symbols *symbols)
{
    hl_place place = hl_symbols_place(symbols, loop->head, loop->seen_at);
    bool is_bare = name->form == SHOW_BY_ADDRESS;
    if (!is_bare && !names_file(name, place.module))
        return UNRELATED;
    uint64_t address = name->number + (is_bare ? 0 : loop->head - place.offset);
    if (address == loop->head)
        return EXACT;
    if (place.offset == name->number)
        return BY_OFFSET;
    if (hl_loops_find(loops, address, loop->seen_at) == loop)
        return INSIDE;
    return is_bare ? UNRELATED : IN_SAME_FILE;
}

static match match_line(const show_name *name, const hl_loop *loop, hl_symbols *symbols)
{
    json_t *row = json_object();
    hl_json_add_loop_place(row, symbols, loop);
    match found = !names_file(name, cli_text_at(row, "file"))          ? UNRELATED
                  : cli_number_at(row, "line") == (double)name->number ? EXACT
                                                                       : IN_SAME_FILE;
    json_decref(row);
    return found;
}

/* A library may be loaded where another was before it. */
static bool shares_head(const show_subject *subject, const hl_loop *loop)
{
    for (size_t i = 0; i < subject->loops.count; i++)
        if (&subject->loops.list[i] != loop && subject->loops.list[i].head == loop->head)
            return true;
    return false;
}

static void append_choice(hl_error *err, const show_subject *subject, const hl_loop *loop,
                          hl_symbols *symbols, bool is_first)
{
    json_t *row = json_object();
    hl_json_add_loop_place(row, symbols, loop);
    char *name = hl_name_shorten(cli_text_at(row, "label"));
    hl_place place = hl_symbols_place(symbols, loop->head, loop->seen_at);
    bool by_offset = place.module && shares_head(subject, loop);
    size_t used = strlen(err->message);
    snprintf(err->message + used, sizeof err->message - used,
             "%s %s%s0x%" PRIx64 " (%.30s at %.40s, %s, %.1f%%)", is_first ? "" : ",",
             by_offset ? basename(place.module) : "", by_offset ? "+" : "",
             by_offset ? place.offset : loop->head, name ? name : "", cli_text_at(row, "where"),
             hl_counted(loop->trips.total, "trip").text,
             100 * (double)loop->instructions /
                 (double)hl_most(subject->loops.counts.total.insns, 1));
    free(name);
    json_decref(row);
}

static hl_status find_loop(show_subject *subject, const show_name *name, hl_symbols *symbols,
                           hl_error *err)
{
    const hl_loop *choices[MOST_CHOICES];
    size_t count = 0;
    match best = IN_SAME_FILE;
    for (size_t i = 0; i < subject->loops.count; i++) {
        const hl_loop *loop = &subject->loops.list[i];
        match each = name->form == SHOW_BY_LINE
                         ? match_line(name, loop, symbols)
                         : match_address(name, subject->loops.loops, loop, symbols);
        if (each > best) {
            best = each;
            count = 0;
        }
        if (each == best && count++ < MOST_CHOICES)
            choices[count - 1] = loop;
    }
    if (count == 1 && best > IN_SAME_FILE) {
        subject->loop = choices[0];
        return HL_OK;
    }
    subject->is_absent = best == IN_SAME_FILE;
    if (best > IN_SAME_FILE)
        hl_error_set(err, "%zu loops are at %.100s; give the head of one:", count, name->text);
    else
        hl_error_set(err, "no loop that ran is at %.100s; %s", name->text,
                     count ? "that file has" : "'hotloop loops' lists them");
    for (size_t i = 0; i < count && i < MOST_CHOICES; i++)
        append_choice(err, subject, choices[i], symbols, !i);
    size_t used = strlen(err->message);
    if (count > MOST_CHOICES)
        snprintf(err->message + used, sizeof err->message - used,
                 ", and %zu more that 'hotloop loops --top 0 --csv' lists", count - MOST_CHOICES);
    return HL_FAILED;
}

static hl_status search_loop(show_subject *subject, const hl_loop *loop, hl_id_prefix id,
                             hl_iteration *spare, hl_error *err)
{
    const hl_capped_table *counts = hl_loops_iteration_counts(subject->loops.loops, loop);
    for (size_t i = 0; i < counts->size; i++) {
        if (!counts->slots[i].value)
            continue;
        HL_TRY(hl_loops_iteration(subject->loops.loops, loop, counts->slots[i], spare, err));
        if (!hl_id_prefix_matches(id, spare->id))
            continue;
        if (subject->loop && spare->id != subject->iteration.id)
            return hl_fail(err,
                           "both %016" PRIx64 " and %016" PRIx64 " start so; give more of the id",
                           subject->iteration.id, spare->id);
        if (subject->loop && spare->count <= subject->iteration.count)
            continue;
        hl_iteration other = subject->iteration;
        subject->iteration = *spare;
        *spare = other;
        subject->loop = loop;
    }
    return HL_OK;
}

static hl_status find_iteration(show_subject *subject, const show_name *name, hl_error *err)
{
    hl_iteration spare = {0};
    hl_status status = HL_OK;
    subject->is_iteration = true;
    for (size_t i = 0; status == HL_OK && i < subject->loops.count; i++)
        status = search_loop(subject, &subject->loops.list[i], name->id, &spare, err);
    free(spare.steps.items);
    if (status != HL_OK || subject->loop)
        return status;
    subject->is_absent = true;
    if (name->is_iteration)
        return hl_fail(err, "no iteration's id starts with %s; showing a loop lists its own",
                       name->text);
    return hl_fail(err,
                   "no path's id starts with %0*" PRIx64 ", nor any iteration's; 'hotloop profile' "
                   "lists paths, with the same --scope and --cut, and showing a loop lists its "
                   "iterations",
                   name->id.digits, name->id.value);
}

static bool is_path(const hl_profile *profile, hl_id_prefix id)
{
    size_t count;
    const hl_path *paths = hl_profile_paths(profile, &count);
    for (size_t i = 0; i < count; i++)
        if (hl_id_prefix_matches(id, paths[i].id))
            return true;
    return false;
}

static void show_progress(void *context, double done)
{
    (void)context;
    cli_progress("finding loops: %.0f%%", 100 * done);
}

hl_status show_subject_read_loops(show_subject *subject, cli_trace *trace, hl_loop_detail detail,
                                  hl_error *err)
{
    if (subject->profile)
        hl_reader_rewind(trace->reader);
    HL_TRY(hl_loop_profile_start(&subject->loops, trace->symbols, detail, err));
    HL_TRY(hl_loop_profile_read(&subject->loops, trace->reader, &trace->window, show_progress, NULL,
                                err));
    cli_progress_end();
    return HL_OK;
}

hl_status show_subject_find(show_subject *subject, cli_trace *trace, const show_name *name,
                            hl_error *err)
{
    if (name->form == SHOW_BY_ID && !name->is_iteration) {
        HL_TRY(cli_profile_trace(trace, name->rule, &subject->profile, err));
        if (is_path(subject->profile, name->id))
            return hl_find_path(subject->profile, name->id, &subject->path, err);
    }
    HL_TRY(show_subject_read_loops(subject, trace, HL_LOOP_FIGURES, err));
    return name->form == SHOW_BY_ID ? find_iteration(subject, name, err)
                                    : find_loop(subject, name, trace->symbols, err);
}

void show_subject_free(show_subject *subject)
{
    free(subject->iteration.steps.items);
    hl_loop_profile_free(&subject->loops);
    hl_profile_free(subject->profile);
}
