/* An input's run of threads, and which of its rows a request is about. */
#ifndef HL_SIM_VIEWER_TIMELINE_THREADS_H
#define HL_SIM_VIEWER_TIMELINE_THREADS_H

#include "sim/threads/run.h"
#include "sim/viewer/timeline/scope.h"

/* Whether it is an event file, or a trace made with --sync. */
bool hl_input_has_threads(const hl_viewer_input *input);

/* Gives the run, loading it at the first call. The input owns *run. HL_MISUSE if it has none. */
hl_status hl_input_threads(hl_viewer_input *input, hl_thread_run **run, hl_error *err);

/* The page's number for a row: in a trace its thread, and else its index plus one. */
static inline uint32_t hl_row_id(const hl_thread_run *run, uint32_t row)
{
    return run->clock == HL_CLOCK_INSTRUCTIONS ? run->threads.items[row].id : row + 1;
}

/* The run's length on its own clock: a trace's instructions, or an event file's nanoseconds. */
hl_status hl_input_length(hl_viewer_input *input, uint64_t *length, hl_error *err);

/* Sets *answer to new JSON about the selected threads. */
typedef hl_status hl_threads_answer(hl_thread_run *run, const hl_scope *scope,
                                    const hl_selection *selection, json_t **answer, hl_error *err);

/* Reads the request's scope, selects the threads that it names, and has `answerer` set *answer. */
hl_status hl_answer_about_threads(hl_threads_answer *answerer, const hl_api_request *request,
                                  json_t **answer, hl_error *err);

#endif
