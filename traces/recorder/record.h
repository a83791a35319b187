/* Runs a program under Valgrind or QEMU, and writes a trace for it and for each that it starts. */
#ifndef HL_TRACES_RECORDER_RECORD_H
#define HL_TRACES_RECORDER_RECORD_H

#include "traces/recorder/recording.h"

/*
 * Returns when the program and all its descendants have ended. Meanwhile it reaps every child of
 * the calling process, and passes signals that would end that process on to the program. The
 * recording lists the files written even on failure, and must be freed either way.
 */
hl_status hl_record(const hl_record_request *request, hl_recording *recording, hl_error *err);

/* Frees what the recording holds, and zeroes it. */
void hl_recording_free(hl_recording *recording);

#endif
