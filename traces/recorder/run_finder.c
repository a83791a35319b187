/*
 * A program repeats a few runs many times, so each is decoded once and then recognised. The runs
 * seen so far form a trie of edges. A loop whose body begins with edge 4 or 5 and goes back by edge
 * 8 gives:
 *
 *     root -4-> node 1 -8-> node 2 (ends a run)
 *          -5-> node 3 -8-> node 4 (ends a run)
 *
 * The edges 4 8 4 8 5 8 then become the runs 2 2 4. A node that ends a run gives the run its
 * number, and has the root's children.
 *
 * A block nearly always has two ways out, with consecutive numbers, so each node caches two
 * children, chosen by the low bit of the edge's number. Following a word is then a load and a
 * comparison that always goes the same way: nothing here depends on how the program's own branches
 * went. An edge with a target of its own, and any miss, goes by a hash index.
 */
#include "traces/recorder/run_finder.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_NODES = 1 << 19, /* beyond this the trie starts afresh */
    MAX_DEPTH = 4 * HL_MAX_RUN,
    MAX_WORDS = 4096, /* words taken at once; their runs stay in the first-level cache */
};

enum {
    ROOT = 0 /* as a child: there is none */
};

/*
 * A cached word is doubled, plus 1 if the child ends a run; edges with a target of their own are
 * never cached. A child is stored as twice its number, since x86 can scale an index by 8 for free
 * but not by this structure's 16 bytes.
 */
typedef struct child_cache {
    uint32_t words[2];
    uint32_t children[2];
} child_cache;

/* How a node is reached. */
typedef struct arc {
    uint64_t target;
    uint32_t word;
    uint32_t parent;
    uint8_t depth, branches; /* from the root to here */
} arc;

struct hl_run_finder {
    HL_ARRAY(child_cache) caches; /* all three by node */
    HL_ARRAY(arc) arcs;
    HL_ARRAY(hl_run) runs; /* each owns its branches */
    hl_index by_arc;
    uint64_t dictionary;
    bool out_of_memory;
    uint32_t order[MAX_WORDS + 1];
};

/* Each slot starts with a word that belongs in the other, and so matches none. */
static bool add_node(hl_run_finder *finder, arc step, hl_run run)
{
    return hl_array_reserve(&finder->caches, 1) && hl_array_reserve(&finder->arcs, 1) &&
           hl_array_push(&finder->runs, run) && hl_array_push(&finder->arcs, step) &&
           hl_array_push(&finder->caches, (child_cache){.words = {4, 0}});
}

static void forget(hl_run_finder *finder)
{
    for (size_t i = 0; i < finder->runs.count; i++)
        free((void *)finder->runs.items[i].branches);
    finder->caches.count = finder->arcs.count = finder->runs.count = 0;
    hl_index_clear(&finder->by_arc);
    finder->dictionary++;
}

hl_status hl_run_finder_create(hl_run_finder **out, hl_error *err)
{
    *out = calloc(1, sizeof **out);
    return *out ? HL_OK : hl_fail_memory(err);
}

static hl_branch branch_of(const hl_code *code, const arc *step)
{
    const hl_edge *edge = &code->edges.items[step->word >> 1];
    return (hl_branch){edge->pc, step->word & 1 ? step->target : edge->next, 0,
                       (hl_kind)edge->kind};
}

/* Walks back to the root. An edge that is no branch adds its instructions to the one after it. */
static hl_run build_run(const hl_run_finder *finder, const hl_code *code, const arc *last)
{
    hl_branch *branches = calloc(last->branches, sizeof *branches);
    hl_run run = {branches, last->branches, 0};
    size_t i = last->branches;
    for (const arc *step = last; branches && step->depth;
         step = &finder->arcs.items[step->parent]) {
        const hl_edge *edge = &code->edges.items[step->word >> 1];
        if (edge->kind < HL_KIND_COUNT)
            branches[--i] = branch_of(code, step);
        branches[i].insns += edge->insns;
        run.insns += edge->insns;
    }
    return run;
}

