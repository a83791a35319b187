/*
 * Hands out a segment's slices as batches. A window's edge may fall within a run; the part of that
 * run that is inside goes out as a batch of its own, with a dictionary of one.
 */
#include "traces/format/reader.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "traces/format/read_ahead.h"

/* A trace that is read after the first. */
typedef struct appended {
    char *path;
    hl_position start;
    size_t segments; /* that it had when it was appended */
} appended;

struct hl_reader {
    char *path;
    hl_contents contents; /* its modules, thread ends and length cover the appended traces too */
    HL_ARRAY(appended) later;
    size_t entered;      /* how many of those the reading has reached */
    hl_contents current; /* of the last of them; only that one is open */
    hl_error flaw;       /* empty if there is none */
    hl_window window;
    uint64_t from, to; /* a branch is inside if from < its measure <= to, */
    uint64_t stop;     /* and its number, from 1, is at most this */
    bool ended, thread_seen, gap_pending;

    hl_segment segment;
    hl_segment earlier; /* the latest before it that gave any batch */
    bool has_given, uses_one_thread;
    hl_read_ahead ahead;
    size_t next_segment, next_slice;
    uint64_t dictionary, dictionaries;
    hl_position segment_end;

    hl_position at;
    uint32_t thread;       /* of the current slice */
    const uint32_t *order; /* what is left of it */
    size_t left;
    hl_run pieces[2]; /* used in turn */
    bool latest_piece;
};

static uint64_t measure(const hl_reader *reader, hl_position position)
{
    return reader->window.by_branch ? position.branches : position.insns;
}

/* Whether everything up to this position lies before the window. A trap can retire nothing. */
static bool is_before(const hl_reader *reader, hl_position position)
{
    return position.branches <= reader->window.origin.branches ||
           (reader->window.skip && measure(reader, position) <= reader->from);
}

static bool is_within_end(const hl_reader *reader, hl_position position)
{
    return measure(reader, position) <= reader->to && position.branches <= reader->stop;
}

static uint64_t saturating_sum(uint64_t a, uint64_t b)
{
    return a + b < a ? UINT64_MAX : a + b;
}

static hl_status refuse_window(const hl_reader *reader, hl_error *err)
{
    const hl_contents *contents = &reader->contents;
    if (contents->damaged)
        return hl_fail(err, "%s", contents->flaw.message);
    return hl_fail(err, "the window starts past the end: after %" PRIu64 " of %" PRIu64 " %s",
                   reader->from, measure(reader, contents->length),
                   reader->window.by_branch ? "branches" : "instructions");
}

void hl_reader_rewind(hl_reader *reader)
{
    const hl_contents *contents = &reader->contents;
    hl_read_ahead_stop(&reader->ahead);
    reader->ended = reader->gap_pending = false;
    if (reader->entered)
        hl_contents_close(&reader->current);
    reader->next_segment = reader->left = reader->entered = 0;
    reader->next_slice = reader->segment.slices.count;
    reader->at = (hl_position){0};
    while (reader->next_segment + 1 < contents->segments.count &&
           is_before(reader, contents->segments.items[reader->next_segment + 1].start))
        reader->at = contents->segments.items[++reader->next_segment].start;
}

static hl_status seek_window(hl_reader *reader, hl_error *err)
{
    const hl_window *window = &reader->window;
    reader->from = saturating_sum(measure(reader, window->origin), window->skip);
    reader->to = window->count ? saturating_sum(reader->from, window->count) : UINT64_MAX;
    reader->stop = window->stop ? window->stop : UINT64_MAX;
    if (window->skip && is_before(reader, reader->contents.length))
        return refuse_window(reader, err);
    hl_reader_rewind(reader);
    return HL_OK;
}

hl_status hl_reader_open(hl_reader **out, const char *path, const hl_window *window, hl_error *err)
{
    hl_reader *reader = *out = calloc(1, sizeof *reader);
    if (!reader)
        return hl_fail_memory(err);
    reader->window = window ? *window : (hl_window){0};
    reader->path = strdup(path);
    hl_status status = hl_contents_open(&reader->contents, path, err);
    reader->flaw = reader->contents.flaw;
    if (status == HL_OK)
        status = reader->path ? seek_window(reader, err) : hl_fail_memory(err);
    if (status != HL_OK) {
        hl_error_prefix(err, "%s", path);
        hl_reader_close(reader);
        *out = NULL;
    }
    return status;
}

