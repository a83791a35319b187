/* The cases that hl_vcpu_follow leaves. */
#include "traces/recorder/qemu/vcpu.h"

#include "traces/recorder/qemu/sender.h"

hl_tb hl_vcpu_no_block = {.next = {HL_TB_NOWHERE, HL_TB_NOWHERE}};

void hl_vcpu_empty(hl_vcpu *vcpu)
{
    hl_sender_lock();
    hl_sender_empty(vcpu->buffer);
    hl_sender_unlock();
}

static void put(hl_vcpu *vcpu, uint32_t word, const void *rest, size_t size)
{
    hl_thread_buffer *buffer = vcpu->buffer;
    buffer->words[buffer->length] = word;
    if (size)
        memcpy(&buffer->words[buffer->length + 1], rest, size);
    hl_vcpu_written(vcpu, buffer, buffer->length + 1 + (uint32_t)(size / sizeof word));
}

static void put_message(hl_vcpu *vcpu, hl_message_type type, uint64_t pc, uint64_t value)
{
    hl_short_message message = {vcpu->buffer->thread, pc, value};
    put(vcpu, hl_message_head(type, sizeof message), &message, sizeof message);
}

void hl_vcpu_start(hl_vcpu *vcpu, uint32_t thread)
{
    *vcpu = (hl_vcpu){.block = &hl_vcpu_no_block, .buffer = hl_sender_add_buffer(thread)};
}

void hl_vcpu_stop_at(hl_vcpu *vcpu, uint64_t pc)
{
    hl_tb *block = vcpu->block;
    vcpu->block = &hl_vcpu_no_block;
    if (pc != block->start)
        put(vcpu, hl_tb_cut(block, pc), NULL, 0);
}

/* If no branch leads to pc, the machine was reset, or a debugger moved it. */
static void leave_block(hl_vcpu *vcpu, uint64_t pc)
{
    const hl_tb *block = vcpu->block;
    size_t way = pc == block->next[HL_TB_AFTER];
    if (pc == block->next[way]) {
        put(vcpu, block->words[way], NULL, 0);
    } else if (block->indirect) {
        put(vcpu, block->indirect, &pc, sizeof pc);
    } else if (hl_tb_holds(block, pc)) {
        hl_vcpu_stop_at(vcpu, pc);
    } else {
        hl_vcpu_stop_at(vcpu, block->last.after);
        put_message(vcpu, HL_MSG_TRAP, block->last.after, pc);
    }
}

void hl_vcpu_arrive(hl_vcpu *vcpu, uint64_t pc)
{
    if (vcpu->block != &hl_vcpu_no_block)
        leave_block(vcpu, pc);
    else if (vcpu->returning)
        put_message(vcpu, HL_MSG_TRAP_RET, pc, 0);
    vcpu->block = &hl_vcpu_no_block;
    vcpu->returning = false;
}

void hl_vcpu_trap(hl_vcpu *vcpu, uint64_t pc, bool is_fault, uint64_t handler)
{
    if (is_fault && hl_tb_holds(vcpu->block, pc))
        hl_vcpu_stop_at(vcpu, pc);
    hl_vcpu_arrive(vcpu, pc);
    put_message(vcpu, HL_MSG_TRAP, pc, handler);
}

void hl_vcpu_end(hl_vcpu *vcpu)
{
    put_message(vcpu, HL_MSG_THREAD_END, 0, 0);
    hl_sender_lock();
    hl_sender_remove_buffer(vcpu->buffer);
    hl_sender_unlock();
    *vcpu = (hl_vcpu){.block = &hl_vcpu_no_block};
}

void hl_vcpu_take_mark(unsigned cpu, void *is_start)
{
    hl_sender_lock();
    hl_sender_catch_up();
    hl_sender_send_short(HL_MSG_MARK, 0, 0, is_start != NULL);
    hl_sender_unlock();
}
