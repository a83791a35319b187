/* Walks a program whose blocks are defined by a hash of their number. */
#include "tests/support/scenarios.h"

#include "common/index.h"

const scenario scenarios[] = {
    {"mixed", 300, 250, 60, 60, 30, .traps = 2, .strays = 5, .max_insns = 9},
    {"deep recursion", 40, 200, 300, 100, 50, .max_insns = 4},
    {"mismatched returns", 60, 300, 150, 200, 20, .strays = 400, .max_insns = 4},
    {"traps", 60, 300, 80, 150, 20, .traps = 100, .strays = 50, .max_insns = 4},
    {"thread switches", 100, 300, 80, 80, 20, .traps = 5, .switches = 50, .max_insns = 4},
    {"very long paths", 3000, 2, 10, 0, 5, .max_insns = 9},
    {"heavy paths", 50, 300, 30, 30, 20, .max_insns = 4000000000},
    {"a path in most cycles", 12, 1000, .max_insns = 1},
    {"one path in every cycle", 1, .max_insns = 1},
    {"gaps in the recording", 60, 400, 100, 100, 20, .max_insns = 4, .gaps = true},
    {"unwinds", 80, 300, 250, 60, 20, .traps = 10, .max_insns = 4, .unwinds = 300},
    {"coroutines", 80, 300, 150, 150, 20, .traps = 5, .max_insns = 4, .unwinds = 20, .yields = 400},
    {0},
};

enum {
    BLOCK_BYTES = 32,
    BRANCH_AT = 27, /* so that a call's return lands 5 bytes on, at the next block */
    MAX_DEPTH = 200,
    COROUTINES = 3,
    BATCH = 1500,
};

typedef struct call_stack {
    unsigned depth;
    struct {
        unsigned block;
        bool trap;
    } frames[MAX_DEPTH];
} call_stack;

typedef struct walk {
    const scenario *kind;
    uint64_t seed, random;
    unsigned block;
    unsigned unwinding; /* returns still to be forced, after the stack has been full */
    bool yielding;      /* the latest branch called the function that switches coroutines */
    call_stack stack, waiting[COROUTINES - 1];
} walk;

static unsigned roll(walk *w, unsigned sides)
{
    return (unsigned)(hl_hash(hl_hash(w->seed, ++w->random), 0) >> 32) % sides;
}

/* What never changes about the current block. */
static unsigned trait(const walk *w, unsigned which, unsigned sides)
{
    return (unsigned)(hl_hash(hl_hash(hl_hash(~w->seed, w->block), which), 0) >> 32) % sides;
}

/* The code straddles a multiple of 2^32, where addresses cut short would compare wrongly. */
static uint64_t address(const walk *w, unsigned block)
{
    return UINT64_C(0x7f1200000000) + ((uint64_t)block - w->kind->blocks / 2) * BLOCK_BYTES;
}

static hl_branch go(walk *w, hl_kind kind, unsigned block)
{
    hl_branch branch = {address(w, w->block) + (kind == HL_TRAP ? 0 : BRANCH_AT), address(w, block),
                        (kind != HL_TRAP) + trait(w, 0, w->kind->max_insns), kind};
    w->block = block;
    return branch;
}

static hl_branch enter(walk *w, hl_kind kind, unsigned block)
{
    w->stack.frames[w->stack.depth].block = w->block + (kind != HL_TRAP);
    w->stack.frames[w->stack.depth++].trap = kind == HL_TRAP;
    w->unwinding = w->stack.depth == MAX_DEPTH ? MAX_DEPTH : 0;
    w->yielding = kind != HL_TRAP && w->kind->yields && roll(w, 1000) < w->kind->yields;
    return go(w, kind, block);
}

/* As in a real program, the newest frame that an exception leaves is that of a call. */
static void unwind(walk *w)
{
    unsigned frames = 1 + roll(w, 1 + roll(w, 20));
    if (frames < w->stack.depth && !w->stack.frames[w->stack.depth - 1].trap)
        w->stack.depth -= frames;
}

