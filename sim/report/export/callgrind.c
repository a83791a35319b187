/*
 * Writes the call tree in Callgrind's format.
 *
 * callgrind_annotate takes a function's inclusive cost to be the sum of the calls to it. So every
 * function gets a caller, if only its thread, and a recursive call carries no cost of its own. It
 * also splits a function by source file, so inlined code is put on the line that calls it.
 */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "common/search.h"
#include "common/text.h"
#include "sim/paths/calls.h"
#include "sim/report/export/export.h"
#include "traces/format/per_thread.h"

typedef enum name_kind {
    OBJECT_NAME = 1,
    FILE_NAME = 2,
    FUNCTION_NAME = 4
} name_kind;

#define NO_CALLEE UINT32_MAX
#define UNNAMED "???"

/* One cost line: a function's own instructions, or its calls of another. */
typedef struct record {
    uint32_t owner; /* a function's number; or past those, an index in `threads` */
    uint32_t callee;
    uint64_t pc, seen_at, calls, instructions;
} record;

typedef struct writer {
    const hl_call_tree *tree;
    hl_symbols *symbols;
    FILE *stream;
    HL_ARRAY(record) records;
    HL_PER_THREAD(bool) threads;          /* only to number them */
    hl_numbering calls;                   /* owner, pc, callee; numbered as in `records` */
    HL_ARRAY(hl_source_line) entry_lines; /* by function: where it starts */
    HL_ARRAY(unsigned) named;             /* by owner: which of its names have been spelt out */
    HL_ARRAY(char *) aliases;             /* by function: NULL, or a name that makes it unique */
} writer;

static hl_status create(void **state, const hl_export_job *job, hl_error *err)
{
    hl_calls *calls;
    hl_status status = hl_calls_create(&calls, job->symbols, true, err);
    *state = calls;
    return status;
}

static hl_status add(void *calls, const hl_batch *batch, hl_error *err)
{
    return hl_calls_add(calls, batch, err);
}

static hl_source_line outermost_source(hl_symbols *symbols, uint64_t address, uint64_t time)
{
    hl_frames frames;
    hl_symbols_frames(symbols, address, time, &frames);
    return frames.items[0].at;
}

static bool add_link(writer *w, const hl_call_link *link)
{
    const hl_call_node *from = &w->tree->nodes.items[link->from];
    if (!hl_per_thread_get(&w->threads, from->thread))
        return false;
    record call = {
        .owner = from->parent == HL_NO_NODE ? (uint32_t)w->entry_lines.count + w->threads.latest
                                            : from->function,
        .callee = w->tree->nodes.items[link->to].function,
        .pc = link->pc,
        .seen_at = link->seen_at,
    };
    uint32_t number;
    if (!hl_numbering_get(&w->calls, (hl_triple){call.owner, call.pc, call.callee}, &number) ||
        (number == w->records.count && !hl_array_push(&w->records, call)) ||
        !hl_array_extend(&w->named, (size_t)call.owner + 1))
        return false;
    w->records.items[number].calls += link->calls;
    w->records.items[number].instructions += link->inclusive;
    return true;
}

static const char *file_of(const writer *w, size_t owner)
{
    return owner < w->entry_lines.count && w->entry_lines.items[owner].file
               ? w->entry_lines.items[owner].file
               : UNNAMED;
}

/* callgrind_annotate goes by file and name alone, and would add the loader's _start to ours. */
static bool alias_duplicate_names(writer *w)
{
    hl_numbering names = {0};
    bool fits = hl_array_extend(&w->aliases, w->entry_lines.count);
    for (size_t i = w->entry_lines.count; fits && i--;) {
        const hl_function_info *function = &w->tree->functions.functions.items[i];
        hl_triple key = {XXH64(function->label, strlen(function->label), 0),
                         XXH64(file_of(w, i), strlen(file_of(w, i)), 0), 0};
        size_t known = names.keys.count;
        uint32_t number;
        fits = hl_numbering_get(&names, key, &number);
        if (fits && number < known && function->module) {
            w->aliases.items[i] = hl_text_format("%s in %s", function->label, function->module);
            fits = w->aliases.items[i] != NULL;
        }
    }
    hl_numbering_free(&names);
    return fits;
}

static const char *name_of(const writer *w, size_t function)
{
    const char *alias = w->aliases.items[function];
    return alias ? alias : w->tree->functions.functions.items[function].label;
}

static bool gather(writer *w)
{
    const hl_call_tree *tree = w->tree;
    bool fits = hl_array_reserve(&w->records, 1) &&
                hl_array_extend(&w->named, tree->functions.functions.count);
    for (size_t i = 0; fits && i < tree->functions.functions.count; i++) {
        const hl_function_info *function = &tree->functions.functions.items[i];
        fits = hl_array_push(&w->entry_lines,
                             outermost_source(w->symbols, function->entry, function->seen_at));
    }
    for (size_t i = 0; fits && i < tree->links.count; i++)
        fits = add_link(w, &tree->links.items[i]);
    for (size_t i = 0; fits && i < tree->sites.count; i++) {
        hl_call_site site = tree->sites.items[i];
        fits = hl_array_push(&w->records, (record){site.function, NO_CALLEE, site.pc, site.seen_at,
                                                   0, site.instructions});
    }
    return fits;
}

