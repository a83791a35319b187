/*
 * Championship Branch Prediction 2025: a little-endian record for each AArch64 instruction.
 *
 *     pc (8 bytes), class (1)
 *     a load or store: address (8), size (1), base update (1); a store: register offset (1)
 *     a branch: taken (1); if so, target (8)
 *     a count (1) and the input registers (1 each); the same for outputs
 *     each output's value: 16 bytes for a vector register, 8 for any other
 */
#include <endian.h>
#include <string.h>

#include "traces/import/importer.h"

enum {
    LOAD = 1,
    STORE,
    CONDITIONAL,
    DIRECT_JUMP,
    INDIRECT_JUMP,
    UNDEFINED = 8,
    DIRECT_CALL,
    INDIRECT_CALL,
    RETURN,
    CLASSES
};

enum {
    INSN_SIZE = 4,
    FIRST_VECTOR = 32, /* register numbers */
    FLAGS = 64,
    REGISTERS = 66,
    MAX_RECORD = 32 + 255 + 255 * 17,
};

static const struct {
    uint8_t memory_bytes;
    bool is_branch;
    hl_kind kind; /* when it is taken */
} classes[CLASSES] = {
    [LOAD] = {.memory_bytes = 10},         [STORE] = {.memory_bytes = 11},
    [CONDITIONAL] = {0, true, HL_TAKEN},   [DIRECT_JUMP] = {0, true, HL_JUMP},
    [INDIRECT_JUMP] = {0, true, HL_IJUMP}, [DIRECT_CALL] = {0, true, HL_CALL},
    [INDIRECT_CALL] = {0, true, HL_ICALL}, [RETURN] = {0, true, HL_RET},
};

typedef struct record {
    const uint8_t *bytes;
    size_t available, size; /* once `size` passes `available`, every field reads as zero */
    bool is_branch;
    hl_branch branch; /* has its pc in any case */
} record;

static uint8_t take_byte(record *insn)
{
    return insn->size++ < insn->available ? insn->bytes[insn->size - 1] : 0;
}

static uint64_t take_address(record *insn)
{
    uint64_t address = 0;
    if (insn->size + sizeof address <= insn->available)
        memcpy(&address, insn->bytes + insn->size, sizeof address);
    insn->size += sizeof address;
    return le64toh(address);
}

/* These three return what is wrong with the record, or NULL. */

static const char *take_outcome(record *insn, hl_kind kind)
{
    uint8_t taken = take_byte(insn);
    if (insn->size <= insn->available && taken != 1 && (taken || kind != HL_TAKEN))
        return "an impossible outcome";
    uint64_t after = insn->branch.pc + INSN_SIZE;
    insn->branch.next = taken ? take_address(insn) : after;
    insn->branch.kind = insn->branch.next == after ? hl_kind_falling_through(kind) : kind;
    return NULL;
}

static const char *take_registers(record *insn, bool with_values)
{
    size_t value_bytes = 0;
    for (unsigned count = take_byte(insn); count; count--) {
        uint8_t number = take_byte(insn);
        if (number >= REGISTERS)
            return "an unknown register";
        value_bytes += number >= FIRST_VECTOR && number < FLAGS ? 16 : 8;
    }
    insn->size += with_values ? value_bytes : 0;
    return NULL;
}

static const char *take_record(record *insn)
{
    insn->branch.pc = take_address(insn);
    uint8_t class = take_byte(insn);
    if (class >= CLASSES || class == UNDEFINED)
        return "an unknown instruction class";
    insn->size += classes[class].memory_bytes;
    insn->is_branch = classes[class].is_branch;
    const char *flaw = insn->is_branch ? take_outcome(insn, classes[class].kind) : NULL;
    flaw = flaw ? flaw : take_registers(insn, false);
    return flaw ? flaw : take_registers(insn, true);
}

/* The format has no magic number, so every whole record in the sample must make sense. */
static bool is_cbp2025(const uint8_t *start, size_t size)
{
    for (size_t at = 0;;) {
        record insn = {.bytes = start + at, .available = size - at};
        if (take_record(&insn))
            return false;
        if (insn.size > insn.available)
            return at > 0;
        if (!insn.branch.pc || insn.branch.pc % INSN_SIZE)
            return false;
        at += insn.size;
    }
}

static hl_status convert_cbp2025(hl_import_job *job, hl_error *err)
{
    job->architecture = "aarch64";
    for (uint64_t insns = 0;;) {
        record insn = {0};
        HL_TRY(hl_input_peek(job->input, MAX_RECORD, &insn.bytes, &insn.available, err));
        if (!insn.available)
            return hl_import_job_end_thread(job, 1, insns, err);
        const char *flaw = take_record(&insn);
        if (flaw)
            return hl_fail(err, "not a CBP 2025 record: it has %s", flaw);
        if (insn.size > insn.available)
            return hl_fail(err, "cut short within a record");
        insns++;
        if (insn.is_branch)
            HL_TRY(hl_import_job_add_counted(job, insn.branch, &insns, err));
        hl_input_skip(job->input, insn.size);
    }
}

const hl_importer hl_cbp2025_importer = {
    .name = "cbp2025",
    .recognises = is_cbp2025,
    .convert = convert_cbp2025,
};
