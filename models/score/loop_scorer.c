/*
 * Works out iterations only for the loops that are judged. Many of a sweep's tables end up with the
 * same entries, for example under policies that never had to choose, and those are named once.
 */
#include "models/score/loop_scorer.h"

#include <stdlib.h>

enum {
    MOST_ENTRIES = 1 << 18 /* that are remembered */
};

typedef struct hl_scored_entry {
    hl_key key;
    uint64_t estimate;
} scored_entry;

typedef struct hl_scored_table {
    size_t first, count; /* its entries that are in use, in the table's order */
    double loop_recall, top_two_named;
} scored_table;

static bool add_entries(hl_loop_scorer *scorer, const hl_detection *detection, scored_table *added)
{
    *added = (scored_table){.first = scorer->entries.count};
    if (!hl_array_reserve(&scorer->entries, detection->entry_count))
        return false;
    for (size_t i = 0; i < detection->entry_count; i++)
        if (detection->entries[i].count)
            scorer->entries.items[scorer->entries.count++] =
                (scored_entry){detection->entries[i].key, hl_detection_estimate(detection, i)};
    added->count = scorer->entries.count - added->first;
    return true;
}

static bool are_alike(const hl_loop_scorer *scorer, const scored_table *a, const scored_table *b)
{
    const scored_entry *ours = scorer->entries.items + a->first,
                       *theirs = scorer->entries.items + b->first;
    for (size_t i = 0; a->count == b->count && i < a->count; i++)
        if (ours[i].estimate != theirs[i].estimate || !hl_key_equals(&ours[i].key, &theirs[i].key))
            return false;
    return a->count == b->count;
}

static hl_status name_and_score(hl_scores *scores, const hl_loops *truth, hl_code_graph *code,
                                const hl_spelled_table *table, hl_error *err)
{
    hl_location heads[HL_TOP_LOOPS];
    hl_naming naming;
    hl_status status =
        hl_naming_run_at(&naming, code, table, heads, hl_loop_score_list_heads(truth, heads), err);
    if (status == HL_OK)
        status = hl_loop_score_compute(scores, truth, &naming, 0, UINT64_MAX, err);
    hl_naming_free(&naming);
    return status;
}

hl_status hl_loop_scorer_score(hl_loop_scorer *scorer, hl_scores *scores, const hl_loops *truth,
                               hl_code_graph *code, const hl_speller *speller,
                               const hl_config *config, const hl_detection *detection,
                               hl_error *err)
{
    if (scorer->entries.count > MOST_ENTRIES)
        scorer->entries.count = scorer->tables.count = 0;
    scored_table added;
    if (!add_entries(scorer, detection, &added))
        return hl_fail_memory(err);
    for (size_t i = 0; i < scorer->tables.count; i++) {
        const scored_table *known = &scorer->tables.items[i];
        if (are_alike(scorer, known, &added)) {
            scorer->entries.count = added.first;
            scores->loop_recall = known->loop_recall;
            scores->top_two_named = known->top_two_named;
            return HL_OK;
        }
    }
    hl_spelled_table table = hl_spelled_table_for(config);
    hl_status status = hl_speller_spell(speller, detection, &table)
                           ? name_and_score(scores, truth, code, &table, err)
                           : hl_fail_memory(err);
    hl_spelled_table_free(&table);
    HL_TRY(status);
    added.loop_recall = scores->loop_recall;
    added.top_two_named = scores->top_two_named;
    return hl_array_push(&scorer->tables, added) ? HL_OK : hl_fail_memory(err);
}

void hl_loop_scorer_free(hl_loop_scorer *scorer)
{
    free(scorer->tables.items);
    free(scorer->entries.items);
    *scorer = (hl_loop_scorer){0};
}