static hl_branch leave(walk *w)
{
    w->unwinding -= w->unwinding > 0;
    if (!w->stack.depth && w->kind->unwinds && !w->kind->yields)
        return go(w, HL_RET, 0); /* it follows no call, so it brings back no unwound frame */
    if (!w->stack.depth || roll(w, 1000) < w->kind->strays) {
        w->stack.depth -= w->stack.depth > 0;
        return go(w, roll(w, 4) ? HL_RET : HL_TRAP_RET, roll(w, w->kind->blocks));
    }
    if (w->kind->unwinds && roll(w, 1000) < w->kind->unwinds)
        unwind(w);
    w->stack.depth--;
    return go(w, w->stack.frames[w->stack.depth].trap ? HL_TRAP_RET : HL_RET,
              w->stack.frames[w->stack.depth].block);
}

/* A coroutine that has not run yet has no frames, and so starts with a stray return. */
static hl_branch yield(walk *w)
{
    call_stack *other = &w->waiting[roll(w, COROUTINES - 1)], own = w->stack;
    w->stack = *other;
    *other = own;
    w->yielding = false;
    return leave(w);
}

static unsigned ahead(const walk *w, unsigned distance)
{
    return w->block + distance < w->kind->blocks ? w->block + distance : w->kind->blocks - 1;
}

static hl_branch step(walk *w)
{
    const scenario *kind = w->kind;
    unsigned ending = trait(w, 1, 1000), reach = trait(w, 2, 4);
    if (w->yielding)
        return yield(w);
    if (w->stack.depth == MAX_DEPTH || (w->unwinding && roll(w, 2)))
        return leave(w);
    if (!w->unwinding && roll(w, 1000) < kind->traps)
        return enter(w, HL_TRAP, roll(w, kind->blocks));
    if (w->block == kind->blocks - 1)
        return w->stack.depth ? leave(w) : go(w, HL_IJUMP, roll(w, kind->blocks / 2 + 1));
    if (ending < kind->backward)
        return roll(w, 3) ? go(w, HL_TAKEN, w->block - (reach % 2 && w->block))
                          : go(w, HL_NOT_TAKEN, w->block + 1);
    if ((ending -= kind->backward) < kind->calls)
        return w->unwinding ? leave(w)
                            : enter(w, reach ? HL_CALL : HL_ICALL, roll(w, kind->blocks));
    if ((ending -= kind->calls) < kind->returns)
        return leave(w);
    if (ending - kind->returns < kind->indirect)
        return go(w, HL_IJUMP, ahead(w, roll(w, 4)));
    if (!reach)
        return go(w, HL_JUMP, ahead(w, 1));
    return roll(w, 5) ? go(w, HL_NOT_TAKEN, w->block + 1) : go(w, HL_TAKEN, ahead(w, reach + 1));
}

void scenario_play(const scenario *kind, uint64_t seed, size_t branches,
                   void (*take)(void *context, const hl_batch *batch), void *context)
{
    walk w = {.kind = kind, .seed = seed};
    hl_branch steps[BATCH];
    hl_run runs[BATCH];
    uint32_t order[BATCH];
    hl_batch batch = {.thread = 1, .order = order, .runs = runs};
    while (batch.start.branches < branches) {
        size_t count = 0, length = 0;
        bool switches = false;
        for (bool fresh = true; count < BATCH && !switches; count++) {
            steps[count] = step(&w);
            if (fresh) {
                order[length] = (uint32_t)length;
                runs[length++] = (hl_run){.branches = &steps[count]};
            }
            runs[length - 1].insns += steps[count].insns;
            fresh = ++runs[length - 1].count == HL_MAX_RUN || hl_branch_ends_run(&steps[count]);
            switches = roll(&w, 1000) < kind->switches;
        }
        batch.length = batch.run_count = length;
        batch.dictionary++;
        take(context, &batch);
        batch.start.branches += count;
        batch.thread = switches ? 1 + roll(&w, 3) : batch.thread;
        batch.after_gap = kind->gaps && roll(&w, 2);
    }
}

hl_batch batch_of_run(const hl_run *run, uint32_t thread, uint64_t dictionary)
{
    static const uint32_t first = 0;
    return (hl_batch){.thread = thread,
                      .order = &first,
                      .length = 1,
                      .runs = run,
                      .run_count = 1,
                      .dictionary = dictionary};
}
