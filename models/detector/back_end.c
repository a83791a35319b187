/*
 *     paths ---- table
 *                  | halvings
 *     cycles --- queue
 */
#include "models/detector/back_end.h"

hl_status hl_back_end_init(hl_back_end *back_end, const hl_config *config,
                           const hl_front_end *front_end, hl_error *err)
{
    *back_end = (hl_back_end){.front_end = front_end};
    HL_TRY(hl_queue_create(&back_end->queue, config, err));
    HL_TRY(hl_tally_create(&back_end->tally, config, err));
    HL_TRY(hl_table_create(&back_end->table, config, hl_front_end_shortener(front_end), err));
    hl_table_drain_to(back_end->table, back_end->tally);
    return HL_OK;
}

static bool offer(hl_queue *queue, const hl_clock *clock, const hl_path_batch *finished,
                  size_t path)
{
    uint64_t arrived = finished->times[finished->paths[path].run].arrived;
    return hl_queue_offer(queue, hl_clock_cycle_at(clock, arrived));
}

/* While the table keeps up, paths go to it in bulk. Otherwise each is queued, or dropped. */
void hl_back_end_take(hl_back_end *back_end, hl_path_batch finished)
{
    const hl_clock *clock = hl_front_end_clock(back_end->front_end);
    for (hl_path_batch rest = finished; rest.count;) {
        unsigned halvings = 0;
        size_t done = 1;
        if (hl_queue_keeps_up(back_end->queue)) {
            done = hl_table_count(back_end->table, &rest, &halvings);
            offer(back_end->queue, clock, &rest, done - 1);
        } else if (offer(back_end->queue, clock, &rest, 0)) {
            hl_table_count(back_end->table, &(hl_path_batch){rest.paths, 1, rest.times}, &halvings);
        } else {
            hl_table_note_drop(back_end->table, rest.paths);
            back_end->dropped++;
        }
        if (halvings)
            hl_queue_stall(back_end->queue, halvings);
        rest.paths += done;
        rest.count -= done;
    }
}

hl_config hl_back_end_kindred(const hl_config *config)
{
    hl_config kindred = *config;
    kindred.ways = hl_config_ways(config);
    if (hl_config_sets(config) == 1 || (kindred.ways == 1 && config->hash == HL_HASH_SKEWED))
        kindred.hash = HL_HASH_XOR; /* there is one set, or no way to skew */
    if (hl_table_counts_by_ones(config))
        kindred.counter_bits = 0; /* of others, it is not known ahead when they may overflow */
    return kindred;
}

void hl_back_end_copy(hl_back_end *to, const hl_back_end *from)
{
    hl_queue_copy(to->queue, from->queue);
    hl_table_copy(to->table, from->table);
    to->dropped = from->dropped;
}

hl_detection hl_back_end_read(const hl_back_end *back_end)
{
    uint64_t last_arrival = hl_front_end_last_cycle(back_end->front_end);
    hl_detection detection = {
        .cycles = hl_queue_last_cycle(back_end->queue, last_arrival),
        .dropped = back_end->dropped + hl_front_end_lost(back_end->front_end),
    };
    hl_table_read(back_end->table, &detection);
    hl_tally_read(back_end->tally, &detection);
    return detection;
}

void hl_back_end_free(hl_back_end *back_end)
{
    hl_queue_free(back_end->queue);
    hl_table_free(back_end->table);
    hl_tally_free(back_end->tally);
}
