/*
 * Joins the parts of the model:
 *
 *     batch -- front --+-- paths ---+-- table
 *                      |            |     | halvings
 *                      +- cycles - queue -+
 */
#include "models/detector/detector.h"

#include <stdlib.h>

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
    TABLES_PER_ROLL = 3 /* fewer do not repay it */
};

typedef struct back {
    hl_queue *queue;
    hl_table *table;
    uint64_t dropped;
    unsigned key_bits;
} back;

struct hl_detector {
    hl_front_end *front;
    HL_ARRAY(back) backs;
    uint64_t key_widths; /* a bit for each value of key_bits among them */
    hl_roll roll;
};

hl_status hl_detector_attach(hl_detector *detector, const hl_config *config, hl_error *err)
{
    if (!hl_array_push(&detector->backs, (back){.key_bits = config->key_bits}))
        return hl_fail_memory(err);
    detector->key_widths |= UINT64_C(1) << config->key_bits;
    back *added = &detector->backs.items[detector->backs.count - 1];
    HL_TRY(hl_queue_create(&added->queue, config, err));
    return hl_table_create(&added->table, config, hl_front_end_shortener(detector->front), err);
}

hl_status hl_detector_create(hl_detector **out, const hl_config *config, hl_error *err)
{
    *out = calloc(1, sizeof **out);
    if (!*out)
        return hl_fail_memory(err);
    hl_status status = hl_front_end_create(&(*out)->front, config, err);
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
    hl_front_end_watch(detector->front, observer);
    hl_detector_watch_table(detector, observer);
}

void hl_detector_watch_table(hl_detector *detector, hl_observer observer)
{
    hl_table_watch(detector->backs.items[0].table, observer);
}

static bool offer(back *to, const hl_clock *clock, const hl_flow *flow, size_t path)
{
    uint64_t arrived = flow->moments[flow->paths[path].run].arrived;
    return hl_queue_offer(to->queue, hl_clock_cycle_at(clock, arrived));
}

/* While the queue flows, paths go to the table in bulk. Otherwise each takes its chance. */
static void deliver(back *to, const hl_clock *clock, hl_flow rest)
{
    while (rest.count) {
        unsigned halvings = 0;
        size_t done = 1;
        if (hl_queue_flows(to->queue)) {
            done = hl_table_count(to->table, &rest, &halvings);
            offer(to, clock, &rest, done - 1);
        } else if (offer(to, clock, &rest, 0)) {
            hl_table_count(to->table, &(hl_flow){rest.paths, 1, rest.moments}, &halvings);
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

/* To the tables whose keys are this wide, since they can share a roll. */
static bool deliver_to_all(hl_detector *detector, const hl_flow *flow, unsigned key_bits)
{
    back *first = detector->backs.items, *end = first + detector->backs.count;
    size_t gainers = 0;
    for (const back *to = first; to < end; to++)
        gainers += to->key_bits == key_bits && hl_table_gains_by_roll(to->table);
    hl_roll *roll = gainers >= TABLES_PER_ROLL ? &detector->roll : NULL;
    if (roll && !hl_roll_take(roll, flow, hl_front_end_shortener(detector->front), key_bits))
        return false;
    for (back *to = first; to < end; to++) {
        if (to->key_bits != key_bits)
            continue;
        if (!hl_table_go_by(to->table, hl_table_gains_by_roll(to->table) ? roll : NULL))
            return false;
        deliver(to, hl_front_end_clock(detector->front), *flow);
    }
    return true;
}

hl_status hl_detector_add(hl_detector *detector, const hl_batch *batch, hl_error *err)
{
    size_t wanted = SLICE_PER_TABLE * detector->backs.count;
    for (hl_batch rest = *batch; rest.length;) {
        hl_batch slice = hl_batch_take(&rest, wanted < MAX_SLICE ? wanted : MAX_SLICE);
        hl_flow flow;
        HL_TRY(hl_front_end_take(detector->front, &slice, &flow, err));
        for (uint64_t widths = detector->key_widths; widths; widths &= widths - 1)
            if (!deliver_to_all(detector, &flow, (unsigned)__builtin_ctzll(widths)))
                return hl_fail_memory(err);
    }
    return HL_OK;
}

hl_detection hl_detector_read_table(const hl_detector *detector, size_t which)
{
    const back *chosen = &detector->backs.items[which];
    uint64_t last_arrival = hl_clock_cycle(hl_front_end_clock(detector->front));
    hl_detection detection = {
        .cycles = hl_queue_last_cycle(chosen->queue, last_arrival),
        .dropped = chosen->dropped,
    };
    hl_table_read(chosen->table, &detection);
    return detection;
}

hl_detection hl_detector_read(const hl_detector *detector)
{
    return hl_detector_read_table(detector, 0);
}

void hl_detector_free(hl_detector *detector)
{
    if (!detector)
        return;
    for (size_t i = 0; i < detector->backs.count; i++) {
        hl_queue_free(detector->backs.items[i].queue);
        hl_table_free(detector->backs.items[i].table);
    }
    free(detector->backs.items);
    hl_roll_free(&detector->roll);
    hl_front_end_free(detector->front);
    free(detector);
}
