/*
 * A named loop stands for the true one whose head it holds, or for the heaviest if there are
 * several. Iterations are compared by their ids, as a user would compare them.
 */
#include "models/score/loop_score.h"

#include <stdlib.h>

hl_status hl_speller_of_truth(hl_speller *speller, const hl_profile *profile, const hl_truth *truth,
                              hl_error *err)
{
    *speller = (hl_speller){.profile = profile};
    for (size_t i = 0; i < truth->count; i++)
        if (!hl_speller_add(speller, truth->paths[i].path, &truth->paths[i].key))
            return hl_fail_memory(err);
    return HL_OK;
}

typedef struct judge {
    const hl_loops *truth;
    const hl_naming *naming;
    hl_iteration iteration;
    bool *is_taken; /* by rank among the named loops: it stands for a true one already */
} judge;

/* How often the true loop ran this iteration of the named one; 0 if less often than `least`. */
static hl_status true_count(judge *j, const hl_loop *loop, const hl_loop *named,
                            hl_capped_slot counted, uint64_t least, uint64_t *count, hl_error *err)
{
    *count = 0;
    HL_TRY(hl_loops_iteration(j->naming->loops, named, counted, &j->iteration, err));
    uint64_t id = j->iteration.id;
    const hl_capped_table *all = hl_loops_iteration_counts(j->truth, loop);
    for (size_t i = 0; i < all->size && !*count; i++) {
        if (all->slots[i].value < least)
            continue;
        HL_TRY(hl_loops_iteration(j->truth, loop, all->slots[i], &j->iteration, err));
        *count = j->iteration.id == id ? all->slots[i].value : 0;
    }
    return HL_OK;
}

/*
 * The named iterations must have the two highest true counts, in either order. So one that ties
 * with the second will do. A loop that has only one iteration needs only that.
 */
static hl_status check_top_two(judge *j, const hl_loop *loop, hl_loop_verdict *verdict,
                               hl_error *err)
{
    const hl_variety *own = &loop->iterations.own;
    uint64_t least = hl_most(own->commonest[own->distinct > 1].value, 1), sum = 0;
    const hl_joined_trips *joined = &verdict->named->joined;
    for (size_t i = 0; i < joined->named; i++) {
        uint64_t count;
        HL_TRY(true_count(j, loop, verdict->named->loop, joined->commonest[i], least, &count, err));
        sum += count;
    }
    verdict->names_top_two = sum && sum == hl_variety_top(own, HL_NAMED_ITERATIONS);
    return HL_OK;
}

static hl_location head_of(const hl_loops *loops, const hl_loop *loop)
{
    uint32_t block = hl_loops_routes(loops)->forest->loops.items[loop->number].head;
    return hl_loops_graph(loops)->blocks.items[block].location;
}

static hl_status find_verdict(judge *j, const hl_loop *loop, hl_loop_verdict *verdict,
                              hl_error *err)
{
    const hl_named_loop *named = hl_naming_find(j->naming, head_of(j->truth, loop));
    *verdict = (hl_loop_verdict){0};
    if (!named)
        return HL_OK;
    size_t rank = (size_t)(named - j->naming->list.items);
    if (j->is_taken[rank])
        return HL_OK;
    j->is_taken[rank] = true;
    verdict->named = named;
    return check_top_two(j, loop, verdict, err);
}

static hl_status release(judge *j, hl_status status)
{
    free(j->iteration.steps.items);
    free(j->is_taken);
    return status;
}

hl_status hl_loop_verdicts_find(hl_loop_verdict *verdicts, size_t count, const hl_loops *truth,
                                const hl_naming *naming, hl_error *err)
{
    judge j = {truth, naming, .is_taken = calloc(naming->list.count + 1, sizeof(bool))};
    if (!j.is_taken)
        return hl_fail_memory(err);
    const hl_loop *loops = hl_loops_list(truth, &(size_t){0});
    hl_status status = HL_OK;
    for (size_t i = 0; status == HL_OK && i < count; i++)
        status = find_verdict(&j, &loops[i], &verdicts[i], err);
    return release(&j, status);
}

size_t hl_loop_score_list_heads(const hl_loops *truth, hl_location heads[HL_TOP_LOOPS])
{
    size_t count;
    const hl_loop *loops = hl_loops_list(truth, &count);
    count = hl_least(count, HL_TOP_LOOPS);
    for (size_t i = 0; i < count; i++)
        heads[i] = head_of(truth, &loops[i]);
    return count;
}

hl_status hl_loop_score_compute(hl_scores *scores, const hl_loops *truth, const hl_naming *naming,
                                uint64_t first, uint64_t last, hl_error *err)
{
    judge j = {truth, naming, .is_taken = calloc(naming->list.count + 1, sizeof(bool))};
    if (!j.is_taken)
        return hl_fail_memory(err);
    size_t count, judged = 0;
    const hl_loop *loops = hl_loops_list(truth, &count);
    uint64_t total = 0, recalled = 0, named = 0;
    hl_status status = HL_OK;
    for (size_t i = 0; status == HL_OK && i < count && judged < HL_TOP_LOOPS; i++) {
        if (loops[i].head < first || loops[i].head > last)
            continue;
        hl_loop_verdict verdict;
        status = find_verdict(&j, &loops[i], &verdict, err);
        judged++;
        total += loops[i].instructions;
        if (verdict.named && verdict.named - naming->list.items < HL_TOP_LOOPS)
            recalled += loops[i].instructions;
        named += verdict.names_top_two ? loops[i].instructions : 0;
    }
    scores->loop_recall = total ? (double)recalled / (double)total : 0;
    scores->top_two_named = total ? (double)named / (double)total : 0;
    return release(&j, status);
}
