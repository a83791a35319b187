/*
 * The runs seen so far form a trie of edges. A block nearly always has two ways out, with
 * consecutive numbers, so each node caches two children, chosen by the low bit of the edge's
 * number. Following a word is then a load and a comparison that always goes the same way: nothing
 * here depends on how the program's own branches went. An edge with a target of its own, and any
 * miss, goes by a hash index.
 *
 * A node that ends a run has the root's children. Its number is that of the run.
 */
#include "traces/recorder/finder.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_NODES = 1 << 19, /* beyond this the trie starts afresh */
    MAX_DEPTH = 4 * HL_MAX_RUN,
    STRETCH = 4096, /* words taken at once; their runs stay in the first-level cache */
};

enum {
    ROOT = 0 /* as a child: there is none */
};

/*
 * A cached word is doubled, plus 1 if the child ends a run; edges with a target of their own are
 * never cached. Children are numbered in halves of this structure, which x86 scales for free.
 */
typedef struct fork_cache {
    uint32_t words[2];
    uint32_t children[2];
} fork_cache;

/* How a node is reached. */
typedef struct arc {
    uint64_t target;
    uint32_t word;
    uint32_t parent;
    uint8_t depth, branches; /* from the root to here */
} arc;

struct hl_finder {
    HL_ARRAY(fork_cache) forks; /* all three by node */
    HL_ARRAY(arc) arcs;
    HL_ARRAY(hl_run) runs; /* each owns its branches */
    hl_index by_arc;
    uint64_t dictionary;
    bool out_of_memory;
    uint32_t order[STRETCH + 1];
};

/* Each slot starts with a word that belongs in the other, and so matches none. */
static bool add_node(hl_finder *finder, arc way, hl_run run)
{
    return hl_array_reserve(&finder->forks, 1) && hl_array_reserve(&finder->arcs, 1) &&
           hl_array_push(&finder->runs, run) && hl_array_push(&finder->arcs, way) &&
           hl_array_push(&finder->forks, (fork_cache){.words = {4, 0}});
}

static void forget(hl_finder *finder)
{
    for (size_t i = 0; i < finder->runs.count; i++)
        free((void *)finder->runs.items[i].branches);
    finder->forks.count = finder->arcs.count = finder->runs.count = 0;
    hl_index_clear(&finder->by_arc);
    finder->dictionary++;
}

hl_status hl_finder_create(hl_finder **out, hl_error *err)
{
    *out = calloc(1, sizeof **out);
    return *out ? HL_OK : hl_fail_memory(err);
}

static hl_branch branch_of(const hl_code *code, const arc *way)
{
    const hl_edge *edge = &code->edges.items[way->word >> 1];
    return (hl_branch){edge->pc, way->word & 1 ? way->target : edge->next, 0, (hl_kind)edge->kind};
}

/* Walks back to the root. An edge that is no branch adds its instructions to the one after it. */
static hl_run spell_out(const hl_finder *finder, const hl_code *code, const arc *last)
{
    hl_branch *branches = calloc(last->branches, sizeof *branches);
    hl_run run = {branches, last->branches, 0};
    size_t i = last->branches;
    for (const arc *way = last; branches && way->depth; way = &finder->arcs.items[way->parent]) {
        const hl_edge *edge = &code->edges.items[way->word >> 1];
        if (edge->kind < HL_KIND_COUNT)
            branches[--i] = branch_of(code, way);
        branches[i].insns += edge->insns;
        run.insns += edge->insns;
    }
    return run;
}

static uint32_t grow(hl_finder *finder, const hl_code *code, arc way, uint64_t hash)
{
    const arc *parent = &finder->arcs.items[way.parent];
    uint32_t kind = code->edges.items[way.word >> 1].kind;
    if (kind > HL_EDGE_PLAIN || parent->depth == MAX_DEPTH)
        return ROOT;
    way.depth = (uint8_t)(parent->depth + 1);
    way.branches = (uint8_t)(parent->branches + (kind < HL_KIND_COUNT));
    hl_branch branch = branch_of(code, &way);
    bool ends = kind < HL_KIND_COUNT && (hl_branch_ends_run(&branch) || way.branches == HL_MAX_RUN);
    uint32_t node = (uint32_t)finder->arcs.count;
    hl_run run = ends ? spell_out(finder, code, &way) : (hl_run){0};
    if ((ends && !run.branches) || !add_node(finder, way, run))
        free((void *)run.branches);
    else if (hl_index_add(&finder->by_arc, hash, node))
        return node;
    finder->out_of_memory = true;
    return ROOT;
}

static __attribute__((noinline)) uint32_t find_child(hl_finder *finder, const hl_code *code,
                                                     uint32_t from, const uint32_t *word,
                                                     const uint32_t *end)
{
    arc way = {.word = *word, .parent = finder->runs.items[from].count ? ROOT : from};
    if (way.word >> 1 >= code->edges.count || (way.word & 1 && end - word < 3))
        return ROOT;
    if (way.word & 1)
        memcpy(&way.target, word + 1, sizeof way.target);
    uint64_t hash = hl_hash(way.target * 0x100000001b3U, (uint64_t)way.parent << 32 | way.word);
    uint32_t node;
    for (hl_probe probe = hl_index_probe(&finder->by_arc, hash); hl_probe_next(&probe, &node);) {
        const arc *known = &finder->arcs.items[node];
        if (known->parent == way.parent && known->word == way.word && known->target == way.target)
            return node;
    }
    return grow(finder, code, way, hash);
}

static size_t follow(hl_finder *finder, const hl_code *code, const uint32_t **at,
                     const uint32_t *end)
{
    const uint32_t *whole = *at; /* the end of the last whole run */
    char *forks = (char *)finder->forks.items;
    size_t count = 0, here = ROOT;
    for (const uint32_t *next = whole; next < end;) {
        uint32_t word = *next, slot = word >> 1 & 1;
        const fork_cache *fork = (const fork_cache *)(forks + here * (sizeof *fork / 2));
        uint64_t ends = fork->words[slot] ^ 2 * (uint64_t)word;
        uint32_t child = fork->children[slot];
        if (__builtin_expect(ends > 1, 0)) {
            uint32_t node = find_child(finder, code, (uint32_t)(here / 2), next, end);
            if (node == ROOT)
                break;
            forks = (char *)finder->forks.items;
            ends = finder->runs.items[node].count != 0;
            child = 2 * node;
            if (word & 1) {
                next += 2;
            } else {
                finder->forks.items[here / 2].words[slot] = 2 * word + (uint32_t)ends;
                finder->forks.items[here / 2].children[slot] = child;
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

hl_status hl_finder_take(hl_finder *finder, const hl_code *code, const uint32_t **at,
                         const uint32_t *end, hl_batch *batch, hl_error *err)
{
    if (!finder->arcs.count || finder->arcs.count > MAX_NODES) {
        forget(finder);
        if (!add_node(finder, (arc){0}, (hl_run){0}))
            return hl_fail_memory(err);
    }
    size_t count = follow(finder, code, at, end - *at > STRETCH ? *at + STRETCH : end);
    *batch = (hl_batch){
        .order = finder->order,
        .length = count,
        .runs = finder->runs.items,
        .run_count = finder->runs.count,
        .dictionary = finder->dictionary,
    };
    return finder->out_of_memory ? hl_fail_memory(err) : HL_OK;
}

void hl_finder_free(hl_finder *finder)
{
    if (!finder)
        return;
    forget(finder);
    free(finder->forks.items);
    free(finder->arcs.items);
    free(finder->runs.items);
    hl_index_free(&finder->by_arc);
    free(finder);
}
