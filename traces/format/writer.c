/* Cuts branches into runs, gathers the runs into a segment, and writes each full one as a chunk. */
#include "traces/format/writer.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "common/index.h"
#include "common/output.h"
#include "traces/format/chunk.h"
#include "traces/format/segment.h"

enum {
    /*
     * Runs per segment. Long segments compress better and short ones lose less to damage, so they
     * start short and grow with the trace.
     */
    FIRST_SEGMENT_ORDER = 1 << 14,
    FULL_SEGMENT_ORDER = 1 << 20,
    SEGMENT_GROWTH = 4,
    MAX_PENDING_RECORDS = 1 << 20, /* bytes */
};

/* A run of the caller's dictionary, as the segment knows it. */
typedef struct alias {
    uint32_t number;
    uint32_t count; /* 0 until it is in the segment */
    uint64_t insns;
} alias;

struct hl_writer {
    hl_output output;
    hl_chunk_sink sink;
    hl_bytes records; /* not yet written */
    hl_bytes parts[HL_SEGMENT_PARTS];
    hl_position written, length;

    hl_segment segment;
    hl_index runs;      /* of the segment, by contents */
    size_t order_limit; /* of the segment */
    hl_slice slice;     /* the open one */

    HL_ARRAY(alias) aliases;
    uint64_t dictionary; /* that they stand for */

    hl_branch partial[HL_MAX_RUN]; /* a run that the next hl_writer_add may continue */
    size_t partial_count;
};

static hl_status write_chunk(hl_writer *writer, const char *type, hl_position length,
                             const hl_bytes *parts, size_t part_count, hl_error *err)
{
    hl_status status = hl_chunk_write(&writer->sink, type, length, parts, part_count, err);
    if (status != HL_OK)
        hl_error_prefix(err, "%s", writer->output.path);
    return status;
}

static hl_status write_records(hl_writer *writer, hl_error *err)
{
    if (writer->records.data.count || writer->records.failed)
        HL_TRY(write_chunk(writer, HL_CHUNK_META, (hl_position){0}, &writer->records, 1, err));
    writer->records.data.count = 0;
    return HL_OK;
}

static hl_status bound_records(hl_writer *writer, hl_error *err)
{
    return writer->records.data.count < MAX_PENDING_RECORDS ? HL_OK : write_records(writer, err);
}

static hl_status close_slice(hl_writer *writer, hl_error *err)
{
    if (!writer->slice.length)
        return HL_OK;
    if (!hl_array_push(&writer->segment.slices, writer->slice))
        return hl_fail_memory(err);
    writer->slice = (hl_slice){.thread = writer->slice.thread};
    return HL_OK;
}

/* The records go first, so that a file that is cut short can name the branches that it has. */
static hl_status write_segment(hl_writer *writer, hl_error *err)
{
    if (!writer->segment.order.count)
        return HL_OK;
    hl_position length = {writer->length.branches - writer->written.branches,
                          writer->length.insns - writer->written.insns};
    HL_TRY(close_slice(writer, err));
    HL_TRY(write_records(writer, err));
    HL_TRY(hl_segment_encode(&writer->segment, writer->parts, err));
    HL_TRY(write_chunk(writer, HL_CHUNK_BRANCHES, length, writer->parts, HL_SEGMENT_PARTS, err));
    writer->written = writer->length;
    hl_segment_clear(&writer->segment);
    hl_index_clear(&writer->runs);
    writer->aliases.count = 0;
    writer->order_limit *= SEGMENT_GROWTH;
    if (writer->order_limit > FULL_SEGMENT_ORDER)
        writer->order_limit = FULL_SEGMENT_ORDER;
    return HL_OK;
}

/* Cheap on purpose: hl_hash finishes the mixing. */
static uint64_t hash_branch(uint64_t hash, const hl_branch *branch)
{
    return hash * 0x100000001b3U + (branch->pc << 20 ^ branch->next) + branch->insns;
}

static bool same_run(const hl_run *run, const hl_branch *branches, size_t count)
{
    static_assert(sizeof(hl_branch) == 24, "memcmp must see no padding");
    return run->count == count && memcmp(run->branches, branches, count * sizeof *branches) == 0;
}

