/*
 * Writes one process's trace file. It keeps only the part of the run that the window (--start-at,
 * --skip, --count, --stop-at) and the program's marks ask for, and creates the file when that part
 * begins.
 */
#ifndef HL_TRACES_RECORDER_CAPTURE_H
#define HL_TRACES_RECORDER_CAPTURE_H

#include "traces/events/process.h"
#include "traces/events/run_output.h"
#include "traces/format/writer.h"
#include "traces/recorder/recording.h"

typedef struct hl_capture hl_capture;

/* What the captures of one recording share. */
typedef struct hl_capture_context {
    const hl_record_request *request;
    hl_recording *recording; /* each capture adds its trace here */
    hl_run_output output;
    uint64_t branches; /* that have reached any capture */

    /* The first trace, once its process has ended. It stays open to take the member list. */
    hl_writer *first;
    bool first_is_empty; /* a mark discarded all that it had */

    /* To explain a recording in which no window began. */
    bool function_found, function_entered;
    uint64_t most_insns;
} hl_capture_context;

/*
 * `parent` is the capture of the process that this one is forked from, or NULL. `shared` must
 * outlive the capture. Free it with hl_capture_free; on failure *out is NULL.
 */
hl_status hl_capture_create(hl_capture **out, hl_capture_context *shared, const hl_capture *parent,
                            hl_error *err);

/* Says which program the process runs. Call it once, first. The origin must outlive the capture. */
hl_status hl_capture_begin(hl_capture *capture, const hl_origin *origin, hl_error *err);

/* Takes a thread's next branches, and writes those that lie within the window. */
hl_status hl_capture_add(hl_capture *capture, uint32_t thread, const hl_branch *branches,
                         size_t count, hl_error *err);

/* The same for whole runs; see hl_writer_add_batch. */
hl_status hl_capture_add_batch(hl_capture *capture, const hl_batch *batch, hl_error *err);

/* Copies a newly mapped module. `first_pc` is the address in it that is about to run. */
hl_status hl_capture_add_module(hl_capture *capture, const hl_module *module, uint64_t first_pc,
                                hl_error *err);

/* The file of the nth module that is mapped, from 0. NULL past the last. */
const char *hl_capture_module_path(const hl_capture *capture, size_t nth);

/* Whether the process has run past its window, and no HOTLOOP_START is to begin that anew. */
bool hl_capture_is_full(const hl_capture *capture);

/* Whether only such a mark, which it has not yet reached, keeps it from being full. */
bool hl_capture_awaits_mark(const hl_capture *capture);

/* Notes that the process has a child that runs unrecorded. */
void hl_capture_note_lost_child(hl_capture *capture);

/* For --sync. Times the event and writes it, unless it lies outside the window. */
hl_status hl_capture_add_event(hl_capture *capture, const hl_event *event, hl_error *err);

/* For --sync. The capture's description of its process, for the caller to fill in. */
hl_process *hl_capture_process(hl_capture *capture);

/* Ends a thread, which has run `insns` instructions since its last branch. */
hl_status hl_capture_end_thread(hl_capture *capture, uint32_t thread, uint64_t insns,
                                hl_error *err);

/*
 * Takes HOTLOOP_START or HOTLOOP_STOP. If the first mark is a start, what came before is discarded.
 */
hl_status hl_capture_mark(hl_capture *capture, bool start, hl_error *err);

/* Completes the file, if there is one, and its entry in the recording. Call it once, last. */
hl_status hl_capture_finish(hl_capture *capture, hl_ending ending, hl_error *err);

/* After the last capture, completes the first trace and names them all. HL_END if there is none. */
hl_status hl_capture_finish_run(hl_capture_context *shared, hl_error *err);

/* Frees the capture without completing its file. Accepts NULL. */
void hl_capture_free(hl_capture *capture);

#endif