hl_status hl_reader_append(hl_reader *reader, const char *path, hl_error *err)
{
    assert(!reader->from && reader->to == UINT64_MAX && !reader->window.stop &&
           !reader->dictionaries);
    hl_contents *whole = &reader->contents, added;
    hl_status status = hl_contents_open(&added, path, err);
    if (status == HL_OK)
        status = hl_meta_append(&whole->meta, &added.meta, whole->length.branches, err);
    appended file = {strdup(path), whole->length, added.segments.count};
    if (status == HL_OK && !(file.path && hl_array_push(&reader->later, file)))
        status = hl_fail_memory(err);
    if (status == HL_OK) {
        whole->length = hl_position_sum(whole->length, added.length);
    } else {
        free(file.path);
        hl_error_prefix(err, "%s", path);
    }
    hl_contents_close(&added);
    return status;
}

void hl_reader_set_flaw(hl_reader *reader, const char *flaw)
{
    hl_error_set(&reader->flaw, "%s", flaw ? flaw : "");
}

void hl_reader_use_one_thread(hl_reader *reader)
{
    reader->uses_one_thread = true;
}

static hl_status enter_next_file(hl_reader *reader, hl_error *err)
{
    hl_read_ahead_stop(&reader->ahead);
    if (reader->entered)
        hl_contents_close(&reader->current);
    const appended *file = &reader->later.items[reader->entered++];
    reader->next_segment = 0;
    reader->gap_pending = true;
    HL_TRY(hl_contents_open(&reader->current, file->path, err));
    if (reader->current.segments.count < file->segments)
        return hl_fail(err, "the file changed while it was read");
    reader->current.segments.count = file->segments;
    return HL_OK;
}

static hl_status decode_next(hl_reader *reader, hl_contents *contents, hl_error *err)
{
    if (reader->has_given) {
        hl_segment spare = reader->earlier;
        reader->earlier = reader->segment;
        reader->segment = spare;
        reader->has_given = false;
    }
    size_t number = reader->next_segment++, next = number + 1;
    HL_TRY(hl_read_ahead_take(&reader->ahead, contents, number, &reader->segment, err));
    if (!reader->uses_one_thread && next < contents->segments.count &&
        is_within_end(reader, contents->segments.items[next].start))
        hl_read_ahead_start(&reader->ahead, contents, next);
    return HL_OK;
}

/* At the window's very end only traps can follow, and they are not worth an error. */
static hl_status load_segment(hl_reader *reader, hl_error *err)
{
    hl_contents *contents = reader->entered ? &reader->current : &reader->contents;
    bool satisfied =
        measure(reader, reader->at) >= reader->to || reader->at.branches >= reader->stop;
    for (; reader->next_segment == contents->segments.count; contents = &reader->current) {
        if (contents->damaged && !satisfied)
            return hl_fail(err, "%s", contents->flaw.message);
        if (reader->entered == reader->later.count)
            return HL_END;
        HL_TRY(enter_next_file(reader, err));
    }
    const hl_contents_entry *entry = &contents->segments.items[reader->next_segment];
    if (decode_next(reader, contents, err) != HL_OK)
        return satisfied ? HL_END : HL_FAILED;
    reader->segment_end = hl_position_sum(entry->start, entry->chunk.length);
    if (reader->entered)
        reader->segment_end =
            hl_position_sum(reader->later.items[reader->entered - 1].start, reader->segment_end);
    reader->dictionary = ++reader->dictionaries;
    reader->order = reader->segment.order.items;
    reader->next_slice = 0;
    return HL_OK;
}

static hl_status load_slice(hl_reader *reader, hl_error *err)
{
    if (reader->next_slice == reader->segment.slices.count)
        HL_TRY(load_segment(reader, err));
    hl_slice slice = reader->segment.slices.items[reader->next_slice++];
    reader->thread = slice.thread;
    reader->left = slice.length;
    reader->gap_pending |= slice.after_gap;
    return HL_OK;
}

static hl_position after_run(const hl_reader *reader, hl_position at, size_t i)
{
    return hl_position_after(at, &reader->segment.runs.items[reader->order[i]]);
}

static void advance(hl_reader *reader, size_t runs, hl_position at)
{
    reader->order += runs;
    reader->left -= runs;
    reader->at = at;
}

static void pass_runs_before_window(hl_reader *reader)
{
    while (reader->left && is_before(reader, after_run(reader, reader->at, 0)))
        advance(reader, 1, after_run(reader, reader->at, 0));
}

/* Takes as many whole runs as lie inside the window. */
static void take_runs(hl_reader *reader, hl_batch *batch)
{
    hl_position at = reader->at;
    size_t count = 0;
    if (reader->next_slice == reader->segment.slices.count &&
        is_within_end(reader, reader->segment_end)) {
        at = reader->segment_end;
        count = reader->left;
    }
    for (; count < reader->left && is_within_end(reader, after_run(reader, at, count)); count++)
        at = after_run(reader, at, count);
    batch->order = reader->order;
    batch->length = count;
    batch->runs = reader->segment.runs.items;
    batch->run_count = reader->segment.runs.count;
    batch->dictionary = reader->dictionary;
    advance(reader, count, at);
}

