/*
 * Follows one thread of a program, or one processor of a system, from block to block, and writes
 * the edges and traps between them. Only the thread that runs it may call these, and without the
 * lock unless it says otherwise.
 */
#ifndef HL_TRACES_RECORDER_QEMU_VCPU_H
#define HL_TRACES_RECORDER_QEMU_VCPU_H

#include <string.h>

#include "traces/recorder/protocol.h"
#include "traces/recorder/qemu/blocks.h"

typedef struct hl_vcpu {
    hl_tb *block; /* the one that it is in, or &hl_vcpu_no_block if all that it ran is written */
    hl_thread_buffer *buffer;
    bool returning; /* from a trap, to wherever it turns up next */
} hl_vcpu;

extern hl_tb hl_vcpu_no_block;

/* Makes room in the buffer. Called by hl_vcpu_written. */
void hl_vcpu_empty(hl_vcpu *vcpu);

/* Says how long the buffer has become. There is then room for any one edge or short message. */
static inline void hl_vcpu_written(hl_vcpu *vcpu, hl_thread_buffer *buffer, uint32_t length)
{
    __atomic_store_n(&buffer->length, length, __ATOMIC_RELEASE);
    if (__builtin_expect(length > HL_THREAD_WORDS - 8, 0))
        hl_vcpu_empty(vcpu);
}

/*
 * Enters a block, if a branch alone explains that; otherwise does nothing and returns false. This
 * is all that runs for nearly every block. It does not itself branch on which way the program went.
 */
static inline bool hl_vcpu_follow(hl_vcpu *vcpu, hl_tb *block)
{
    const hl_tb *from = vcpu->block;
    hl_thread_buffer *buffer = vcpu->buffer;
    uint64_t key = __atomic_load_n(&block->key, __ATOMIC_RELAXED);
    size_t way = key == from->next[HL_TB_AFTER];
    uint32_t length;
    if (__builtin_expect(from->next[way] == key, 1)) {
        length = buffer->length;
        buffer->words[length++] = from->words[way];
    } else if (from->indirect && key != HL_TB_SUSPECT) {
        length = buffer->length;
        buffer->words[length] = from->indirect;
        memcpy(&buffer->words[length + 1], &key, sizeof key);
        length += 3;
    } else {
        return false;
    }
    vcpu->block = block;
    hl_vcpu_written(vcpu, buffer, length);
    return true;
}

/* Starts a thread with the given number, from 1. Needs the lock. */
void hl_vcpu_start(hl_vcpu *vcpu, uint32_t thread);

/* Writes the rest of its block as far as pc, where it stopped. That may be the block's end. */
void hl_vcpu_stop_at(hl_vcpu *vcpu, uint64_t pc);

/* Writes how it came from its block to pc. It is then in no block. */
void hl_vcpu_arrive(hl_vcpu *vcpu, uint64_t pc);

/*
 * Writes a trap from pc to a handler. After a fault, the instruction at pc has not retired. That
 * tells a fault in a loop's first instruction from an interrupt after its last.
 */
void hl_vcpu_trap(hl_vcpu *vcpu, uint64_t pc, bool is_fault, uint64_t handler);

/* Ends the thread. */
void hl_vcpu_end(hl_vcpu *vcpu);

/* As the callback for a mark; see hl_tb_create. */
void hl_vcpu_take_mark(unsigned cpu, void *is_start);

#endif
