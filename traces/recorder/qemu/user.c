/* qemu-user runs each of the program's threads in a thread of its own, and forks when that does. */
#include "traces/recorder/qemu/user.h"

#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include "traces/recorder/qemu/exec.h"
#include "traces/recorder/qemu/guest.h"
#include "traces/recorder/qemu/mappings.h"
#include "traces/recorder/qemu/sender.h"
#include "traces/recorder/qemu/signals.h"

/* A thread that has been created, and has not yet run. */
typedef struct new_thread {
    pid_t id;
    uint32_t number;
} new_thread;

static const hl_plugin_settings *settings;
static uint32_t created; /* threads, which are numbered in that order */
static unsigned cloning; /* how many are creating one, and have not yet given it a number */
static HL_ARRAY(new_thread) new_threads;

static _Thread_local hl_vcpu self = {.block = &hl_vcpu_no_block};
static _Thread_local struct {
    bool creates_thread, exits;
    uint64_t status, size; /* that it exits with, or maps */
} syscall_made;

/* 0 if it has none yet. */
static uint32_t claim_number(void)
{
    pid_t id = gettid();
    for (size_t i = 0; i < new_threads.count; i++) {
        if (new_threads.items[i].id == id) {
            uint32_t number = new_threads.items[i].number;
            new_threads.items[i] = new_threads.items[--new_threads.count];
            return number;
        }
    }
    return cloning ? 0 : ++created;
}

/* A thread can run before clone has returned to its parent. */
static void start_thread(void)
{
    for (; !self.buffer; sched_yield()) {
        hl_sender_lock();
        uint32_t number = claim_number();
        if (number)
            hl_vcpu_start(&self, number);
        hl_sender_unlock();
    }
}

/* QEMU abandons a block at an atomic access that the host lacks, and runs that instruction alone.
 */
static bool may_be_rerun(const hl_tb *block)
{
    return block->insns == 1 && !block->last.transfers;
}

static __attribute__((noinline)) void enter_slowly(hl_tb *block)
{
    start_thread();
    if (block->is_handler)
        hl_signals_enter(&self, block);
    if (may_be_rerun(block) && hl_tb_holds(self.block, block->start))
        hl_vcpu_stop_at(&self, block->start);
    hl_vcpu_arrive(&self, block->start);
    self.block = block;
}

static void enter(unsigned cpu, void *block)
{
    if (!hl_vcpu_follow(&self, block))
        enter_slowly(block);
}

static void translate(uint64_t id, qemu_tb *translation)
{
    hl_guest_locate(qemu_plugin_tb_get_insn(translation, 0));
    hl_sender_lock();
    hl_tb *block = hl_tb_create(translation, hl_vcpu_take_mark);
    if (may_be_rerun(block))
        block->key = HL_TB_SUSPECT;
    hl_signals_check_block(block);
    hl_guest_mappings_report(block->start);
    hl_sender_unlock();
    qemu_plugin_register_vcpu_tb_exec_cb(translation, enter, QEMU_READS_REGISTERS, block);
}

static bool is_exec(int64_t number)
{
    return number == hl_guest->syscalls->execve || number == hl_guest->syscalls->execveat;
}

/* Needs the lock. QEMU makes a fork of a vfork. */
static void note_syscall(int64_t number, uint64_t a, uint64_t b, uint64_t c)
{
    const hl_guest_syscalls *calls = hl_guest->syscalls;
    syscall_made.creates_thread = number == calls->clone && a & CLONE_VM && !(a & CLONE_VFORK);
    syscall_made.exits = number == calls->exit || number == calls->exit_group;
    syscall_made.status = a & 0xff;
    syscall_made.size = hl_guest_word(number == calls->mremap ? c : b);
    cloning += syscall_made.creates_thread;
    if (number == calls->rt_sigaction)
        hl_signals_note_action(b);
    if (is_exec(number))
        hl_sender_send_short(HL_MSG_EXEC, 0, 0, true);
}

/* The thread's words are sent at each call, so that threads which wait for each other keep order.
 */
static void before_syscall(uint64_t id, unsigned cpu, int64_t number, uint64_t a, uint64_t b,
                           uint64_t c, uint64_t d, uint64_t e, uint64_t f, uint64_t g, uint64_t h)
{
    if (self.block->next[HL_TB_AFTER] != HL_TB_NOWHERE)
        hl_vcpu_arrive(&self, self.block->last.after);
    hl_sender_lock();
    hl_sender_empty(self.buffer);
    note_syscall(number, a, b, c);
    bool follows = is_exec(number) && hl_sender_is_connected();
    hl_sender_unlock();
    if (follows)
        hl_guest_exec_follow(settings, number == hl_guest->syscalls->execve
                                           ? (hl_guest_exec){AT_FDCWD, a, b, c}
                                           : (hl_guest_exec){(int)a, b, c, d});
}

/* Needs the lock. */
static void note_result(int64_t number, int64_t result)
{
    cloning -= syscall_made.creates_thread;
    if (syscall_made.creates_thread && result > 0) {
        new_thread child = {(pid_t)result, ++created};
        hl_guest_allocated(hl_array_push(&new_threads, child) ? &new_threads : NULL);
    } else if (is_exec(number)) {
        hl_sender_send_short(HL_MSG_EXEC, 0, 0, false);
    } else if (!syscall_made.creates_thread) {
        hl_guest_mappings_forget(hl_guest_word((uint64_t)result), syscall_made.size);
    }
}

static void after_syscall(uint64_t id, unsigned cpu, int64_t number, int64_t result)
{
    syscall_made.exits = false;
    if (result == QEMU_DID_SIGRETURN)
        hl_signals_leave(&self);
    if (syscall_made.creates_thread || is_exec(number) || number == hl_guest->syscalls->mmap ||
        number == hl_guest->syscalls->mremap) {
        hl_sender_lock();
        note_result(number, result);
        hl_sender_unlock();
    }
}

static void end_thread(uint64_t id, unsigned cpu)
{
    if (syscall_made.exits)
        hl_vcpu_end(&self);
}

/* Some QEMUs call this at a fatal signal too. */
static void end_process(uint64_t id, void *unused)
{
    hl_sender_lock();
    if (syscall_made.exits)
        hl_sender_send_short(HL_MSG_EXIT, 0, 0, syscall_made.status);
    hl_sender_unlock();
}

static void before_fork(void)
{
    hl_sender_lock();
    hl_sender_before_fork();
}

static void in_parent(void)
{
    hl_sender_after_fork(false);
    hl_sender_unlock();
}

static void in_child(void)
{
    hl_sender_after_fork(true);
    hl_plugin_describe_process(settings);
    created = cloning = 0;
    new_threads.count = 0;
    hl_vcpu_start(&self, ++created);
    hl_sender_unlock();
}

bool hl_plugin_follow_program(uint64_t id, const hl_plugin_settings *given)
{
    settings = given;
    qemu_plugin_register_vcpu_tb_trans_cb(id, translate);
    qemu_plugin_register_vcpu_syscall_cb(id, before_syscall);
    qemu_plugin_register_vcpu_syscall_ret_cb(id, after_syscall);
    qemu_plugin_register_vcpu_exit_cb(id, end_thread);
    qemu_plugin_register_atexit_cb(id, end_process, NULL);
    return pthread_atfork(before_fork, in_parent, in_child) == 0;
}
