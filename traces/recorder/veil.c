/*
 * The branch by which a thread enters the library is held back, all that it does there is dropped,
 * and the held branch is then pointed at wherever the thread leaves for:
 *
 *     ijump  plt -> wrapper      \  ijump  plt -> pthread_mutex_lock
 *     icall  wrapper -> lock     /
 *     ret    lock -> wrapper     \  ret    pthread_mutex_lock -> program
 *     ret    wrapper -> program  /
 *
 * The library reaches real functions, and the program's own, through pointers. What it calls
 * through a stub that only jumps on, as its PLT's do, works for the library and is dropped with it.
 *
 * A second real call, such as a lock after its trylock, seems to be made by the first as it is
 * about to return. So no back edge is made up, and no path changes.
 */
#include "traces/recorder/veil.h"

#include <stdlib.h>
#include <string.h>

enum {
    ENDBR_SIZE = 4,
    MAX_CALL_SIZE = 15,
    MAX_ABSENCES = 1024,
};

typedef struct visit {
    bool inside;
    hl_branch held;
    uint64_t callee;  /* where its latest branch led, if that was a direct call or jump */
    uint64_t helpers; /* frames that work for the library, from the first outside it */
} visit;

/* A visit that will go on after a real call, or after a signal's handler. */
typedef struct absence {
    visit visit; /* not `inside` if the call took the held branch's place */
    uint64_t pc; /* of the call or the trap */
    bool is_trap;
} absence;

struct hl_veil_thread {
    visit now;
    HL_ARRAY(absence) absences;
};

static bool covers(const hl_veil *veil, uint64_t address)
{
    return address - veil->library.start < veil->library.size;
}

static bool is_call(hl_kind kind)
{
    return kind == HL_CALL || kind == HL_ICALL;
}

/* Those that longjmp or an exception ended pile up, so the oldest are forgotten. */
static bool depart(hl_veil_thread *t, absence left)
{
    if (t->absences.count == MAX_ABSENCES) {
        t->absences.count /= 2;
        memcpy(t->absences.items, t->absences.items + t->absences.count,
               t->absences.count * sizeof left);
    }
    t->now = (visit){0};
    return hl_array_push(&t->absences, left);
}

/* The visit that a `ret` or `trap-ret` goes on with; not `inside` if there is none. */
static visit come_back(hl_veil_thread *t, const hl_branch *branch)
{
    bool is_trap = branch->kind == HL_TRAP_RET;
    for (size_t i = t->absences.count; i--;) {
        const absence *left = &t->absences.items[i];
        if (left->is_trap == is_trap && branch->next - left->pc <= (is_trap ? 0 : MAX_CALL_SIZE)) {
            t->absences.count = i;
            return left->visit;
        }
    }
    return (visit){0};
}

static hl_status leave_for(hl_veil *veil, uint32_t thread, const hl_branch *exit, hl_error *err)
{
    hl_veil_thread *t = &veil->threads.items[thread];
    hl_branch shown = t->now.held;
    absence left = {.pc = exit->pc};
    shown.next = exit->next;
    if (shown.kind == HL_RET) {
        shown.kind = HL_ICALL;
        left.visit = t->now;
        left.visit.held.insns = 1;
    }
    if (!depart(t, left))
        return hl_fail_memory(err);
    return hl_capture_add(veil->capture, thread, &shown, 1, err);
}

/* A call that the library answers by itself, as its constructor does, is one instruction long. */
static hl_status return_to(hl_veil *veil, uint32_t thread, visit *v, uint64_t next, hl_error *err)
{
    hl_branch held = v->held;
    *v = (visit){0};
    if (is_call(held.kind))
        return hl_capture_add(veil->capture, thread,
                              (hl_branch[]){held, {held.next, next, 1, HL_RET}}, 2, err);
    return hl_capture_add(veil->capture, thread, &(hl_branch){held.pc, next, held.insns, HL_RET}, 1,
                          err);
}

