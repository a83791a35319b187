/*
 * A handler is also a function, which may be called, or loop back to its first instruction. It was
 * entered by a signal if it will return to the code for sigreturn, and its frame is a new one.
 */
#include "traces/recorder/qemu/signals.h"

#include <signal.h>

#include "common/array.h"
#include "traces/recorder/qemu/guest.h"
#include "traces/recorder/qemu/sender.h"

enum {
    MAX_TOGETHER = 64, /* signals that are delivered at once: all that there are */
    MAX_DEPTH = 16,    /* frames that are remembered */
};

typedef struct delivery {
    uint64_t frame, handler;
    uint64_t pc; /* that was interrupted */
    bool is_fault;
} delivery;

/* The registers with which a handler begins. */
typedef struct entry {
    uint64_t pc, sp, link, signal;
} entry;

static HL_ARRAY(uint64_t) handlers;

/* Signals whose handlers have not returned, as a ring. One left by longjmp stays. */
static _Thread_local delivery open_signals[MAX_DEPTH];
static _Thread_local size_t depth;

static bool is_handler(uint64_t address)
{
    for (size_t i = 0; i < handlers.count; i++)
        if (handlers.items[i] == address)
            return true;
    return false;
}

static void mark_as_handler(hl_tb *block)
{
    block->is_handler = true;
    __atomic_store_n(&block->key, HL_TB_SUSPECT, __ATOMIC_RELEASE);
}

void hl_signals_check_block(hl_tb *block)
{
    if (is_handler(block->start))
        mark_as_handler(block);
}

void hl_signals_note_action(uint64_t action)
{
    uint64_t handler;
    if (!action || !hl_guest_read_word(action, &handler))
        return;
    handler = hl_guest_code_address(handler); /* which makes SIG_IGN 0, as SIG_DFL is */
    if (!handler || is_handler(handler))
        return;
    hl_guest_allocated(hl_array_push(&handlers, handler) ? &handlers : NULL);
    for (hl_tb *block = hl_tb_newest(); block; block = block->older)
        if (block->start == handler)
            mark_as_handler(block);
}

static const hl_guest_frame *form_of_frame(uint64_t link)
{
    uint32_t code;
    if (!hl_guest_read(hl_guest_code_address(link), &code, sizeof code))
        return NULL;
    const hl_guest_frame *forms = hl_guest->frames;
    for (size_t i = 0; i < HL_GUEST_FRAME_FORMS && forms[i].mask; i++)
        if ((code & forms[i].mask) == forms[i].trampoline)
            return &forms[i];
    return NULL;
}

/* These have the same numbers on all the machines. */
static bool is_fault(uint64_t signal)
{
    return signal == SIGSEGV || signal == SIGBUS || signal == SIGILL || signal == SIGFPE ||
           signal == SIGTRAP;
}

/* Reads the frame of a handler that begins with `at`, and sets that to the registers in the frame.
 */
static bool unwind(entry *at, delivery *found)
{
    const hl_guest_frame *form = form_of_frame(at->link);
    *found = (delivery){.frame = at->sp, .handler = at->pc, .is_fault = is_fault(at->signal)};
    if (!form || !hl_guest_read_word(found->frame + form->pc, &at->pc) ||
        !hl_guest_read_word(found->frame + form->sp, &at->sp) ||
        !hl_guest_read_word(found->frame + form->link, &at->link) ||
        !hl_guest_read_word(found->frame + form->argument, &at->signal))
        return false;
    found->pc = at->pc;
    return true;
}

static delivery *newest_open(void)
{
    return depth ? &open_signals[(depth - 1) % MAX_DEPTH] : NULL;
}

/*
 * Whether the thread was within this frame already. After a longjmp a new frame can be just like
 * the last, so there must also be another way for the thread to have come to the handler.
 */
static bool is_old(const hl_vcpu *vcpu, const delivery *seen)
{
    const delivery *open = newest_open();
    const hl_tb *from = vcpu->block;
    if (!open || open->frame != seen->frame)
        return false;
    if (seen->handler != open->handler && from->indirect)
        return open->pc == seen->pc; /* one handler's tail call to another */
    return vcpu->returning || ((from->next[HL_TB_TARGET] == seen->handler ||
                                from->next[HL_TB_AFTER] == seen->handler) &&
                               !(seen->is_fault && hl_tb_holds(from, seen->pc)));
}

static void open_signal(hl_vcpu *vcpu, const delivery *signal)
{
    if (!depth || newest_open()->frame != signal->frame)
        depth++;
    *newest_open() = *signal;
    hl_vcpu_trap(vcpu, signal->pc, signal->is_fault, signal->handler);
}

static bool is_handler_now(uint64_t address)
{
    hl_sender_lock();
    bool found = is_handler(address);
    hl_sender_unlock();
    return found;
}

/* Signals that come together interrupt each other's handlers before their first instructions. */
void hl_signals_enter(hl_vcpu *vcpu, const hl_tb *block)
{
    entry at = {block->start, hl_guest_read_register(HL_GUEST_SP),
                hl_guest_read_register(HL_GUEST_LINK), hl_guest_read_register(HL_GUEST_ARGUMENT)};
    delivery found[MAX_TOGETHER];
    size_t count = 0;
    while (count < MAX_TOGETHER && is_handler_now(at.pc) && unwind(&at, &found[count]) &&
           !is_old(vcpu, &found[count]))
        count++;
    while (count)
        open_signal(vcpu, &found[--count]);
}

void hl_signals_leave(hl_vcpu *vcpu)
{
    depth -= depth > 0;
    vcpu->returning = true;
}
