/* The answers that a saved report holds from one endpoint about one input, within a budget of
 * bytes. */
#ifndef HL_SIM_VIEWER_REPORT_PART_H
#define HL_SIM_VIEWER_REPORT_PART_H

#include "sim/viewer/question.h"

enum {
    HL_NOTE_ROOM = 512 /* bytes kept back for each part, for its note that detail was left out */
};

typedef void hl_report_progress(const char *endpoint, size_t input);

struct hl_report_part {
    hl_viewer *viewer;
    const hl_endpoint *endpoint;
    hl_viewer_input *input;  /* NULL if the endpoint takes none */
    json_t *answers, *notes; /* the whole report's lists, to which it appends */
    hl_report_progress *progress;
    hl_questions *questions; /* the whole report's, to concurrent endpoints */
    bool is_rehearsal;       /* an answer that is missing is not computed, but noted among those */
    size_t latest_size;      /* of an answer that it took; 0 before the first */
    size_t room;             /* bytes left. Answers are compressed, often to a fifth. */
    bool ran_out, has_note;
};

/*
 * Asks the part's endpoint, and adds the answer to the report; HL_END if there is no room for it.
 * Takes over `parameters`: NULL, or an object of strings and integers, without "input". The page
 * finds the answer only by exactly those parameters.
 */
hl_status hl_embed(hl_report_part *part, json_t *parameters, hl_error *err);

/* Tells the reader what was left out, in a sentence: "Only the 50 hottest loops can be opened." */
void hl_report_part_note(hl_report_part *part, const char *format, ...) HL_PRINTF(2, 3);

/* Records why the endpoint failed. The page shows that in place of the answer. */
void hl_report_part_note_failure(hl_report_part *part, const char *why);

/*
 * JSON text that is safe inside a <script> element, since each '<' is escaped. The caller frees it.
 * NULL when memory runs out.
 */
char *hl_json_for_html(const json_t *value);

#endif