static hl_status take_hidden(hl_veil *veil, uint32_t thread, visit *v, const hl_branch *branch,
                             hl_error *err)
{
    if (v->helpers) {
        v->helpers += is_call(branch->kind);
        v->helpers -= branch->kind == HL_RET;
        if (v->helpers)
            return HL_OK;
    }
    bool is_stub = branch->kind == HL_IJUMP && branch->pc - v->callee <= ENDBR_SIZE;
    v->callee = branch->kind == HL_CALL || branch->kind == HL_JUMP ? branch->next : 0;
    if (covers(veil, branch->next))
        return HL_OK;
    if (is_stub) {
        v->helpers = 1;
        return HL_OK;
    }
    return branch->kind == HL_RET ? return_to(veil, thread, v, branch->next, err)
                                  : leave_for(veil, thread, branch, err);
}

/* A handler is the program's. It seems to interrupt the instruction that is held. */
static hl_status interrupt(hl_veil *veil, uint32_t thread, const hl_branch *trap, hl_error *err)
{
    hl_veil_thread *t = &veil->threads.items[thread];
    hl_branch shown = {t->now.held.pc, trap->next, t->now.held.insns - 1, HL_TRAP};
    t->now.held.insns = 1;
    if (!depart(t, (absence){t->now, trap->pc, true}))
        return hl_fail_memory(err);
    return hl_capture_add(veil->capture, thread, &shown, 1, err);
}

static hl_status take(hl_veil *veil, uint32_t thread, hl_branch branch, hl_error *err)
{
    hl_veil_thread *t = &veil->threads.items[thread];
    if (t->now.inside)
        return branch.kind == HL_TRAP ? interrupt(veil, thread, &branch, err)
                                      : take_hidden(veil, thread, &t->now, &branch, err);
    bool enters = branch.kind != HL_TRAP && covers(veil, branch.next);
    if (branch.kind == HL_TRAP_RET || (enters && branch.kind == HL_RET))
        t->now = come_back(t, &branch);
    if (t->now.inside) {
        branch.next = t->now.held.pc + (branch.kind == HL_RET);
    } else if (enters && branch.kind != HL_TRAP_RET) {
        t->now = (visit){.inside = true, .held = branch};
        return HL_OK;
    }
    return hl_capture_add(veil->capture, thread, &branch, 1, err);
}

hl_status hl_veil_add(hl_veil *veil, uint32_t thread, const hl_branch *branches, size_t count,
                      hl_error *err)
{
    if (!veil->library.size)
        return hl_capture_add(veil->capture, thread, branches, count, err);
    if (!hl_array_extend(&veil->threads, (size_t)thread + 1))
        return hl_fail_memory(err);
    for (size_t i = 0; i < count; i++)
        HL_TRY(take(veil, thread, branches[i], err));
    return HL_OK;
}

static bool run_enters(const hl_veil *veil, const hl_run *run)
{
    for (uint32_t i = 0; i < run->count; i++)
        if (covers(veil, run->branches[i].next))
            return true;
    return false;
}

hl_status hl_veil_add_batch(hl_veil *veil, const hl_batch *batch, hl_error *err)
{
    if (!veil->library.size)
        return hl_capture_add_batch(veil->capture, batch, err);
    if (!hl_array_extend(&veil->threads, (size_t)batch->thread + 1))
        return hl_fail_memory(err);
    const visit *v = &veil->threads.items[batch->thread].now;
    for (hl_batch rest = *batch; rest.length;) {
        size_t clear = 0;
        while (!v->inside && clear < rest.length &&
               !run_enters(veil, &rest.runs[rest.order[clear]]))
            clear++;
        hl_batch front = hl_batch_take(&rest, clear ? clear : 1);
        const hl_run *run = &front.runs[*front.order];
        HL_TRY(clear ? hl_capture_add_batch(veil->capture, &front, err)
                     : hl_veil_add(veil, batch->thread, run->branches, run->count, err));
    }
    return HL_OK;
}

hl_status hl_veil_end_thread(hl_veil *veil, uint32_t thread, uint64_t insns, hl_error *err)
{
    if (thread < veil->threads.count && veil->threads.items[thread].now.inside)
        insns = veil->threads.items[thread].now.held.insns;
    return hl_capture_end_thread(veil->capture, thread, insns, err);
}

void hl_veil_free(hl_veil *veil)
{
    for (size_t i = 0; i < veil->threads.count; i++)
        free(veil->threads.items[i].absences.items);
    free(veil->threads.items);
}
