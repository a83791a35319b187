/* Decodes the words that one process sends (protocol.h) into branches, for its capture. */
#ifndef HL_TRACES_RECORDER_STREAM_H
#define HL_TRACES_RECORDER_STREAM_H

#include "traces/recorder/capture.h"
#include "traces/recorder/protocol.h"

#define HL_STREAM_CORRUPTED "the program wrote over the recorder's memory"

typedef struct hl_stream hl_stream;

/*
 * `parent` is the stream of the process that this one is forked from, or NULL. `shared` must
 * outlive the stream. Free it with hl_stream_free; on failure *out is NULL.
 */
hl_status hl_stream_create(hl_stream **out, hl_capture_context *shared, const hl_stream *parent,
                           hl_error *err);

/* Decodes one buffer. The program can write to that memory, so nothing in it is trusted. */
hl_status hl_stream_take(hl_stream *stream, const uint32_t *words, size_t count, hl_error *err);

/* Decodes what one of QEMU's threads had not yet moved to the ring, when its process ended. */
hl_status hl_stream_take_unsent(hl_stream *stream, const hl_thread_buffer *buffer, hl_error *err);

/* What the process has said of itself; all zero until it has. */
const hl_begin_message *hl_stream_process(const hl_stream *stream);

/* Where its branches go. */
const hl_capture *hl_stream_capture(const hl_stream *stream);

/* How the process ended, if its words end here. */
hl_ending hl_stream_ending(const hl_stream *stream);

/* Whether any thread has. QEMU loads its plug-in before it finds that it cannot load the program.
 */
bool hl_stream_has_run(const hl_stream *stream);

/* Fails, saying why, if the process met an instruction that Valgrind could not run. */
hl_status hl_stream_check_instructions(const hl_stream *stream, hl_error *err);

/* Fails if the process did, and had loaded a sanitizer that cannot run under Valgrind. */
hl_status hl_stream_check_sanitizers(const hl_stream *stream, hl_error *err);

/* Ends the threads that are still alive, and completes the trace. Call it once, last. */
hl_status hl_stream_finish(hl_stream *stream, hl_ending ending, hl_error *err);
void hl_stream_free(hl_stream *stream); /* accepts NULL */

#endif