static int compare_records(const void *left, const void *right)
{
    const record *a = left;
    const record *b = right;
    if (a->owner != b->owner)
        return hl_compare(a->owner, b->owner);
    return a->pc != b->pc ? hl_compare(a->pc, b->pc) : hl_compare(b->callee, a->callee);
}

/* The format has no escapes, and a line break in a name would start a record. */
static void put_text(FILE *stream, const char *text)
{
    for (; *text; text++)
        fputc((unsigned char)*text < ' ' || *text == 0x7f ? '?' : *text, stream);
}

/* A name is spelt out once and then goes by its number, which also keeps "(1)" in a name safe. */
static void put_name(writer *w, const char *key, name_kind kind, uint32_t owner, const char *name)
{
    fprintf(w->stream, "%s=(%" PRIu32 ")", key, owner + 1);
    if (!(w->named.items[owner] & kind)) {
        fputc(' ', w->stream);
        put_text(w->stream, name ? name : UNNAMED);
    }
    fputc('\n', w->stream);
    w->named.items[owner] |= kind;
}

static void put_owner(writer *w, uint32_t owner)
{
    char thread[32] = "";
    bool real = owner < w->entry_lines.count;
    if (!real)
        snprintf(thread, sizeof thread, "[thread %u]",
                 hl_per_thread_owner(&w->threads, owner - w->entry_lines.count));
    put_name(w, "\nob", OBJECT_NAME, owner,
             real ? w->tree->functions.functions.items[owner].module : NULL);
    put_name(w, "fl", FILE_NAME, owner, file_of(w, owner));
    put_name(w, "fn", FUNCTION_NAME, owner, real ? name_of(w, owner) : thread);
}

static void put_call(writer *w, const record *call)
{
    const hl_function_info *callee = &w->tree->functions.functions.items[call->callee];
    put_name(w, "cob", OBJECT_NAME, call->callee, callee->module);
    /* callgrind_annotate shortens "fl" but not "cfi", and would list the function under both. */
    if (strcmp(file_of(w, call->callee), file_of(w, call->owner)) != 0)
        put_name(w, "cfi", FILE_NAME, call->callee, file_of(w, call->callee));
    put_name(w, "cfn", FUNCTION_NAME, call->callee, name_of(w, call->callee));
    /* After "calls=0", it would take the cost for the caller's own. */
    fprintf(w->stream, "calls=%" PRIu64 " %u\n", call->calls ? call->calls : 1,
            w->entry_lines.items[call->callee].line);
}

static unsigned line_of(const writer *w, const record *each)
{
    hl_source_line entry = each->owner < w->entry_lines.count ? w->entry_lines.items[each->owner]
                                                              : (hl_source_line){0};
    if (!entry.file)
        return 0;
    hl_source_line source = hl_symbols_source(w->symbols, each->pc, each->seen_at);
    if (source.file && strcmp(source.file, entry.file) != 0)
        source = outermost_source(w->symbols, each->pc, each->seen_at);
    return source.file && source.line && strcmp(source.file, entry.file) == 0 ? source.line
                                                                              : entry.line;
}

static void put_records(writer *w)
{
    qsort(w->records.items, w->records.count, sizeof(record), compare_records);
    for (size_t i = 0; i < w->records.count; i++) {
        const record *each = &w->records.items[i];
        if (!i || each[-1].owner != each->owner)
            put_owner(w, each->owner);
        if (each->callee != NO_CALLEE)
            put_call(w, each);
        fprintf(w->stream, "%u %" PRIu64 "\n", line_of(w, each), each->instructions);
    }
}

static void put_header(const hl_export_job *job, uint64_t instructions)
{
    const hl_origin *origin = &hl_reader_meta(job->reader)->origin;
    fputs("# callgrind format\nversion: 1\ncreator: hotloop " HL_VERSION "\n", job->stream);
    if (origin->command && *origin->command) {
        fputs("cmd:", job->stream);
        for (const char *const *word = origin->command; *word; word++) {
            fputc(' ', job->stream);
            put_text(job->stream, *word);
            if (!job->with_arguments)
                break;
        }
        fputc('\n', job->stream);
    }
    if (hl_reader_flaw(job->reader)) {
        fputs("desc: Incomplete trace: ", job->stream);
        put_text(job->stream, hl_reader_flaw(job->reader));
        fputc('\n', job->stream);
    }
    fprintf(job->stream, "positions: line\nevents: Ir\nsummary: %" PRIu64 "\n", instructions);
}

static hl_status finish(void *calls, const hl_export_job *job, hl_error *err)
{
    writer w = {.symbols = job->symbols, .stream = job->stream};
    HL_TRY(hl_calls_finish(calls, job->reader, job->window, &w.tree, err));
    bool fits = gather(&w) && alias_duplicate_names(&w);
    if (fits) {
        put_header(job, hl_calls_instructions(calls));
        put_records(&w);
    }
    free(w.records.items);
    hl_numbering_free(&w.calls);
    hl_per_thread_free(&w.threads);
    free(w.entry_lines.items);
    free(w.named.items);
    for (size_t i = 0; i < w.aliases.count; i++)
        free(w.aliases.items[i]);
    free(w.aliases.items);
    return fits ? HL_OK : hl_fail_memory(err);
}

static void release(void *calls)
{
    hl_calls_free(calls);
}

const hl_exporter hl_callgrind_exporter = {
    .name = "callgrind",
    .create = create,
    .add = add,
    .finish = finish,
    .free = release,
};
