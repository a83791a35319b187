/*
 * Tells when qemu-user has delivered a signal, and where it interrupted the thread. QEMU announces
 * neither. But a handler's address is known from sigaction, and when that code begins, a signal
 * frame on the stack has the rest.
 */
#ifndef HL_TRACES_RECORDER_QEMU_SIGNALS_H
#define HL_TRACES_RECORDER_QEMU_SIGNALS_H

#include "traces/recorder/qemu/vcpu.h"

/* The program is about to call rt_sigaction with this new action, which may be 0. Needs the lock.
 */
void hl_signals_note_action(uint64_t action);

/* Sets a new block's `is_handler`, and makes it suspect if so. Needs the lock. */
void hl_signals_check_block(hl_tb *block);

/* The thread is entering a handler's block. Writes the traps that led there, if any did. */
void hl_signals_enter(hl_vcpu *vcpu, const hl_tb *block);

/* The thread has returned from a handler by sigreturn. */
void hl_signals_leave(hl_vcpu *vcpu);

#endif
