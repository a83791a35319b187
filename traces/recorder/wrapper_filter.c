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
#include "traces/recorder/wrapper_filter.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_STUB_SIZE = 20, /* before its jump: on AArch64 bti, adrp, ldr, add and autia1716 */
    MAX_CALL_SIZE = 15,
    MAX_SUSPENSIONS = 1024,
};

/* A thread's progress through one wrapper. */
typedef struct wrapper {
    bool inside;      /* the library; if not, the rest is unused */
    hl_branch held;   /* the branch by which it entered */
    uint64_t callee;  /* where its latest branch led, if that was a direct call or jump */
    uint64_t helpers; /* depth of calls outside the library that do its own work */
} wrapper;

/* A wrapper that will go on after a real call, or after a signal's handler. */
typedef struct suspension {
    wrapper state; /* not `inside` if the call took the held branch's place */
    uint64_t pc;   /* of the call or the trap */
    bool is_trap;
} suspension;

struct hl_filtered_thread {
    wrapper now;
    HL_ARRAY(suspension) suspensions;
};

static bool covers(const hl_wrapper_filter *filter, uint64_t address)
{
    return address - filter->library.start < filter->library.size;
}

static bool is_call(hl_kind kind)
{
    return kind == HL_CALL || kind == HL_ICALL;
}

/* Suspensions that longjmp or an exception ended pile up, so the oldest are forgotten. */
static bool suspend(hl_filtered_thread *t, suspension suspended)
{
    if (t->suspensions.count == MAX_SUSPENSIONS) {
        t->suspensions.count /= 2;
        memcpy(t->suspensions.items, t->suspensions.items + t->suspensions.count,
               t->suspensions.count * sizeof suspended);
    }
    t->now = (wrapper){0};
    return hl_array_push(&t->suspensions, suspended);
}

/* The wrapper that a `ret` or `trap-ret` goes on with; not `inside` if there is none. */
static wrapper resume(hl_filtered_thread *t, const hl_branch *branch)
{
    bool is_trap = branch->kind == HL_TRAP_RET;
    for (size_t i = t->suspensions.count; i--;) {
        const suspension *suspended = &t->suspensions.items[i];
        if (suspended->is_trap == is_trap &&
            branch->next - suspended->pc <= (is_trap ? 0 : MAX_CALL_SIZE)) {
            t->suspensions.count = i;
            return suspended->state;
        }
    }
    return (wrapper){0};
}

static hl_status leave_for(hl_wrapper_filter *filter, uint32_t thread, const hl_branch *exit,
                           hl_error *err)
{
    hl_filtered_thread *t = &filter->threads.items[thread];
    hl_branch shown = t->now.held;
    suspension suspended = {.pc = exit->pc};
    shown.next = exit->next;
    if (shown.kind == HL_RET) {
        shown.kind = HL_ICALL;
        suspended.state = t->now;
        suspended.state.held.insns = 1;
    }
    if (!suspend(t, suspended))
        return hl_fail_memory(err);
    return hl_capture_add(filter->capture, thread, &shown, 1, err);
}

/* A call that the library answers by itself, as its constructor does, is one instruction long. */
static hl_status return_to(hl_wrapper_filter *filter, uint32_t thread, wrapper *w, uint64_t next,
                           hl_error *err)
{
    hl_branch held = w->held;
    *w = (wrapper){0};
    if (is_call(held.kind))
        return hl_capture_add(filter->capture, thread,
                              (hl_branch[]){held, {held.next, next, 1, HL_RET}}, 2, err);
    return hl_capture_add(filter->capture, thread, &(hl_branch){held.pc, next, held.insns, HL_RET},
                          1, err);
}

static hl_status take_hidden(hl_wrapper_filter *filter, uint32_t thread, wrapper *w,
                             const hl_branch *branch, hl_error *err)
{
    if (w->helpers) {
        w->helpers += is_call(branch->kind);
        w->helpers -= branch->kind == HL_RET;
        if (w->helpers)
            return HL_OK;
    }
    bool is_stub = branch->kind == HL_IJUMP && branch->pc - w->callee <= MAX_STUB_SIZE;
    w->callee = branch->kind == HL_CALL || branch->kind == HL_JUMP ? branch->next : 0;
    if (covers(filter, branch->next))
        return HL_OK;
    if (is_stub) {
        w->helpers = 1;
        return HL_OK;
    }
    return branch->kind == HL_RET ? return_to(filter, thread, w, branch->next, err)
                                  : leave_for(filter, thread, branch, err);
}

