/*
 * A loop that races is reported for each element and each pair of threads. Reports with the same
 * key, which is the variable and the two lines in either order, become one race with a count.
 */
#include "sim/threads/races/groups.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "sim/threads/races/doubt.h"
#include "sim/threads/races/hidden_order.h"
#include "sim/threads/races/source.h"
#include "sim/threads/races/stack.h"
#include "sim/threads/races/suppression.h"

/* Without line numbers, a function stands for all its lines. */
static const char *line_key(hl_races *races, hl_race_frame site)
{
    if (site.file)
        return hl_races_format(races, "%s:%u", site.file, site.line);
    return site.function ? site.function : hl_races_format(races, "%" PRIx64, site.address);
}

static const char *race_key(hl_races *races, const hl_race *race)
{
    const char *a = line_key(races, hl_race_access_site(&race->accesses[0]));
    const char *b = line_key(races, hl_race_access_site(&race->accesses[1]));
    bool ordered = strcmp(a, b) <= 0;
    return hl_races_format(races, "%s\n%s\n%s\n%u", ordered ? a : b, ordered ? b : a,
                           race->variable.name, race->variable.line);
}

static int writes_in(const hl_race *race)
{
    return (race->accesses[0].action == HL_RACE_WRITE) * 2 +
           (race->accesses[1].action == HL_RACE_WRITE);
}

size_t hl_races_add(hl_races *races, hl_race report)
{
    report.key = race_key(races, &report);
    uint64_t hash = XXH3_64bits(report.key, strlen(report.key));
    uint32_t item;
    for (hl_probe probe = hl_index_probe(&races->race_index, hash); hl_probe_next(&probe, &item);) {
        hl_race *race = &races->races.items[item];
        if (strcmp(race->key, report.key) != 0)
            continue;
        report.count = race->count += report.count;
        if (writes_in(&report) > writes_in(race))
            *race = report; /* x++ is caught as a read and as a write; the write tells more */
        return item;
    }
    races->exhausted |= !hl_array_push(&races->races, report) ||
                        !hl_index_add(&races->race_index, hash, races->races.count - 1);
    return races->races.count - 1;
}

size_t hl_races_add_problem(hl_races *races, hl_race_problem report)
{
    report.key =
        hl_races_format(races, "%s\n%s", report.kind, line_key(races, hl_race_site(report.stack)));
    uint64_t hash = XXH3_64bits(report.key, strlen(report.key));
    uint32_t item;
    for (hl_probe probe = hl_index_probe(&races->problem_index, hash);
         hl_probe_next(&probe, &item);) {
        if (strcmp(races->problems.items[item].key, report.key) == 0) {
            races->problems.items[item].count += report.count;
            return item;
        }
    }
    races->exhausted |= !hl_array_push(&races->problems, report) ||
                        !hl_index_add(&races->problem_index, hash, races->problems.count - 1);
    return races->problems.count - 1;
}

static void finish_race(hl_races *races, hl_machine_code *code, hl_race *race)
{
    for (size_t side = 0; side < HL_LENGTH(race->accesses); side++)
        hl_race_source_read(races, &race->accesses[side]);
    race->doubt = hl_race_judge(race);
    if (!race->doubt && hl_race_may_be_ordered(races, code, race))
        race->doubt = HL_DOUBT_HIDDEN_ORDER;
    race->suppression = hl_race_suppression(races, race);
    hl_race_stack_drop_annotations(&race->variable.allocation);
    for (size_t side = 0; side < HL_LENGTH(race->accesses); side++) {
        hl_race_stack_drop_annotations(&race->accesses[side].stack);
        hl_race_stack_drop_annotations(&race->accesses[side].until);
    }
}

/* Sure before doubtful, then lost updates, then the commonest. */
static int by_rank(const void *left, const void *right)
{
    const hl_race *a = left, *b = right;
    bool a_writes = writes_in(a) == 3, b_writes = writes_in(b) == 3;
    if (a->doubt != b->doubt)
        return a->doubt < b->doubt ? -1 : 1;
    if (a_writes != b_writes)
        return a_writes ? -1 : 1;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return strverscmp(a->key, b->key);
}

hl_status hl_races_finish(hl_races *races, hl_error *err)
{
    for (size_t i = 0; i < races->processes.count && !races->flaw; i++)
        races->flaw = races->processes.items[i].flaw;
    hl_machine_code code = {.races = races};
    for (size_t i = 0; i < races->races.count; i++)
        finish_race(races, &code, &races->races.items[i]);
    hl_machine_code_free(&code);
    for (size_t i = 0; i < races->problems.count; i++)
        hl_race_stack_drop_annotations(&races->problems.items[i].stack);
    if (races->races.count)
        qsort(races->races.items, races->races.count, sizeof(hl_race), by_rank);
    return races->exhausted ? hl_fail_memory(err) : HL_OK;
}
