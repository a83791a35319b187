/* The queue and the table of one configuration, with the tally of what drains from it. */
#ifndef HL_MODELS_DETECTOR_BACK_END_H
#define HL_MODELS_DETECTOR_BACK_END_H

#include "models/detector/queue.h"
#include "models/detector/table.h"

typedef struct hl_back_end {
    const hl_front_end *front_end;
    hl_queue *queue;
    hl_table *table;
    hl_tally *tally; /* NULL unless the table drains */
    uint64_t dropped;
} hl_back_end;

/* The front end must outlive it. The caller frees it, even if this fails. */
hl_status hl_back_end_init(hl_back_end *back_end, const hl_config *config,
                           const hl_front_end *front_end, hl_error *err);

/* Takes the next of the front end's paths. If memory runs out, hl_tally_check says so later. */
void hl_back_end_take(hl_back_end *back_end, hl_path_batch finished);

/*
 * Back ends of one kindred do exactly the same until a counter of the narrower overflows. The
 * result is the same for all of them, and for no others; it need not be a valid configuration.
 */
hl_config hl_back_end_kindred(const hl_config *config);

/* Gives one that has taken no path the state of another of its kindred, whose counts must fit. */
void hl_back_end_copy(hl_back_end *to, const hl_back_end *from);

/* As it would come to rest. The entries remain its own, and change with the next path. */
hl_detection hl_back_end_read(const hl_back_end *back_end);

/* Frees what it holds, but not the struct itself. Accepts a zeroed one. */
void hl_back_end_free(hl_back_end *back_end);

#endif
