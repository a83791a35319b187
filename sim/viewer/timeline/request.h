/* The parameters that the timeline's topics share, and how a report holds their answers. */
#ifndef HL_SIM_VIEWER_TIMELINE_REQUEST_H
#define HL_SIM_VIEWER_TIMELINE_REQUEST_H

#include "sim/viewer/timeline/legend.h"
#include "sim/viewer/timeline/ruler.h"
#include "sim/viewer/topic.h"

enum {
    HL_PICTURE_COLUMNS = 1024 /* at most; a picture has more than half as many */
};

typedef struct hl_request {
    uint64_t from, to; /* within the run, and apart unless it is empty */
    uint64_t length;   /* of the run */
    hl_focus focus;
} hl_request;

/* Reads `from`, `to`, `thread`, `function`, `module` and `loop`. Its strings are the question's. */
hl_status hl_request_read(hl_request *request, const hl_question *question, uint64_t length,
                          hl_error *err);

/* The same, of a trace. */
hl_status hl_request_read_trace(hl_request *request, const hl_question *question, hl_error *err);

/* What --skip, --count and --thread would make of it. */
hl_window hl_request_window(const hl_request *request);

/*
 * Embeds pictures of the whole run, and then of ever more parts of it while there is room. There is
 * one of each part for each of `colours`, which end in NULL.
 */
hl_status hl_embed_pictures(hl_embedding *embedding, uint64_t length, const char *const *colours,
                            hl_error *err);

/* Embeds a statistic of the whole run, and of each of up to 32 stretches if all of those fit. */
hl_status hl_embed_stretches(hl_embedding *embedding, uint64_t length, hl_error *err);

#endif
