/* Before each block, the log says whether traps came first. On 32-bit Arm, registers say where. */
#include "traces/recorder/qemu/system.h"

#include <stdlib.h>

#include "traces/recorder/qemu/guest.h"
#include "traces/recorder/qemu/sender.h"
#include "traces/recorder/qemu/trap_log.h"
#include "traces/recorder/qemu/vcpu.h"

enum {
    XPSR_THUMB = 1 << 24, /* always set on M-profile, and never on the others */

    /* An M-profile core's frame for an exception, and the value of lr that describes it. */
    FRAME_LINK = 5,
    FRAME_PC,
    FRAME_PSR,
    FRAME_WORDS,
    FLOAT_FRAME_WORDS = 26,
    PSR_FRAME_PADDED = 1 << 9,
    FROM_PROCESS_STACK = 0xc,
    WITHOUT_FLOATS = 0x10,
};

/* Processors that run at once must not share a cache line. */
typedef struct processor {
    _Alignas(64) hl_vcpu vcpu;
} processor;

static processor *processors;
static hl_logged_traps *logged;

/* The newest frame is found by lr. An older one's is in it, since that handler has not begun. */
static void read_m_profile_frames(hl_logged_traps *traps)
{
    uint64_t link = hl_guest_read_register(HL_GUEST_LINK), sp = hl_guest_read_register(HL_GUEST_SP);
    for (size_t i = traps->count; i--;) {
        uint32_t frame[FRAME_WORDS] = {0};
        if (!traps->items[i].entered)
            continue;
        if ((link & FROM_PROCESS_STACK) == FROM_PROCESS_STACK)
            sp = hl_guest_read_register(HL_GUEST_PSP);
        hl_guest_read(sp, frame, sizeof frame);
        traps->items[i].pc = hl_guest_code_address(frame[FRAME_PC]);
        sp += sizeof *frame * ((link & WITHOUT_FLOATS ? FRAME_WORDS : FLOAT_FRAME_WORDS) +
                               (frame[FRAME_PSR] & PSR_FRAME_PADDED ? 1U : 0U));
        link = frame[FRAME_LINK];
    }
}

/* lr lies a fixed way past the instruction; past an undefined one, 2 bytes in Thumb and else 4. */
static void read_a_profile_link(hl_logged_trap *trap, const hl_tb *from)
{
    static const uint8_t past[] = {
        [HL_ARM_PREFETCH_ABORT] = 4, [HL_ARM_DATA_ABORT] = 8, [HL_ARM_IRQ] = 4, [HL_ARM_FIQ] = 4,
        [HL_ARM_BREAKPOINT] = 4,
    };
    trap->entered = trap->exception >= HL_ARM_UNDEFINED && trap->exception < HL_LENGTH(past);
    if (!trap->entered)
        return;
    uint64_t link = hl_guest_read_register(HL_GUEST_LINK);
    trap->pc = link - past[trap->exception];
    if (trap->exception != HL_ARM_UNDEFINED)
        return;
    uint64_t pc = from->start; /* of the last instruction that starts before lr */
    for (size_t i = 0; i + 1 < from->insns && pc + from->sizes[i] < link; i++)
        pc += from->sizes[i];
    trap->pc = pc;
}

static void complete_arm_traps(hl_vcpu *vcpu, hl_logged_traps *traps)
{
    if (!(hl_guest_read_register(HL_GUEST_PSR) & XPSR_THUMB)) {
        read_a_profile_link(&traps->items[traps->count - 1], vcpu->block);
        return;
    }
    read_m_profile_frames(traps);
    if (traps->items[0].exception == HL_ARM_EXCEPTION_RETURN) {
        hl_vcpu_stop_at(vcpu, vcpu->block->last.after);
        vcpu->returning = true;
    }
}