/* A handler is the program's. It seems to interrupt the instruction that is held. */
static hl_status interrupt(hl_wrapper_filter *filter, uint32_t thread, const hl_branch *trap,
                           hl_error *err)
{
    hl_filtered_thread *t = &filter->threads.items[thread];
    hl_branch shown = {t->now.held.pc, trap->next, t->now.held.insns - 1, HL_TRAP};
    t->now.held.insns = 1;
    if (!suspend(t, (suspension){t->now, trap->pc, true}))
        return hl_fail_memory(err);
    return hl_capture_add(filter->capture, thread, &shown, 1, err);
}

static hl_status take(hl_wrapper_filter *filter, uint32_t thread, hl_branch branch, hl_error *err)
{
    hl_filtered_thread *t = &filter->threads.items[thread];
    if (t->now.inside)
        return branch.kind == HL_TRAP ? interrupt(filter, thread, &branch, err)
                                      : take_hidden(filter, thread, &t->now, &branch, err);
    bool enters = branch.kind != HL_TRAP && covers(filter, branch.next);
    if (branch.kind == HL_TRAP_RET || (enters && branch.kind == HL_RET))
        t->now = resume(t, &branch);
    if (t->now.inside) {
        branch.next = t->now.held.pc + (branch.kind == HL_RET);
    } else if (enters && branch.kind != HL_TRAP_RET) {
        t->now = (wrapper){.inside = true, .held = branch};
        return HL_OK;
    }
    return hl_capture_add(filter->capture, thread, &branch, 1, err);
}

hl_status hl_wrapper_filter_add(hl_wrapper_filter *filter, uint32_t thread,
                                const hl_branch *branches, size_t count, hl_error *err)
{
    if (!filter->library.size)
        return hl_capture_add(filter->capture, thread, branches, count, err);
    if (!hl_array_extend(&filter->threads, (size_t)thread + 1))
        return hl_fail_memory(err);
    for (size_t i = 0; i < count; i++)
        HL_TRY(take(filter, thread, branches[i], err));
    return HL_OK;
}

static bool run_enters(const hl_wrapper_filter *filter, const hl_run *run)
{
    for (uint32_t i = 0; i < run->count; i++)
        if (covers(filter, run->branches[i].next))
            return true;
    return false;
}

hl_status hl_wrapper_filter_add_batch(hl_wrapper_filter *filter, const hl_batch *batch,
                                      hl_error *err)
{
    if (!filter->library.size)
        return hl_capture_add_batch(filter->capture, batch, err);
    if (!hl_array_extend(&filter->threads, (size_t)batch->thread + 1))
        return hl_fail_memory(err);
    const wrapper *w = &filter->threads.items[batch->thread].now;
    for (hl_batch rest = *batch; rest.length;) {
        size_t clear = 0;
        while (!w->inside && clear < rest.length &&
               !run_enters(filter, &rest.runs[rest.order[clear]]))
            clear++;
        hl_batch front = hl_batch_take(&rest, clear ? clear : 1);
        const hl_run *run = &front.runs[*front.order];
        HL_TRY(clear
                   ? hl_capture_add_batch(filter->capture, &front, err)
                   : hl_wrapper_filter_add(filter, batch->thread, run->branches, run->count, err));
    }
    return HL_OK;
}

hl_status hl_wrapper_filter_end_thread(hl_wrapper_filter *filter, uint32_t thread, uint64_t insns,
                                       hl_error *err)
{
    if (thread < filter->threads.count && filter->threads.items[thread].now.inside)
        insns = filter->threads.items[thread].now.held.insns;
    return hl_capture_end_thread(filter->capture, thread, insns, err);
}

void hl_wrapper_filter_free(hl_wrapper_filter *filter)
{
    for (size_t i = 0; i < filter->threads.count; i++)
        free(filter->threads.items[i].suspensions.items);
    free(filter->threads.items);
}
