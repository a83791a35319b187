/* An input's run of threads, and which of its rows a question is about. */
#ifndef HL_SIM_VIEWER_TIMELINE_THREADS_H
#define HL_SIM_VIEWER_TIMELINE_THREADS_H

#include "sim/threads/run.h"
#include "sim/viewer/timeline/request.h"

/* Whether it is an event file, or a trace made with --sync. */
bool hl_input_has_threads(const hl_viewer_input *input);

/* It lives as long as the input. HL_MISUSE if the input has none. */
hl_status hl_input_threads(hl_viewer_input *input, hl_thread_run **run, hl_error *err);

/* The page's number for a row: in a trace its thread, and else its place from 1. */
static inline uint32_t hl_row_id(const hl_thread_run *run, uint32_t row)
{
    return run->clock == HL_CLOCK_INSTRUCTIONS ? run->threads.items[row].id : row + 1;
}

/* A trace keeps its own length, whatever its events say. */
hl_status hl_input_length(hl_viewer_input *input, uint64_t *length, hl_error *err);

typedef hl_status hl_threads_answer(hl_thread_run *run, const hl_request *request,
                                    const hl_selection *selection, json_t **answer, hl_error *err);

/* Reads the question, and passes it on. */
hl_status hl_answer_about_threads(hl_threads_answer *answerer, const hl_question *question,
                                  json_t **answer, hl_error *err);

#endif
