/* Iterations are stored as paths are, so one that is a single path has that path's id. */
#include "models/loops/loop_table.h"

#include <math.h>
#include <stdlib.h>

#include "common/search.h"

bool hl_loop_table_tally(hl_loop_table *table, hl_triple key, uint64_t time, uint32_t *number)
{
    if (hl_numbering_find(&table->tally_numbers, key, number))
        return true;
    uint32_t head;
    if (!hl_numbering_get(&table->head_numbers, (hl_triple){key.a, key.b, 0}, &head))
        return false;
    if (head == table->heads.count &&
        !hl_array_push(&table->heads, (hl_head){.loop = {.head = key.a, .seen_at = time}}))
        return false;
    return hl_array_push(&table->tallies, (hl_tally){.head = head}) &&
           hl_numbering_add(&table->tally_numbers, key, number);
}

static bool has_steps(const hl_path_table *table, const hl_path *iteration, const uint32_t *steps,
                      size_t length)
{
    if (iteration->length != length)
        return false;
    uint32_t difference = 0;
    for (size_t i = 0; i < length; i++)
        difference |= table->contents.items[iteration->first_step + i] ^ steps[i];
    return !difference;
}

static hl_path *find_or_add(hl_loop_table *table, uint32_t head, const uint32_t *steps,
                            size_t length)
{
    const hl_loop *loop = &table->heads.items[head].loop;
    hl_path_key key = {loop->head, 0, steps, length};
    for (size_t i = 0; i < length; i++)
        key.hash = hl_hash(key.hash + 1, steps[i]);
    hl_path *iteration = hl_path_table_find(&table->iterations, key);
    if (iteration || !hl_array_push(&table->owners, head))
        return iteration;
    return hl_path_table_add(&table->iterations, key, loop->seen_at);
}

bool hl_loop_table_count(hl_loop_table *table, hl_tally *tally, const uint32_t *steps,
                         size_t length, uint64_t instructions)
{
    hl_path *iteration = tally->iterations++ ? &table->iterations.paths.items[tally->last] : NULL;
    if (iteration && has_steps(&table->iterations, iteration, steps, length)) {
        tally->repeats++;
    } else {
        iteration = find_or_add(table, tally->head, steps, length);
        if (!iteration)
            return false;
        tally->last = (uint32_t)(iteration - table->iterations.paths.items);
    }
    iteration->count++;
    iteration->instructions += instructions;
    return true;
}

static void add_tally(hl_loop *loop, const hl_tally *tally)
{
    loop->iterations += tally->iterations;
    loop->successors += tally->iterations ? tally->iterations - 1 : 0;
    loop->repeats += tally->repeats;
    loop->inclusive += tally->inclusive;
}

static void rank_count(uint64_t commonest[HL_COMMONEST], uint64_t count)
{
    for (size_t i = 0; i < HL_COMMONEST; i++) {
        uint64_t rival = commonest[i];
        if (count > rival) {
            commonest[i] = count;
            count = rival;
        }
    }
}

static void add_iteration(hl_loop *loop, const hl_path *iteration)
{
    double share = (double)iteration->count / (double)loop->iterations;
    loop->entropy -= share * log2(share);
    loop->distinct++;
    rank_count(loop->commonest, iteration->count);
    loop->instructions += iteration->instructions;
    if (!loop->top[0] || iteration->count > loop->top[0]->count) {
        loop->top[1] = loop->top[0];
        loop->top[0] = iteration;
    } else if (!loop->top[1] || iteration->count > loop->top[1]->count) {
        loop->top[1] = iteration;
    }
}

static int compare_loops(const void *left, const void *right)
{
    const hl_loop *a = left;
    const hl_loop *b = right;
    if (a->instructions != b->instructions)
        return hl_compare(b->instructions, a->instructions);
    return a->head != b->head ? hl_compare(a->head, b->head) : hl_compare(a->seen_at, b->seen_at);
}

bool hl_loop_table_finish(hl_loop_table *table, const hl_reach *reach)
{
    hl_head *heads = table->heads.items;
    for (size_t i = 0; i < table->tallies.count; i++)
        add_tally(&heads[table->tallies.items[i].head].loop, &table->tallies.items[i]);
    for (size_t i = 0; i < table->owners.count; i++)
        add_iteration(&heads[table->owners.items[i]].loop, &table->iterations.paths.items[i]);
    if (!hl_array_reserve(&table->loops, 1))
        return false;
    for (size_t i = 0; i < table->heads.count; i++) {
        /* Every other execution of the head is an entry that took no back edge. */
        hl_triple key = table->head_numbers.keys.items[i];
        uint64_t reached = hl_reach_count(reach, key.a, (uint32_t)key.b);
        if (reached > heads[i].passes)
            hl_trips_add(&heads[i].loop.trips, !heads[i].tests_at_top, reached - heads[i].passes);
        if (heads[i].loop.iterations && !hl_array_push(&table->loops, heads[i].loop))
            return false;
    }
    qsort(table->loops.items, table->loops.count, sizeof(hl_loop), compare_loops);
    return true;
}

void hl_loop_table_free(hl_loop_table *table)
{
    hl_path_table_free(&table->iterations);
    free(table->owners.items);
    hl_numbering_free(&table->head_numbers);
    free(table->heads.items);
    hl_numbering_free(&table->tally_numbers);
    free(table->tallies.items);
    free(table->loops.items);
}
