/*
 * A loop that races is reported for each element and each pair of threads. Reports with the same
 * key, which is the variable and the two lines in either order, become one race with a count.
 */
#include "sim/threads/races/groups.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

#include "sim/threads/races/doubt.h"
#include "sim/threads/races/stack.h"
#include "sim/threads/races/suppression.h"

enum {
    MAX_SOURCE_SIZE = 16 << 20,
    MAX_SOURCE_WIDTH = 200,
};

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

/* A file that changed after the program was built may hold other lines now. */
static FILE *open_source(hl_race_frame site)
{
    struct stat source, module;
    bool trusted = site.file && site.module && stat(site.file, &source) == 0 &&
                   stat(site.module, &module) == 0 && S_ISREG(source.st_mode) &&
                   source.st_size <= MAX_SOURCE_SIZE && source.st_mtime <= module.st_mtime;
    return trusted ? fopen(site.file, "re") : NULL;
}

static const char *trimmed(hl_races *races, const char *line)
{
    line += strspn(line, " \t");
    size_t width = strcspn(line, "\r\n");
    return hl_races_format(races, "%.*s",
                           (int)(width < MAX_SOURCE_WIDTH ? width : MAX_SOURCE_WIDTH), line);
}

static void read_source(hl_races *races, hl_race_access *access)
{
    hl_race_frame site = hl_race_access_site(access);
    FILE *stream = open_source(site);
    if (!stream)
        return;
    char *line = NULL;
    size_t room;
    for (unsigned number = 0; number < site.line && getline(&line, &room, stream) >= 0;) {
        if (++number == site.line)
            access->source = trimmed(races, line);
        else
            access->after_atomic_pragma = strstr(line, "omp atomic") != NULL;
    }
    free(line);
    fclose(stream);
}

static void finish_race(hl_races *races, hl_race *race)
{
    for (size_t side = 0; side < HL_LENGTH(race->accesses); side++)
        read_source(races, &race->accesses[side]);
    race->doubt = hl_race_judge(race);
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
    for (size_t i = 0; i < races->races.count; i++)
        finish_race(races, &races->races.items[i]);
    for (size_t i = 0; i < races->problems.count; i++)
        hl_race_stack_drop_annotations(&races->problems.items[i].stack);
    if (races->races.count)
        qsort(races->races.items, races->races.count, sizeof(hl_race), by_rank);
    return races->exhausted ? hl_fail_memory(err) : HL_OK;
}