/* Each trap's handler is where the next one struck, and the last one's is `pc`. */
static void write_traps(hl_vcpu *vcpu, const hl_logged_traps *traps, uint64_t pc)
{
    const hl_logged_trap *waiting = NULL;
    for (size_t i = 0; i < traps->count; i++) {
        if (!traps->items[i].entered)
            continue;
        if (waiting)
            hl_vcpu_trap(vcpu, waiting->pc, waiting->is_fault, traps->items[i].pc);
        waiting = &traps->items[i];
    }
    if (waiting)
        hl_vcpu_trap(vcpu, waiting->pc, waiting->is_fault, pc);
}

static __attribute__((noinline)) void enter_slowly(unsigned cpu, hl_tb *block)
{
    hl_vcpu *vcpu = &processors[cpu].vcpu;
    hl_sender_lock();
    if (!vcpu->buffer)
        hl_vcpu_start(vcpu, cpu + 1);
    hl_trap_log_read();
    hl_logged_traps traps = logged[cpu];
    logged[cpu].count = 0;
    hl_sender_unlock();
    if (traps.count && hl_guest->family == HL_GUEST_ARM)
        complete_arm_traps(vcpu, &traps);
    write_traps(vcpu, &traps, block->start);
    hl_vcpu_arrive(vcpu, block->start);
    vcpu->block = block;
}

static void enter(unsigned cpu, void *block)
{
    if (hl_trap_log_has_news(&logged[cpu]) || !hl_vcpu_follow(&processors[cpu].vcpu, block))
        enter_slowly(cpu, block);
}

/*
 * To time an access to a device, QEMU abandons the block there, and runs that instruction as a
 * block by itself. Such a block reports its accesses, but not its start.
 */
static void note_access(unsigned cpu, uint32_t access, uint64_t address, void *data)
{
    hl_vcpu *vcpu = &processors[cpu].vcpu;
    hl_tb *block = data;
    if (vcpu->block == block || !hl_tb_holds(vcpu->block, block->start))
        return;
    hl_vcpu_stop_at(vcpu, block->start);
    vcpu->block = block;
}

static void translate(uint64_t id, qemu_tb *translation)
{
    hl_sender_lock();
    hl_tb *block = hl_tb_create(translation, hl_vcpu_take_mark);
    hl_sender_unlock();
    qemu_plugin_register_vcpu_tb_exec_cb(translation, enter, QEMU_READS_REGISTERS, block);
    if (block->insns == 1)
        qemu_plugin_register_vcpu_mem_cb(qemu_plugin_tb_get_insn(translation, 0), note_access, 0,
                                         QEMU_LOADS_AND_STORES, block);
}

static void end_process(int status, void *unused)
{
    hl_sender_lock();
    hl_sender_send_short(HL_MSG_EXIT, 0, 0, (uint8_t)status);
    hl_sender_unlock();
}

static void announce(const char *text)
{
    hl_module_message module = {0};
    char *rest = (char *)text;
    module.start = strtoull(rest, &rest, 0);
    module.end = strtoull(rest, &rest, 0);
    module.offset = strtoull(rest, &rest, 0);
    module.inode = strtoull(rest, &rest, 0);
    rest += *rest == ' ';
    hl_sender_send(HL_MSG_MODULE, &module, sizeof module, rest, strlen(rest));
}

bool hl_plugin_follow_system(uint64_t id, const hl_plugin_settings *settings, size_t cpus)
{
    processors = hl_guest_allocated(aligned_alloc(_Alignof(processor), cpus * sizeof(processor)));
    logged = hl_guest_allocated(calloc(cpus, sizeof *logged));
    for (size_t i = 0; i < cpus; i++)
        processors[i].vcpu = (hl_vcpu){.block = &hl_vcpu_no_block};
    for (size_t i = 0; i < settings->modules.count; i++)
        announce(settings->modules.items[i]);
    hl_sender_flush();
    qemu_plugin_register_vcpu_tb_trans_cb(id, translate);
    return hl_trap_log_open((int)strtol(settings->log, NULL, 10), logged, cpus) &&
           on_exit(end_process, NULL) == 0;
}