static hl_status define_run(hl_writer *writer, const hl_branch *branches, size_t count,
                            uint64_t hash, uint32_t *number, hl_error *err)
{
    hl_segment *segment = &writer->segment;
    if (segment->branches.count + count > HL_MAX_SEGMENT_DICTIONARY)
        HL_TRY(write_segment(writer, err));
    hl_branch *copy = segment->branches.items + segment->branches.count;
    hl_run run = {copy, (uint32_t)count, 0};
    for (size_t i = 0; i < count; i++) {
        copy[i] = branches[i];
        run.insns += branches[i].insns;
    }
    segment->branches.count += count;
    *number = (uint32_t)segment->runs.count;
    if (!hl_array_push(&segment->runs, run) || !hl_index_add(&writer->runs, hash, *number))
        return hl_fail_memory(err);
    return HL_OK;
}

static hl_status number_run(hl_writer *writer, const hl_branch *branches, size_t count,
                            uint32_t *number, hl_error *err)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++)
        hash = hash_branch(hash, &branches[i]);
    hash = hl_hash(0, hash);
    for (hl_probe probe = hl_index_probe(&writer->runs, hash); hl_probe_next(&probe, number);)
        if (same_run(&writer->segment.runs.items[*number], branches, count))
            return HL_OK;
    return define_run(writer, branches, count, hash, number, err);
}

static hl_status note_runs(hl_writer *writer, size_t count, hl_position length, hl_error *err)
{
    writer->segment.order.count += count;
    writer->slice.length += (uint32_t)count;
    writer->length = hl_position_sum(writer->length, length);
    return writer->segment.order.count < writer->order_limit ? HL_OK : write_segment(writer, err);
}

static hl_status end_partial_run(hl_writer *writer, hl_error *err)
{
    hl_segment *segment = &writer->segment;
    size_t count = writer->partial_count;
    uint32_t number;
    if (!count)
        return HL_OK;
    writer->partial_count = 0;
    HL_TRY(number_run(writer, writer->partial, count, &number, err));
    segment->order.items[segment->order.count] = number;
    return note_runs(writer, 1, (hl_position){count, segment->runs.items[number].insns}, err);
}

static hl_status end_slice(hl_writer *writer, hl_error *err)
{
    HL_TRY(end_partial_run(writer, err));
    return close_slice(writer, err);
}

static hl_status switch_to(hl_writer *writer, uint32_t thread, hl_error *err)
{
    assert(thread >= 1 && thread <= HL_MAX_THREAD);
    if (thread != writer->slice.thread)
        HL_TRY(end_slice(writer, err));
    writer->slice.thread = thread;
    return HL_OK;
}

hl_status hl_writer_add(hl_writer *writer, uint32_t thread, const hl_branch *branches, size_t count,
                        hl_error *err)
{
    if (count)
        HL_TRY(switch_to(writer, thread, err));
    for (size_t i = 0; i < count; i++) {
        writer->partial[writer->partial_count++] = branches[i];
        if (hl_branch_ends_run(&branches[i]) || writer->partial_count == HL_MAX_RUN)
            HL_TRY(end_partial_run(writer, err));
    }
    return HL_OK;
}

/* Numbering a run may start a new segment, and with it new aliases. */
static hl_status learn_alias(hl_writer *writer, const hl_batch *batch, uint32_t theirs,
                             hl_error *err)
{
    const hl_run *run = &batch->runs[theirs];
    uint32_t ours;
    HL_TRY(number_run(writer, run->branches, run->count, &ours, err));
    if (!hl_array_extend(&writer->aliases, batch->run_count))
        return hl_fail_memory(err);
    writer->aliases.items[theirs] = (alias){ours, run->count, run->insns};
    return HL_OK;
}

/* Takes runs up to the first without an alias, or until the segment is full. */
static hl_status add_known_runs(hl_writer *writer, hl_batch *rest, hl_error *err)
{
    const alias *aliases = writer->aliases.items;
    uint32_t *order = writer->segment.order.items + writer->segment.order.count;
    size_t room = writer->order_limit - writer->segment.order.count;
    size_t count = 0, most = rest->length < room ? rest->length : room;
    hl_position length = {0};
    for (const alias *run; count < most && (run = &aliases[rest->order[count]])->count; count++) {
        order[count] = run->number;
        length = hl_position_sum(length, (hl_position){run->count, run->insns});
    }
    hl_batch_take(rest, count);
    return note_runs(writer, count, length, err);
}

