/*
 * A program repeats a few runs many times, so each is decoded once and then recognised. The runs
 * seen so far form a trie of words. A loop whose body begins with edge 4 or 5 and goes back by edge
 * 8 gives:
 *
 *     root -4-> node -8-> node (ends run 0)
 *          -5-> node -8-> node (ends run 1)
 *
 * The edges 4 8 4 8 5 8 then become the runs 0 0 1. The two words of a target are steps like any
 * other, and after a run the walk is back at the root.
 *
 * The trie is seldom walked, because a cache holds whole strides: from this node, these four words
 * end those runs and lead to that node. A stride that hits takes the same instructions whatever its
 * words are, so nothing here depends on how the program's own branches went.
 */
#include "traces/recorder/run_finder.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "common/hot.h"

enum {
    MAX_NODES = 1 << 19, /* beyond this the trie starts afresh */
    MAX_DEPTH = 4 * HL_MAX_RUN,
    MAX_WORDS = 4096, /* words taken at once; their runs stay in the first-level cache */
    TARGET_WORDS = 2,
    STRIDE_WORDS = 4, /* longer strides miss more often, and gain nothing */
    SLOT_BITS = 15,
    CACHE_LINE = 64,
    CACHE_SIZE = CACHE_LINE << SLOT_BITS, /* bytes; one huge page */
};

/* Numbers of nodes. */
enum {
    NONE,
    ROOT
};

typedef struct node {
    uint32_t parent, word;   /* how it is reached */
    uint32_t latest;         /* the node that last came after it, or NONE */
    uint32_t run;            /* the number of the one that it ends */
    uint8_t depth, branches; /* from the root to here */
    uint8_t words_due;       /* of the target of the edge that it is within */
    bool ends_run;
} node;

typedef struct stride {
    _Alignas(CACHE_LINE) uint32_t words[STRIDE_WORDS];
    uint32_t runs[STRIDE_WORDS]; /* those that end within it */
    uint32_t run_count;
    uint32_t from, to; /* `from` is NONE in a free slot */
} stride;

struct hl_run_finder {
    HL_ARRAY(node) nodes;
    HL_ARRAY(hl_run) runs; /* each owns its branches */
    hl_index children;     /* by parent and word */
    stride *strides;       /* the cache, by slot */
    uint64_t dictionary;
    bool out_of_memory;
    uint32_t order[MAX_WORDS + STRIDE_WORDS];
};

static void free_runs(hl_run_finder *finder)
{
    for (size_t i = 0; i < finder->runs.count; i++)
        free((void *)finder->runs.items[i].branches);
    finder->runs.count = 0;
}

static void forget(hl_run_finder *finder)
{
    free_runs(finder);
    finder->nodes.count = ROOT + 1;
    finder->nodes.items[ROOT].latest = NONE;
    hl_index_clear(&finder->children);
    memset(finder->strides, 0, CACHE_SIZE);
    finder->dictionary++;
}

hl_status hl_run_finder_create(hl_run_finder **out, hl_error *err)
{
    static_assert(sizeof(stride) == CACHE_LINE, "a slot is a line");
    hl_run_finder *finder = calloc(1, sizeof *finder);
    *out = NULL;
    if (finder)
        finder->strides = aligned_alloc(CACHE_SIZE, CACHE_SIZE);
    if (!finder || !finder->strides || !hl_array_extend(&finder->nodes, ROOT + 1)) {
        hl_run_finder_free(finder);
        return hl_fail_memory(err);
    }
    madvise(finder->strides, CACHE_SIZE, MADV_HUGEPAGE); /* or look-ups miss in the TLB */
    forget(finder);
    *out = finder;
    return HL_OK;
}

/* The edge that ends at a node, with its target. Moves *at to the node before the edge. */
static hl_edge step_back(const node *nodes, const hl_code *code, const node **at)
{
    const node *last = *at, *before = &nodes[last->parent];
    const node *first = before->words_due ? &nodes[before->parent] : last;
    hl_edge edge = code->edges.items[first->word >> 1];
    if (first != last)
        memcpy(&edge.next, (uint32_t[]){before->word, last->word}, sizeof edge.next);
    *at = &nodes[first->parent];
    return edge;
}

static hl_branch branch_of(hl_edge edge)
{
    return (hl_branch){edge.pc, edge.next, edge.insns, (hl_kind)edge.kind};
}

/* Walks back to the root. An edge that is no branch adds its instructions to the one after it. */
static bool add_run(hl_run_finder *finder, const hl_code *code, const node *last)
{
    hl_branch *branches = calloc(last->branches, sizeof *branches);
    hl_run run = {branches, last->branches, 0};
    size_t i = last->branches;
    for (const node *at = last; branches && at->depth;) {
        hl_edge edge = step_back(finder->nodes.items, code, &at);
        if (edge.kind < HL_KIND_COUNT)
            branches[--i] = branch_of(edge);
        else
            branches[i].insns += edge.insns;
        run.insns += edge.insns;
    }
    if (branches && hl_array_push(&finder->runs, run))
        return true;
    free(branches);
    return false;
}

static bool is_runnable_edge(const hl_code *code, uint32_t word)
{
    return word >> 1 < code->edges.count && code->edges.items[word >> 1].kind <= HL_EDGE_PLAIN;
}

