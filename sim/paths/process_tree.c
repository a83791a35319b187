/*
 * An exec keeps the process id, so several traces can have a fork's parent id. The one that forked
 * is the latest that ran the child's program: a later one may have begun before the child did.
 */
#include "sim/paths/process_tree.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "common/numbering.h"

/* The latest trace so far of each process, and of each program that a process ran. */
typedef struct latest_traces {
    hl_numbering keys;
    HL_ARRAY(const hl_run_file *) by_key;
} latest_traces;

static hl_triple key_of(const hl_run_file *file, uint64_t process, const char *program)
{
    return (hl_triple){file->place.recorder, process,
                       program ? XXH64(program, strlen(program), 0) : 0};
}

static bool note(latest_traces *latest, const hl_run_file *file, const char *program)
{
    uint32_t number;
    if (!hl_numbering_get(&latest->keys, key_of(file, file->process, program), &number) ||
        !hl_array_extend(&latest->by_key, number + 1))
        return false;
    latest->by_key.items[number] = file;
    return true;
}

static hl_process_node node_of(const latest_traces *latest, const hl_run_file *file)
{
    bool by_exec = !file->place.parent;
    hl_triple key = by_exec ? key_of(file, file->process, NULL)
                            : key_of(file, file->place.parent, file->program);
    uint32_t number;
    if (!file->process || !latest->by_key.count || !hl_numbering_find(&latest->keys, key, &number))
        return (hl_process_node){0};
    return (hl_process_node){latest->by_key.items[number], by_exec, 0};
}

/* Fills a node for each file of the run. */
static bool find_parents(const hl_run_files *run, hl_process_node *nodes)
{
    latest_traces latest = {0};
    bool fits = true;
    for (size_t i = 0; fits && i < run->files.count; i++) {
        const hl_run_file *file = &run->files.items[i];
        nodes[i] = node_of(&latest, file);
        fits = note(&latest, file, NULL) && note(&latest, file, file->program);
    }
    hl_numbering_free(&latest.keys);
    free((void *)latest.by_key.items);
    return fits;
}

/* Children come after their parents, so one pass backwards will do. */
static void sum_descendants(const hl_processes *chosen, hl_process_node *nodes)
{
    const hl_run_file *files = chosen->run->files.items;
    for (size_t i = chosen->run->files.count, left = chosen->count; i-- > 0;) {
        bool is_chosen = left && chosen->items[left - 1] == &files[i];
        left -= is_chosen;
        if (nodes[i].parent)
            nodes[nodes[i].parent - files].descendants_work +=
                nodes[i].descendants_work + (is_chosen ? files[i].insns : 0);
    }
}

hl_process_node *hl_process_tree(const hl_processes *chosen)
{
    const hl_run_files *run = chosen->run;
    hl_process_node *nodes = calloc(run->files.count, sizeof *nodes);
    if (!nodes || !find_parents(run, nodes)) {
        free(nodes);
        return NULL;
    }
    sum_descendants(chosen, nodes);
    for (size_t i = 0; i < chosen->count; i++)
        nodes[i] = nodes[chosen->items[i] - run->files.items];
    return nodes;
}
