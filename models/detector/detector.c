/*
 * Joins the parts of the model. One front end forms the paths, and each configuration has a back
 * end of its own: a queue and a table.
 *
 *     batch -- front end --+-- paths ---+-- table
 *                          |            |     | halvings
 *                          +- cycles - queue -+
 *
 * A sampled branch record has none of these parts, and takes the batches itself.
 */
#include "models/detector/detector.h"

#include <stdlib.h>

#include "models/baseline/lbr.h"
#include "models/detector/queue.h"
#include "models/detector/table.h"

/*
 * Runs taken at once. With one table, few enough that their paths stay in the first-level cache;
 * with many, enough that each has work to do while it is in that cache itself.
 */
enum {
    SLICE_PER_TABLE = 512,
    MAX_SLICE = 1 << 16,
};

enum {
    TABLES_PER_NUMBERING = 3 /* with fewer, numbering the keys costs more than it saves */
};

typedef struct back_end {
    hl_queue *queue;
    hl_table *table;
    hl_tally *tally; /* NULL unless the table drains */
    uint64_t dropped;
    unsigned key_bits;
} back_end;

struct hl_detector {
    hl_front_end *front_end;
    HL_ARRAY(back_end) back_ends;
    uint64_t key_widths; /* a bit for each value of key_bits among them */
    hl_key_numbering numbering;
    HL_ARRAY(hl_lbr *) lbrs; /* in place of the back ends */
};

hl_status hl_detector_attach(hl_detector *detector, const hl_config *config, hl_error *err)
{
    if (config->lbr_entries)
        return hl_array_push(&detector->lbrs, NULL)
                   ? hl_lbr_create(&detector->lbrs.items[detector->lbrs.count - 1], config, err)
                   : hl_fail_memory(err);
    if (!hl_array_push(&detector->back_ends, (back_end){.key_bits = config->key_bits}))
        return hl_fail_memory(err);
    detector->key_widths |= UINT64_C(1) << config->key_bits;
    back_end *added = &detector->back_ends.items[detector->back_ends.count - 1];
    HL_TRY(hl_queue_create(&added->queue, config, err));
    HL_TRY(hl_tally_create(&added->tally, config, err));
    HL_TRY(
        hl_table_create(&added->table, config, hl_front_end_shortener(detector->front_end), err));
    hl_table_drain_to(added->table, added->tally);
    return HL_OK;
}

hl_status hl_detector_create(hl_detector **out, const hl_config *config, hl_error *err)
{
    *out = calloc(1, sizeof **out);
    if (!*out)
        return hl_fail_memory(err);
    hl_status status = hl_front_end_create(&(*out)->front_end, config, err);
    if (status == HL_OK)
        status = hl_detector_attach(*out, config, err);
    if (status != HL_OK) {
        hl_detector_free(*out);
        *out = NULL;
    }
    return status;
}

void hl_detector_watch(hl_detector *detector, hl_observer observer)
{
    hl_front_end_watch(detector->front_end, observer);
    hl_detector_watch_table(detector, observer);
}

void hl_detector_watch_table(hl_detector *detector, hl_observer observer)
{
    if (detector->lbrs.count)
        hl_lbr_watch(detector->lbrs.items[0], observer);
    else
        hl_table_watch(detector->back_ends.items[0].table, observer);
}

static bool offer(back_end *to, const hl_clock *clock, const hl_path_batch *finished, size_t path)
{
    uint64_t arrived = finished->times[finished->paths[path].run].arrived;
    return hl_queue_offer(to->queue, hl_clock_cycle_at(clock, arrived));
}

/* While the table keeps up, paths go to it in bulk. Otherwise each is queued, or dropped. */
static void deliver(back_end *to, const hl_clock *clock, hl_path_batch rest)
{
    while (rest.count) {
        unsigned halvings = 0;
        size_t done = 1;
        if (hl_queue_keeps_up(to->queue)) {
            done = hl_table_count(to->table, &rest, &halvings);
            offer(to, clock, &rest, done - 1);
        } else if (offer(to, clock, &rest, 0)) {
            hl_table_count(to->table, &(hl_path_batch){rest.paths, 1, rest.times}, &halvings);
        } else {
            hl_table_note_drop(to->table, rest.paths);
            to->dropped++;
        }
        if (halvings)
            hl_queue_stall(to->queue, halvings);
        rest.paths += done;
        rest.count -= done;
    }
}

