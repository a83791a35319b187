/*
 * ChampSim: a fixed little-endian record for each instruction, without its size or its target. As
 * in the simulator, the kind of branch follows from the registers that it reads and writes, and the
 * target is the next record's address. The CloudSuite traces have room for more outputs.
 */
#include <endian.h>
#include <string.h>

#include "traces/import/importer.h"

/* Offsets in a record, after the 8-byte address. The inputs follow the outputs. */
enum {
    IS_BRANCH = 8,
    IS_TAKEN,
    OUTPUTS,
    INPUT_COUNT = 4
};

typedef struct layout {
    size_t size, output_count;
} layout;

static const layout standard = {64, 2};
static const layout cloudsuite = {96, 4};

/* Sets of registers. */
enum {
    SP = 1,
    FLAGS = 2,
    IP = 4,
    OTHER = 8
};

static unsigned register_set(const uint8_t *numbers, size_t count)
{
    unsigned set = 0;
    for (size_t i = 0; i < count; i++)
        if (numbers[i])
            set |= numbers[i] == 6 ? SP : numbers[i] == 25 ? FLAGS : numbers[i] == 26 ? IP : OTHER;
    return set;
}

static hl_kind kind_of(unsigned reads, unsigned writes, bool taken)
{
    if (!(reads & ~(unsigned)IP))
        return HL_JUMP;
    if (reads == OTHER)
        return HL_IJUMP;
    if ((reads & (SP | IP)) == IP && !(writes & SP))
        return taken ? HL_TAKEN : HL_NOT_TAKEN;
    if ((reads & (SP | IP | FLAGS)) == (SP | IP) && writes & SP)
        return reads & OTHER ? HL_ICALL : HL_CALL;
    if ((reads & (SP | IP)) == SP && writes & SP)
        return HL_RET;
    return taken ? HL_IJUMP : HL_NOT_TAKEN; /* what ChampSim calls "other" */
}

static uint64_t address_of(const uint8_t *record)
{
    uint64_t address;
    memcpy(&address, record, sizeof address);
    return le64toh(address);
}

/* The format has no magic number, so every whole record in the sample must make sense. */
static bool fits(layout shape, const uint8_t *start, size_t size)
{
    for (size_t at = 0; at + shape.size <= size; at += shape.size)
        if (!address_of(start + at) || start[at + IS_BRANCH] > 1 || start[at + IS_TAKEN] > 1)
            return false;
    return size >= 2 * shape.size;
}

/* `following` is NULL after the last record, which leaves a target unknown. */
static hl_status take_record(hl_import_job *job, layout shape, const uint8_t *record,
                             const uint8_t *following, uint64_t *insns, hl_error *err)
{
    if (record[IS_TAKEN] > 1)
        return hl_fail(err, "not a ChampSim record: it has an impossible outcome");
    ++*insns;
    unsigned writes = register_set(record + OUTPUTS, shape.output_count);
    if (!(writes & IP))
        return HL_OK;
    unsigned reads = register_set(record + OUTPUTS + shape.output_count, INPUT_COUNT);
    hl_branch branch = {address_of(record), following ? address_of(following) : 0, 0,
                        kind_of(reads, writes, record[IS_TAKEN])};
    if (!following && branch.kind != HL_NOT_TAKEN)
        return HL_OK;
    /* A direct call is 5 bytes long on x86, and 4 on the other machines that have been traced. */
    if (branch.kind == HL_CALL && (branch.next == branch.pc + 4 || branch.next == branch.pc + 5))
        branch.kind = hl_kind_falling_through(branch.kind);
    return hl_import_job_add_counted(job, branch, insns, err);
}

static hl_status convert(hl_import_job *job, layout shape, hl_error *err)
{
    for (uint64_t insns = 0;;) {
        const uint8_t *record;
        size_t size;
        HL_TRY(hl_input_peek(job->input, 2 * shape.size, &record, &size, err));
        if (!size)
            return hl_import_job_end_thread(job, 1, insns, err);
        if (size < shape.size)
            return hl_fail(err, "cut short within a record of %zu bytes", shape.size);
        const uint8_t *following = size >= 2 * shape.size ? record + shape.size : NULL;
        HL_TRY(take_record(job, shape, record, following, &insns, err));
        hl_input_skip(job->input, shape.size);
    }
}

static bool is_champsim(const uint8_t *start, size_t size)
{
    return fits(standard, start, size);
}

static bool is_cloudsuite(const uint8_t *start, size_t size)
{
    return fits(cloudsuite, start, size);
}

static hl_status convert_champsim(hl_import_job *job, hl_error *err)
{
    return convert(job, standard, err);
}

static hl_status convert_cloudsuite(hl_import_job *job, hl_error *err)
{
    return convert(job, cloudsuite, err);
}

const hl_importer hl_champsim_importer = {
    .name = "champsim",
    .recognises = is_champsim,
    .convert = convert_champsim,
};

const hl_importer hl_cloudsuite_importer = {
    .name = "cloudsuite",
    .recognises = is_cloudsuite,
    .convert = convert_cloudsuite,
};
