/* A dispatcher calls one loop after another. Each loop has two ifs, a switch and a call. */
#include "sim/hardware/sample_trace.h"

#include "common/index.h"

enum {
    DISPATCHER = 0x1000,
    LEAF = 0x1100,
    HANDLER = 0x1200,
    FIRST_LOOP = 0x2000,
    LOOP_BYTES = 0x84,
    LOOPS = 512,
};

typedef struct program {
    hl_vectors *vectors;
    uint64_t at, draws;
    bool switches;
    hl_status status; /* once it is not HL_OK, nothing more is added */
    hl_error *err;
} program;

static uint64_t draw(program *p, uint64_t bound)
{
    return (hl_hash(hl_hash(0, ++p->draws), bound) >> 16) % bound;
}

/* Runs straight on to `pc`, and branches there. */
static void step(program *p, uint64_t pc, hl_kind kind, uint64_t next)
{
    hl_branch branch = {pc, next, (uint32_t)(pc - p->at) / 4 + (kind != HL_TRAP), kind};
    if (p->status == HL_OK)
        p->status = hl_vectors_add_branch(p->vectors, &branch, p->switches, p->err);
    p->switches = false;
    p->at = next;
}

static void choose(program *p, uint64_t pc, bool taken, uint64_t target)
{
    step(p, pc, taken ? HL_TAKEN : HL_NOT_TAKEN, taken ? target : pc + 4);
}

static void run_body(program *p, uint64_t head)
{
    choose(p, head + 0x04, draw(p, 4), head + 0x10);
    if (!draw(p, 64)) {
        step(p, head + 0x14, HL_TRAP, HANDLER);
        step(p, HANDLER + 8, HL_TRAP_RET, head + 0x14);
    }
    choose(p, head + 0x18, draw(p, 8), head + 0x30);
    if (p->at != head + 0x30) {
        step(p, p->at, HL_IJUMP, head + 0x20 + 4 * draw(p, 2));
        step(p, head + 0x28, HL_CALL, LEAF);
        step(p, LEAF + 4, HL_RET, head + 0x2c);
    }
}

static void run_loop(program *p)
{
    uint64_t head = FIRST_LOOP + LOOP_BYTES * draw(p, 1 + draw(p, 1 + draw(p, LOOPS)));
    step(p, DISPATCHER + 4, HL_ICALL, head);
    for (uint64_t turns = 2 + draw(p, 16); turns--;) {
        run_body(p, head);
        choose(p, head + 0x34, turns, head);
    }
    step(p, head + 0x38, HL_RET, DISPATCHER + 8);
    step(p, DISPATCHER + 8, HL_JUMP, DISPATCHER);
}

hl_status hl_sample_trace_add(hl_vectors *vectors, hl_error *err)
{
    program p = {.vectors = vectors, .at = DISPATCHER, .err = err};
    while (p.status == HL_OK && vectors->list.count < HL_USUAL_VECTORS) {
        p.switches = !draw(&p, 32);
        run_loop(&p);
    }
    return p.status;
}
