/*
 * Lets through the part of one process's run that the window and the program's marks ask for, into
 * a trace file that is created when the first of it arrives.
 */
#ifndef HL_TRACES_RECORDER_CAPTURE_H
#define HL_TRACES_RECORDER_CAPTURE_H

#include "traces/events/process.h"
#include "traces/events/run_output.h"
#include "traces/recorder/recording.h"

typedef struct hl_capture hl_capture;

/* What the captures of one recording share. */
typedef struct hl_captures {
    const hl_record_request *request;
    hl_recording *recording; /* a capture adds its trace here */
    hl_run_output output;
    uint64_t branches; /* that have reached any capture */

    /* For saying why no window opened. */
    bool function_found, function_entered;
    uint64_t most_insns;
} hl_captures;

/* `parent` is the process that this one is forked from, or NULL. */
hl_status hl_capture_create(hl_capture **out, hl_captures *captures, const hl_capture *parent,
                            hl_error *err);

/* Comes before all that follows. The origin must outlive the capture. */
hl_status hl_capture_begin(hl_capture *capture, const hl_origin *origin, hl_error *err);

hl_status hl_capture_add(hl_capture *capture, uint32_t thread, const hl_branch *branches,
                         size_t count, hl_error *err);

/* The same for whole runs; see hl_writer_add_batch. */
hl_status hl_capture_add_batch(hl_capture *capture, const hl_batch *batch, hl_error *err);

/* `first_pc` is the address in it that is about to run. */
hl_status hl_capture_add_module(hl_capture *capture, const hl_module *module, uint64_t first_pc,
                                hl_error *err);

/* These two are for --sync. Events are timed here, and are dropped where branches are. */
hl_status hl_capture_add_event(hl_capture *capture, const hl_event *event, hl_error *err);
hl_process *hl_capture_process(hl_capture *capture);

hl_status hl_capture_end_thread(hl_capture *capture, uint32_t thread, uint64_t insns,
                                hl_error *err);
hl_status hl_capture_mark(hl_capture *capture, bool start, hl_error *err);
hl_status hl_capture_finish(hl_capture *capture, hl_ending ending, hl_error *err);

void hl_capture_free(hl_capture *capture); /* accepts NULL */

#endif