hl_status hl_writer_add_batch(hl_writer *writer, const hl_batch *batch, hl_error *err)
{
    HL_TRY(switch_to(writer, batch->thread, err));
    HL_TRY(end_partial_run(writer, err));
    if (batch->dictionary != writer->dictionary)
        writer->aliases.count = 0;
    writer->dictionary = batch->dictionary;
    for (hl_batch rest = *batch; rest.length;) {
        if (writer->aliases.count < batch->run_count || !writer->aliases.items[*rest.order].count)
            HL_TRY(learn_alias(writer, batch, *rest.order, err));
        HL_TRY(add_known_runs(writer, &rest, err));
    }
    return HL_OK;
}

hl_status hl_writer_add_module(hl_writer *writer, const hl_module *module, hl_error *err)
{
    HL_TRY(end_slice(writer, err));
    hl_meta_put_module(&writer->records, module, writer->length.branches);
    return bound_records(writer, err);
}

hl_status hl_writer_end_thread(hl_writer *writer, uint32_t thread, uint64_t insns, hl_error *err)
{
    hl_thread_end end = {thread, insns, hl_writer_length(writer).branches};
    hl_meta_put_thread_end(&writer->records, end);
    return bound_records(writer, err);
}

hl_status hl_writer_add_gap(hl_writer *writer, hl_error *err)
{
    HL_TRY(end_slice(writer, err));
    writer->slice.after_gap = writer->length.branches > 0;
    return HL_OK;
}

hl_status hl_writer_add_chunk(hl_writer *writer, const char *type, const hl_bytes *parts,
                              size_t part_count, hl_error *err)
{
    HL_TRY(write_records(writer, err));
    return write_chunk(writer, type, (hl_position){0}, parts, part_count, err);
}

void hl_writer_add_member_list(hl_writer *writer, const hl_member_list *member_list)
{
    hl_meta_put_member_list(&writer->records, member_list);
}

hl_position hl_writer_length(const hl_writer *writer)
{
    hl_position length = writer->length;
    length.branches += writer->partial_count;
    for (size_t i = 0; i < writer->partial_count; i++)
        length.insns += writer->partial[i].insns;
    return length;
}

/* The two arrays get their full size at once, so that they never move; unused pages are free. */
static hl_status start(hl_writer *writer, const char *path, const hl_origin *origin, hl_error *err)
{
    if (!hl_array_reserve(&writer->segment.branches, HL_MAX_SEGMENT_DICTIONARY) ||
        !hl_array_reserve(&writer->segment.order, FULL_SEGMENT_ORDER))
        return hl_fail_memory(err);
    writer->order_limit = FIRST_SEGMENT_ORDER;
    HL_TRY(hl_output_open_as(&writer->output, path, HL_INPUT_TRACE, err));
    writer->sink.stream = writer->output.stream;
    hl_meta_put_origin(&writer->records, origin);
    return write_records(writer, err);
}

hl_status hl_writer_create(hl_writer **out, const char *path, const hl_origin *origin,
                           hl_error *err)
{
    *out = calloc(1, sizeof **out);
    hl_status status = *out ? start(*out, path, origin, err) : hl_fail_memory(err);
    if (status != HL_OK) {
        hl_writer_free(*out);
        *out = NULL;
    }
    return status;
}

hl_status hl_writer_finish(hl_writer *writer, hl_ending ending, hl_error *err)
{
    HL_TRY(end_partial_run(writer, err));
    HL_TRY(write_segment(writer, err));
    hl_meta_put_ending(&writer->records, ending);
    HL_TRY(write_records(writer, err));
    return hl_output_commit(&writer->output, err);
}

void hl_writer_free(hl_writer *writer)
{
    if (!writer)
        return;
    hl_output_discard(&writer->output);
    hl_chunk_sink_free(&writer->sink);
    hl_bytes_free(&writer->records);
    for (size_t i = 0; i < HL_SEGMENT_PARTS; i++)
        hl_bytes_free(&writer->parts[i]);
    hl_segment_free(&writer->segment);
    hl_index_free(&writer->runs);
    free(writer->aliases.items);
    free(writer);
}
