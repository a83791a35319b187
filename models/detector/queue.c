/* Keeps the table's schedule. The latencies are those of the pipeline in docs/rtl.md. */
#include "models/detector/queue.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    FORMER_CYCLES = 2, /* from a latch's arrival until its path is written to the queue */
    FILTER_CYCLES = 2, /* more, if it goes through a filter */
    QUEUE_CYCLES = 2,  /* from there until the table can take it */
    TABLE_CYCLES = 3,  /* from taking a path until it is counted, or a halving starts */
};

/* Cycles in which the table halves its counters, and all else in it stands still. */
typedef struct stall {
    uint64_t start, length;
} stall;

typedef struct schedule {
    uint64_t ready;             /* the first cycle in which the table can take another path */
    stall stalls[TABLE_CYCLES]; /* still to come, caused by paths that are inside the table */
    unsigned stall_count;
} schedule;

struct hl_queue {
    uint32_t depth, update_cycles, front_end_cycles;
    bool has_lanes; /* several paths can come in one cycle; none gets a place that is freed in it */
    uint64_t halving_cycles;

    schedule table;
    uint64_t latest;  /* the cycle in which the table takes the latest path; 0 before the first */
    bool waited;      /* whether that path had to wait */
    uint32_t oldest;  /* into `taken` */
    uint64_t taken[]; /* a ring: the same cycle for each of the last `depth` paths */
};

hl_status hl_queue_create(hl_queue **out, const hl_config *config, hl_error *err)
{
    hl_queue *queue = *out = calloc(1, sizeof *queue + config->queue_depth * sizeof(uint64_t));
    if (!queue)
        return hl_fail_memory(err);
    queue->depth = config->queue_depth;
    queue->update_cycles = config->update_cycles;
    queue->has_lanes = config->retire_width > 1;
    queue->front_end_cycles = FORMER_CYCLES + (config->filter_entries ? FILTER_CYCLES : 0);
    /* A set is read in each cycle and written in the next; then the pipeline fills again. */
    queue->halving_cycles = (uint64_t)hl_config_sets(config) + 1 + TABLE_CYCLES;
    return HL_OK;
}

static uint64_t later(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* The first cycle from `wanted` on in which the table is ready. Uses up the stalls before it. */
static uint64_t wait_for(schedule *table, uint64_t wanted)
{
    while (table->stall_count && table->stalls[0].start <= later(wanted, table->ready)) {
        stall first = table->stalls[0];
        table->ready = later(table->ready, first.start) + first.length;
        memmove(table->stalls, table->stalls + 1, --table->stall_count * sizeof first);
        for (unsigned i = 0; i < table->stall_count; i++)
            table->stalls[i].start += first.length;
    }
    return later(wanted, table->ready);
}

bool hl_queue_offer(hl_queue *queue, uint64_t cycle)
{
    uint64_t written = cycle + queue->front_end_cycles;
    if (queue->taken[queue->oldest] + queue->has_lanes > written)
        return false;
    queue->latest = queue->taken[queue->oldest] = wait_for(&queue->table, written + QUEUE_CYCLES);
    queue->oldest = queue->oldest + 1 < queue->depth ? queue->oldest + 1 : 0;
    queue->waited = queue->latest > written + QUEUE_CYCLES;
    queue->table.ready = queue->latest + queue->update_cycles;
    return true;
}

void hl_queue_stall(hl_queue *queue, unsigned halvings)
{
    schedule *table = &queue->table;
    assert(table->stall_count < TABLE_CYCLES);
    table->stalls[table->stall_count++] =
        (stall){queue->latest + TABLE_CYCLES, halvings * queue->halving_cycles};
}

bool hl_queue_keeps_up(const hl_queue *queue)
{
    return queue->update_cycles == 1 && queue->depth >= QUEUE_CYCLES && !queue->waited &&
           !queue->table.stall_count && !queue->has_lanes;
}

uint64_t hl_queue_last_cycle(const hl_queue *queue, uint64_t cycle)
{
    uint64_t idle = cycle ? cycle + queue->front_end_cycles : 1;
    if (queue->latest) {
        schedule table = queue->table;
        table.ready = later(table.ready, queue->latest + TABLE_CYCLES);
        idle = wait_for(&table, idle);
    }
    return idle - 1;
}

void hl_queue_copy(hl_queue *to, const hl_queue *from)
{
    memcpy(to, from, sizeof *from + from->depth * sizeof *from->taken);
}

void hl_queue_free(hl_queue *queue)
{
    free(queue);
}