/* Returns NONE if no run can go on with the word. */
static uint32_t add_child(hl_run_finder *finder, const hl_code *code, uint32_t from, uint32_t word,
                          uint64_t hash)
{
    const node *parent = &finder->nodes.items[from];
    if (parent->depth == MAX_DEPTH || (!parent->words_due && !is_runnable_edge(code, word)))
        return NONE;
    node child = {
        .parent = from,
        .word = word,
        .run = (uint32_t)finder->runs.count,
        .depth = (uint8_t)(parent->depth + 1),
        .branches = parent->branches,
        .words_due =
            (uint8_t)(parent->words_due ? parent->words_due - 1U : word % 2 * TARGET_WORDS),
    };
    if (!child.words_due) {
        hl_edge edge = step_back(finder->nodes.items, code, &(const node *){&child});
        hl_branch branch = branch_of(edge);
        if (edge.kind < HL_KIND_COUNT)
            child.ends_run = ++child.branches == HL_MAX_RUN || hl_branch_ends_run(&branch);
    }
    uint32_t number = (uint32_t)finder->nodes.count;
    if ((!child.ends_run || add_run(finder, code, &child)) &&
        hl_array_push(&finder->nodes, child) && hl_index_add(&finder->children, hash, number))
        return number;
    finder->out_of_memory = true;
    return NONE;
}

static uint32_t find_child(hl_run_finder *finder, const hl_code *code, uint32_t from, uint32_t word)
{
    uint64_t hash = hl_hash(0, (uint64_t)from << 32 | word);
    uint32_t child;
    for (hl_probe probe = hl_index_probe(&finder->children, hash); hl_probe_next(&probe, &child);)
        if (finder->nodes.items[child].parent == from && finder->nodes.items[child].word == word)
            return child;
    return add_child(finder, code, from, word, hash);
}

/* Fills in a stride by walking the trie. Returns how many of the words it could follow. */
static HL_APART size_t walk(hl_run_finder *finder, const hl_code *code, uint32_t from,
                            const uint32_t *words, size_t count, stride *out)
{
    *out = (stride){.from = NONE, .to = from};
    for (size_t i = 0, previous = from; i < count; i++) {
        uint32_t word = out->words[i] = words[i], child = finder->nodes.items[previous].latest;
        if (child == NONE || finder->nodes.items[child].word != word) {
            child = find_child(finder, code, out->to, word);
            finder->nodes.items[previous].latest = child;
        }
        if (child == NONE)
            return i;
        const node *reached = &finder->nodes.items[child];
        out->runs[out->run_count] = reached->run;
        out->run_count += reached->ends_run;
        out->to = reached->ends_run ? ROOT : child;
        previous = child;
    }
    out->from = from;
    return count;
}

/*
 * A stride's slot is a rolling hash of its words and those of the stride before, which mostly
 * settle the node that it starts from. Hashing the node itself would make each look-up wait for the
 * last one's load.
 */
static uint32_t next_slot(uint32_t slot, const uint32_t *words)
{
    const uint64_t odd = 0x9e3779b97f4a7c15U;
    uint64_t halves[2];
    memcpy(halves, words, sizeof halves);
    uint32_t hash = (uint32_t)((halves[0] * odd + halves[1]) * odd >> (64 - SLOT_BITS));
    return (slot << (SLOT_BITS + 1) / 2 ^ hash) % (1U << SLOT_BITS);
}

static bool matches(const stride *cached, uint32_t from, const uint32_t *words)
{
    uint64_t ours[2], theirs[2];
    memcpy(ours, cached->words, sizeof ours);
    memcpy(theirs, words, sizeof theirs);
    return !((cached->from ^ from) | (ours[0] ^ theirs[0]) | (ours[1] ^ theirs[1]));
}

/* Returns the end of the order. A stride's runs are all copied, since that takes no branch. */
static uint32_t *append_runs(uint32_t *order, const stride *taken)
{
    memcpy(order, taken->runs, sizeof taken->runs);
    return order + taken->run_count;
}

/* Returns how many runs it has put in the order. */
static size_t follow(hl_run_finder *finder, const hl_code *code, const uint32_t **at, size_t count)
{
    const uint32_t *next = *at, *end = next + count;
    stride *strides = finder->strides;
    uint32_t *order = finder->order, here = ROOT, slot = 0;
    for (const uint32_t *stop = end - count % STRIDE_WORDS; next < stop; next += STRIDE_WORDS) {
        slot = next_slot(slot, next);
        stride *cached = &strides[slot];
        if (HL_SELDOM(!matches(cached, here, next)) &&
            walk(finder, code, here, next, STRIDE_WORDS, cached) < STRIDE_WORDS)
            break;
        order = append_runs(order, cached);
        here = cached->to;
    }
    stride rest;
    size_t left = (size_t)(end - next);
    next += walk(finder, code, here, next, left < STRIDE_WORDS ? left : STRIDE_WORDS, &rest);
    *at = next - finder->nodes.items[rest.to].depth;
    return (size_t)(append_runs(order, &rest) - finder->order);
}

hl_status hl_run_finder_take(hl_run_finder *finder, const hl_code *code, const uint32_t **at,
                             const uint32_t *end, hl_batch *batch, hl_error *err)
{
    if (finder->nodes.count > MAX_NODES)
        forget(finder);
    size_t count =
        follow(finder, code, at, end - *at > MAX_WORDS ? MAX_WORDS : (size_t)(end - *at));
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
    free_runs(finder);
    free(finder->nodes.items);
    free(finder->runs.items);
    hl_index_free(&finder->children);
    free(finder->strides);
    free(finder);
}
