/*
 * Writes an event file (.hle) in bounded memory. Nothing replaces an older file until it is kept.
 */
#ifndef HL_TRACES_EVENTS_WRITER_H
#define HL_TRACES_EVENTS_WRITER_H

#include "traces/events/process.h"
#include "traces/format/meta.h"

typedef struct hl_event_writer hl_event_writer;

/* Starts an event file under a temporary name. The caller frees the writer. */
hl_status hl_event_writer_create(hl_event_writer **out, const char *path, const hl_origin *origin,
                                 const hl_process *process, hl_error *err);

/* Copies the event. Times must not decrease. */
hl_status hl_event_writer_add(hl_event_writer *writer, const hl_event *event, hl_error *err);

/* The module holds its addresses from `time` on. Times must not decrease. */
hl_status hl_event_writer_add_module(hl_event_writer *writer, const hl_module *module,
                                     uint64_t time, hl_error *err);

/*
 * Writes out all that was added, and what is now known of the process, and gives the file its name.
 * Should the writer be killed after this, the file reads as incomplete.
 */
hl_status hl_event_writer_keep(hl_event_writer *writer, const hl_process *process, hl_error *err);

/*
 * Ends a file that has just been kept. `member_list` is NULL unless it is the run's first. Only
 * hl_event_writer_free may follow.
 */
hl_status hl_event_writer_end(hl_event_writer *writer, const hl_member_list *member_list,
                              hl_ending ending, hl_error *err);

/* Keeps the file, and ends it without a member list. */
hl_status hl_event_writer_finish(hl_event_writer *writer, const hl_process *process,
                                 hl_ending ending, hl_error *err);

/* Frees the writer, and removes a file that was never kept. Accepts NULL. */
void hl_event_writer_free(hl_event_writer *writer);

#endif