static uint32_t grow(hl_run_finder *finder, const hl_code *code, arc step, uint64_t hash)
{
    const arc *parent = &finder->arcs.items[step.parent];
    uint32_t kind = code->edges.items[step.word >> 1].kind;
    if (kind > HL_EDGE_PLAIN || parent->depth == MAX_DEPTH)
        return ROOT;
    step.depth = (uint8_t)(parent->depth + 1);
    step.branches = (uint8_t)(parent->branches + (kind < HL_KIND_COUNT));
    hl_branch branch = branch_of(code, &step);
    bool ends =
        kind < HL_KIND_COUNT && (hl_branch_ends_run(&branch) || step.branches == HL_MAX_RUN);
    uint32_t node = (uint32_t)finder->arcs.count;
    hl_run run = ends ? build_run(finder, code, &step) : (hl_run){0};
    if ((ends && !run.branches) || !add_node(finder, step, run))
        free((void *)run.branches);
    else if (hl_index_add(&finder->by_arc, hash, node))
        return node;
    finder->out_of_memory = true;
    return ROOT;
}

static __attribute__((noinline)) uint32_t find_child(hl_run_finder *finder, const hl_code *code,
                                                     uint32_t from, const uint32_t *word,
                                                     const uint32_t *end)
{
    arc step = {.word = *word, .parent = finder->runs.items[from].count ? ROOT : from};
    if (step.word >> 1 >= code->edges.count || (step.word & 1 && end - word < 3))
        return ROOT;
    if (step.word & 1)
        memcpy(&step.target, word + 1, sizeof step.target);
    uint64_t hash = hl_hash(step.target * 0x100000001b3U, (uint64_t)step.parent << 32 | step.word);
    uint32_t node;
    for (hl_probe probe = hl_index_probe(&finder->by_arc, hash); hl_probe_next(&probe, &node);) {
        const arc *known = &finder->arcs.items[node];
        if (known->parent == step.parent && known->word == step.word &&
            known->target == step.target)
            return node;
    }
    return grow(finder, code, step, hash);
}

static size_t follow(hl_run_finder *finder, const hl_code *code, const uint32_t **at,
                     const uint32_t *end)
{
    const uint32_t *whole = *at; /* the end of the last whole run */
    char *caches = (char *)finder->caches.items;
    size_t count = 0, here = ROOT;
    for (const uint32_t *next = whole; next < end;) {
        uint32_t word = *next, slot = word >> 1 & 1;
        const child_cache *cache = (const child_cache *)(caches + here * (sizeof *cache / 2));
        uint64_t ends = cache->words[slot] ^ 2 * (uint64_t)word;
        uint32_t child = cache->children[slot];
        if (__builtin_expect(ends > 1, 0)) {
            uint32_t node = find_child(finder, code, (uint32_t)(here / 2), next, end);
            if (node == ROOT)
                break;
            caches = (char *)finder->caches.items;
            ends = finder->runs.items[node].count != 0;
            child = 2 * node;
            if (word & 1) {
                next += 2;
            } else {
                finder->caches.items[here / 2].words[slot] = 2 * word + (uint32_t)ends;
                finder->caches.items[here / 2].children[slot] = child;
            }
        }
        next++;
        here = child;
        finder->order[count] = child / 2;
        count += ends;
        whole = ends ? next : whole;
    }
    *at = whole;
    return count;
}

hl_status hl_run_finder_take(hl_run_finder *finder, const hl_code *code, const uint32_t **at,
                             const uint32_t *end, hl_batch *batch, hl_error *err)
{
    if (!finder->arcs.count || finder->arcs.count > MAX_NODES) {
        forget(finder);
        if (!add_node(finder, (arc){0}, (hl_run){0}))
            return hl_fail_memory(err);
    }
    size_t count = follow(finder, code, at, end - *at > MAX_WORDS ? *at + MAX_WORDS : end);
    *batch = (hl_batch){
        .order = finder->order,
        .length = count,
        .runs = finder->runs.items,
        .run_count = finder->runs.count,
        .dictionary = finder->dictionary,
    };
    return finder->out_of_memory ? hl_fail_memory(err) : HL_OK;
}

void hl_run_finder_free(hl_run_finder *finder)
{
    if (!finder)
        return;
    forget(finder);
    free(finder->caches.items);
    free(finder->arcs.items);
    free(finder->runs.items);
    hl_index_free(&finder->by_arc);
    free(finder);
}