/* Takes what is inside the window of a run that crosses its edge. */
static void take_piece(hl_reader *reader, hl_batch *batch)
{
    static const uint32_t only_run = 0;
    const hl_run *run = &reader->segment.runs.items[*reader->order];
    hl_run *piece = &reader->pieces[!reader->latest_piece];
    *piece = (hl_run){0};
    for (uint32_t i = 0; i < run->count && !reader->ended; i++) {
        hl_position after = hl_position_sum(reader->at, (hl_position){1, run->branches[i].insns});
        reader->ended = !is_within_end(reader, after);
        if (is_before(reader, after)) {
            batch->start = after;
        } else if (!reader->ended) {
            if (!piece->count++)
                piece->branches = &run->branches[i];
            piece->insns += run->branches[i].insns;
        }
        reader->at = after;
    }
    batch->order = &only_run;
    batch->length = piece->count > 0;
    batch->runs = piece;
    batch->run_count = 1;
    batch->dictionary = ++reader->dictionaries;
    advance(reader, 1, reader->at);
}

/* The batch may come out empty. */
static hl_status take_batch(hl_reader *reader, hl_batch *batch, hl_error *err)
{
    if (!reader->left)
        HL_TRY(load_slice(reader, err));
    pass_runs_before_window(reader);
    *batch = (hl_batch){
        .thread = reader->thread,
        .start = reader->at,
        .modules = &reader->contents.meta.modules,
    };
    if (!reader->left)
        return HL_OK;
    const hl_branch *first = reader->segment.runs.items[*reader->order].branches;
    if (is_before(reader, hl_position_sum(reader->at, (hl_position){1, first->insns})) ||
        !is_within_end(reader, after_run(reader, reader->at, 0)))
        take_piece(reader, batch);
    else
        take_runs(reader, batch);
    return HL_OK;
}

/* A thread can exist and never branch. */
static hl_status check_thread_existed(const hl_reader *reader, hl_error *err)
{
    uint32_t thread = reader->window.thread;
    const hl_meta *meta = &reader->contents.meta;
    bool known = !thread || reader->thread_seen;
    for (size_t i = 0; i < meta->threads.count && !known; i++)
        known = meta->threads.items[i].thread == thread;
    return known ? HL_END : hl_fail(err, "there is no thread %" PRIu32, thread);
}

hl_status hl_reader_next(hl_reader *reader, hl_batch *batch, hl_error *err)
{
    hl_status status = HL_OK;
    while (!reader->ended && (status = take_batch(reader, batch, err)) == HL_OK) {
        bool wanted = !reader->window.thread || batch->thread == reader->window.thread;
        reader->thread_seen |= wanted;
        if (batch->length && wanted) {
            batch->after_gap = reader->gap_pending;
            reader->gap_pending = false;
            reader->has_given = true;
            reader->latest_piece ^= batch->runs == &reader->pieces[!reader->latest_piece];
            return HL_OK;
        }
    }
    reader->ended = true;
    if (status != HL_FAILED)
        status = check_thread_existed(reader, err);
    if (status == HL_FAILED)
        hl_error_prefix(err, "%s",
                        reader->entered ? reader->later.items[reader->entered - 1].path
                                        : reader->path);
    return status;
}

const char *hl_reader_flaw(const hl_reader *reader)
{
    return *reader->flaw.message ? reader->flaw.message : NULL;
}

const hl_meta *hl_reader_meta(const hl_reader *reader)
{
    return &reader->contents.meta;
}

hl_position hl_reader_length(const hl_reader *reader)
{
    return reader->contents.length;
}

bool hl_reader_reaches_end(const hl_reader *reader)
{
    hl_position length = reader->contents.length;
    return reader->to > measure(reader, length) && reader->stop > length.branches;
}

static double share_of(uint64_t from, uint64_t at, uint64_t end)
{
    if (at >= end)
        return 1;
    return at > from ? (double)(at - from) / (double)(end - from) : 0;
}

double hl_reader_progress(const hl_reader *reader)
{
    uint64_t end = measure(reader, reader->contents.length);
    double by_count =
        share_of(reader->from, measure(reader, reader->at), end < reader->to ? end : reader->to);
    double by_stop = share_of(reader->window.origin.branches, reader->at.branches, reader->stop);
    return reader->window.stop && by_stop > by_count ? by_stop : by_count;
}

void hl_reader_close(hl_reader *reader)
{
    if (!reader)
        return;
    hl_read_ahead_stop(&reader->ahead);
    hl_contents_close(&reader->contents);
    if (reader->entered)
        hl_contents_close(&reader->current);
    for (size_t i = 0; i < reader->later.count; i++)
        free(reader->later.items[i].path);
    free(reader->later.items);
    hl_segment_free(&reader->segment);
    hl_segment_free(&reader->earlier);
    hl_segment_free(&reader->ahead.segment);
    free(reader->path);
    free(reader);
}
