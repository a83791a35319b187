/* Writes a trace file in bounded memory. The file takes its name only when it is finished. */
#ifndef HL_TRACES_FORMAT_WRITER_H
#define HL_TRACES_FORMAT_WRITER_H

#include "common/error.h"
#include "traces/format/batch.h"
#include "traces/format/meta.h"

typedef struct hl_writer hl_writer;

/* Starts a trace, and writes its origin. The caller frees the writer. On failure *out is NULL. */
hl_status hl_writer_create(hl_writer **out, const char *path, const hl_origin *origin,
                           hl_error *err);

/* Appends branches of one thread, 1 to HL_MAX_THREAD. Many at a time is faster than one. */
hl_status hl_writer_add(hl_writer *writer, uint32_t thread, const hl_branch *branches, size_t count,
                        hl_error *err);

/*
 * Appends whole runs, which is faster still. It reads only the batch's thread, order and runs. Runs
 * may be added under one `dictionary` number, and only those that the order names need be valid.
 */
hl_status hl_writer_add_batch(hl_writer *writer, const hl_batch *batch, hl_error *err);

/* The module holds its addresses from the next branch on. */
hl_status hl_writer_add_module(hl_writer *writer, const hl_module *module, hl_error *err);

/* Notes that a thread existed, and what it retired after its last branch. Once per thread. */
hl_status hl_writer_end_thread(hl_writer *writer, uint32_t thread, uint64_t insns, hl_error *err);

/* Notes that branches were left out before the next one. */
hl_status hl_writer_add_gap(hl_writer *writer, hl_error *err);

/* Writes a chunk of a lower-case type, which readers of branches pass over. */
hl_status hl_writer_add_chunk(hl_writer *writer, const char *type, const hl_bytes *parts,
                              size_t part_count, hl_error *err);

/* Lists the run's other files. Call it just before finishing. */
void hl_writer_add_member_list(hl_writer *writer, const hl_member_list *member_list);

/* How much has been added. */
hl_position hl_writer_length(const hl_writer *writer);

/* Writes what is left and moves the file into place. Only hl_writer_free may follow. */
hl_status hl_writer_finish(hl_writer *writer, hl_ending ending, hl_error *err);

/* Frees the writer, and removes a file that was not finished. Accepts NULL. */
void hl_writer_free(hl_writer *writer);

#endif