/* Serves the tables with these `key_bits`, which can share one numbering. False if out of memory.
 */
static bool deliver_to_all(hl_detector *detector, const hl_path_batch *finished, unsigned key_bits)
{
    back_end *first = detector->back_ends.items, *end = first + detector->back_ends.count;
    size_t users = 0;
    for (const back_end *to = first; to < end; to++)
        users += to->key_bits == key_bits && hl_table_gains_by_numbering(to->table);
    hl_key_numbering *numbering = users >= TABLES_PER_NUMBERING ? &detector->numbering : NULL;
    if (numbering && !hl_key_numbering_build(numbering, finished,
                                             hl_front_end_shortener(detector->front_end), key_bits))
        return false;
    for (back_end *to = first; to < end; to++) {
        if (to->key_bits != key_bits)
            continue;
        if (!hl_table_use_numbering(to->table,
                                    hl_table_gains_by_numbering(to->table) ? numbering : NULL))
            return false;
        deliver(to, hl_front_end_clock(detector->front_end), *finished);
    }
    return true;
}

hl_status hl_detector_add(hl_detector *detector, const hl_batch *batch, hl_error *err)
{
    for (size_t i = 0; i < detector->lbrs.count; i++)
        HL_TRY(hl_lbr_add(detector->lbrs.items[i], batch, err));
    size_t wanted = SLICE_PER_TABLE * detector->back_ends.count;
    for (hl_batch rest = *batch; wanted && rest.length;) {
        hl_batch slice = hl_batch_take(&rest, wanted < MAX_SLICE ? wanted : MAX_SLICE);
        hl_path_batch finished;
        HL_TRY(hl_front_end_take(detector->front_end, &slice, &finished, err));
        for (uint64_t widths = detector->key_widths; widths; widths &= widths - 1)
            if (!deliver_to_all(detector, &finished, (unsigned)__builtin_ctzll(widths)))
                return hl_fail_memory(err);
    }
    for (size_t i = 0; i < detector->back_ends.count; i++)
        HL_TRY(hl_tally_check(detector->back_ends.items[i].tally, err));
    return HL_OK;
}

hl_detection hl_detector_read_table(const hl_detector *detector, size_t which)
{
    if (detector->lbrs.count)
        return hl_lbr_read(detector->lbrs.items[which]);
    const back_end *chosen = &detector->back_ends.items[which];
    uint64_t last_arrival = hl_front_end_last_cycle(detector->front_end);
    hl_detection detection = {
        .cycles = hl_queue_last_cycle(chosen->queue, last_arrival),
        .dropped = chosen->dropped + hl_front_end_lost(detector->front_end),
    };
    hl_table_read(chosen->table, &detection);
    hl_tally_read(chosen->tally, &detection);
    return detection;
}

hl_detection hl_detector_read(const hl_detector *detector)
{
    return hl_detector_read_table(detector, 0);
}

uint64_t hl_detector_lost(const hl_detector *detector)
{
    return hl_front_end_lost(detector->front_end);
}

void hl_detector_free(hl_detector *detector)
{
    if (!detector)
        return;
    for (size_t i = 0; i < detector->back_ends.count; i++) {
        hl_queue_free(detector->back_ends.items[i].queue);
        hl_table_free(detector->back_ends.items[i].table);
        hl_tally_free(detector->back_ends.items[i].tally);
    }
    free(detector->back_ends.items);
    for (size_t i = 0; i < detector->lbrs.count; i++)
        hl_lbr_free(detector->lbrs.items[i]);
    free(detector->lbrs.items);
    hl_key_numbering_free(&detector->numbering);
    hl_front_end_free(detector->front_end);
    free(detector);
}
