/*
 * An endpoint answers one kind of request from the page, /api/NAME?PARAMETERS, with JSON. A new one
 * is a file in endpoints/ and a line in endpoints.h. The server asks one at a time.
 */
#ifndef HL_SIM_VIEWER_ENDPOINT_H
#define HL_SIM_VIEWER_ENDPOINT_H

#include "sim/report/values.h"
#include "sim/viewer/viewer.h"

typedef struct hl_api_request {
    hl_viewer *viewer;
    hl_viewer_input *input; /* what the parameter "input" names; NULL if the endpoint takes none */
    const json_t *parameters; /* an object of strings. Never take a file's path from it. */
} hl_api_request;

typedef struct hl_report_part hl_report_part; /* see report_part.h */

typedef struct hl_endpoint {
    const char *name;
    unsigned kinds; /* the hl_input_kinds that it accepts; 0 if it takes no input */

    /*
     * Sets *answer, which is NULL at first, to a new reference. If it then fails, hl_endpoint_ask
     * drops that. HL_MISUSE for bad parameters.
     */
    hl_status (*answer)(const hl_api_request *request, json_t **answer, hl_error *err);

    /*
     * Calls hl_embed for each answer that a saved report should hold, the most needed first. HL_END
     * counts as success. If this is NULL, a report holds the answer without parameters.
     */
    hl_status (*embed)(hl_report_part *part, hl_viewer_input *input, hl_error *err);

    /*
     * Its share of a report's bytes, relative to other endpoints'; 0 counts as 1. The lightest are
     * embedded first, and what they do not use goes to the rest.
     */
    unsigned weight;

    /* Its failure means that the file is unreadable, so no report is made. */
    bool essential;

    /*
     * A report may ask it many questions about traces at once. So it must share nothing with other
     * requests but the input's symbols and cached results. Its `embed` is then run several
     * times, and must be quick.
     */
    bool is_concurrent;

    /* The job that answers it for a range, if a report may run those in groups. */
    const struct hl_job_kind *job;
} hl_endpoint;

/*
 * Runs the endpoint on the input that `parameters`, an object of strings, names. The caller owns
 * *answer, which is NULL on failure. HL_MISUSE if that input is absent or of the wrong kind.
 * Templates' names come shortened, as on a screen.
 */
hl_status hl_endpoint_ask(const hl_endpoint *endpoint, hl_viewer *viewer, const json_t *parameters,
                          json_t **answer, hl_error *err);

/* Hides arguments and shortens names in an answer, as hl_endpoint_ask does, and returns it. */
json_t *hl_answer_as_shown(json_t *answer, const hl_viewer *viewer);

/* A parameter's value, which lives as long as the request. NULL if it is absent or empty. */
const char *hl_api_request_text(const hl_api_request *request, const char *name);

/* Reads a parameter as decimal, or as hexadecimal after "0x". Leaves *value alone if it is absent.
 */
hl_status hl_api_request_number(const hl_api_request *request, const char *name, uint64_t *value,
                                hl_error *err);

/* An answer as compact JSON text, which the caller frees. NULL when memory runs out. */
char *hl_answer_text(const json_t *answer);

#endif
