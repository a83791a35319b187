/*
 * x86-64 and 32-bit x86, decoded by Zydis. A branch is what traces/recorder/tool/x86.c calls one:
 * `loop` and `jrcxz` are, but a `rep` instruction, a system call and `xbegin` are not.
 */
#include <Zydis/Zydis.h>

#include "sim/hardware/isa/instruction_set.h"

/* Linux's numbers for the system calls that return from a signal. */
enum {
    RT_SIGRETURN_64 = 15,
    SIGRETURN_32 = 119,
    RT_SIGRETURN_32 = 173,
    SYSTEM_CALL_32 = 0x80, /* the operand of `int` */
};

static bool decode(const hl_elf_code *code, uint64_t pc, ZydisDecodedInstruction *is)
{
    const hl_elf_segment *segment = hl_elf_code_segment(code, pc);
    ZydisDecoder decoder;
    if (code->machine == EM_386)
        ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LEGACY_32, ZYDIS_STACK_WIDTH_32);
    else
        ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    return segment && ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(
                          &decoder, NULL, segment->bytes + (pc - segment->module.start),
                          segment->module.end - pc, is));
}

/* False if it is no branch. */
static bool classify(const ZydisDecodedInstruction *is, hl_kind *kind)
{
    bool direct = is->raw.imm[0].is_relative;
    switch (is->mnemonic) {
    case ZYDIS_MNEMONIC_JMP:
        *kind = direct ? HL_JUMP : HL_IJUMP;
        return true;
    case ZYDIS_MNEMONIC_CALL:
        *kind = direct ? HL_CALL : HL_ICALL;
        return true;
    case ZYDIS_MNEMONIC_RET:
        *kind = HL_RET;
        return true;
    default:
        *kind = HL_TAKEN;
        return direct && is->mnemonic != ZYDIS_MNEMONIC_XBEGIN;
    }
}

/* Whether it is `mov $N, %eax` or `mov $N, %rax`, for an N of a signal's return. */
static bool chooses_sigreturn(const hl_elf_code *code, const ZydisDecodedInstruction *is)
{
    bool to_eax = is->opcode == 0xb8 ||
                  (is->opcode == 0xc7 && is->raw.modrm.mod == 3 && is->raw.modrm.rm == 0);
    uint64_t number = is->raw.imm[0].value.u;
    return is->mnemonic == ZYDIS_MNEMONIC_MOV && to_eax && !is->raw.rex.B &&
           (code->machine == EM_386 ? number == SIGRETURN_32 || number == RT_SIGRETURN_32
                                    : number == RT_SIGRETURN_64);
}

static bool is_system_call(const ZydisDecodedInstruction *is)
{
    return is->mnemonic == ZYDIS_MNEMONIC_SYSCALL ||
           (is->mnemonic == ZYDIS_MNEMONIC_INT && is->raw.imm[0].value.u == SYSTEM_CALL_32);
}

static bool fetch(const hl_elf_code *code, uint64_t pc, hl_insn *insn)
{
    ZydisDecodedInstruction is;
    if (!decode(code, pc, &is))
        return false;
    uint64_t after = pc + is.length, target = after + is.raw.imm[0].value.u;
    *insn = (hl_insn){
        .pc = pc, .after = after, .target = code->machine == EM_386 ? (uint32_t)target : target};
    insn->transfers = classify(&is, &insn->kind);
    if (chooses_sigreturn(code, &is) && decode(code, after, &is) && is_system_call(&is))
        *insn = (hl_insn){
            .pc = after, .after = after + is.length, .transfers = true, .kind = HL_TRAP_RET};
    return true;
}

const hl_instruction_set hl_x86_instruction_set = {.alignment = 1, .fetch = fetch};
