/* All the back ends behind one front end. Each gives the result that it would give alone. */
#ifndef HL_MODELS_DETECTOR_BACK_END_SET_H
#define HL_MODELS_DETECTOR_BACK_END_SET_H

#include "models/detector/front_end.h"

typedef struct hl_back_end_set hl_back_end_set;

/* An empty set. The front end must outlive it. The caller frees *out, which is NULL on failure. */
hl_status hl_back_end_set_create(hl_back_end_set **out, const hl_front_end *front_end,
                                 hl_error *err);

/* Adds a back end, before the first path. After a failure the set can only be freed. */
hl_status hl_back_end_set_attach(hl_back_end_set *set, const hl_config *config, hl_error *err);

/* From now on, tells the observer of the first table. Attach nothing after this. */
void hl_back_end_set_watch_first(hl_back_end_set *set, hl_observer observer);

/* Gives each the front end's next paths. Fails only when memory runs out. */
hl_status hl_back_end_set_take(hl_back_end_set *set, const hl_path_batch *finished, hl_error *err);

/* See hl_back_end_read. `which` is in the order of attaching. Several may be read at once. */
hl_detection hl_back_end_set_read(const hl_back_end_set *set, size_t which);

void hl_back_end_set_free(hl_back_end_set *set); /* accepts NULL */

#endif
