/* A record says what kind of branch an instruction is. Where it led is the next one's address. */
#include "traces/import/drmemtrace_thread.h"

#include <endian.h>
#include <inttypes.h>
#include <string.h>

#include "traces/import/refusals.h"

typedef hl_drmemtrace_thread reading;

enum type {
    INSTRUCTION = 10,
    DIRECT_JUMP,
    INDIRECT_JUMP,
    CONDITIONAL_JUMP,
    DIRECT_CALL,
    INDIRECT_CALL,
    RETURN,
    BUNDLE, /* up to eight more instructions; the address holds their lengths */
    THREAD = 22,
    PROCESS = 24,
    HEADER,
    FOOTER,
    MARKER = 28,
    REPEATED, /* a string instruction's further rounds */
    MAYBE_REPEATED,
    SYSENTER,
    TAKEN_JUMP = 48,
    UNTAKEN_JUMP,
    TYPES
};

enum marker {
    KERNEL_EVENT,    /* a signal; the value is where it struck */
    KERNEL_TRANSFER, /* the system call before it ended a handler */
    TIMESTAMP,
    FILE_TYPE = 9,
    SEQUENCE_ABORT = 13,
    WINDOW,
    SYSTEM_CALL_START = 27,
    SYSTEM_CALL_END,
    SWITCH_START = 34,
    SWITCH_END,
};

enum version {
    WITH_SIGNAL_ADDRESSES = 3,
    ONLY_RETIRED = 7, /* and the newest that is known */
};

static const struct {
    bool transfers;
    hl_kind kind;
} kinds[TYPES] = {
    [DIRECT_JUMP] = {true, HL_JUMP},       [INDIRECT_JUMP] = {true, HL_IJUMP},
    [CONDITIONAL_JUMP] = {true, HL_TAKEN}, [DIRECT_CALL] = {true, HL_CALL},
    [INDIRECT_CALL] = {true, HL_ICALL},    [RETURN] = {true, HL_RET},
    [TAKEN_JUMP] = {true, HL_TAKEN},       [UNTAKEN_JUMP] = {true, HL_NOT_TAKEN},
};

/* The bits of a file's type that matter here. Each names a machine, or a reason to refuse it. */
static const struct {
    uint64_t bits;
    const char *architecture, *refusal;
} file_types[] = {
    {0x2081, NULL, "a cache has filtered out its instructions; trace without -L0_filter"},
    {0x10000, NULL, "it has a file for each core; import the trace that has one for each thread"},
    {0x44000, NULL, "it is a trace of the kernel, not of a program"},
    {0x10, NULL, "it is of 32-bit Arm; 'hotloop record' runs such programs itself"},
    {0x08, "aarch64", NULL},
    {0x20, "x86", NULL},
    {0x40, "x86-64", NULL},
};

typedef struct record {
    unsigned type, size;
    uint64_t address;
} record;

static record record_at(const uint8_t *bytes, size_t size)
{
    uint64_t address = 0;
    memcpy(&address, bytes + 4, size - 4);
    return (record){bytes[0] | (unsigned)bytes[1] << 8, bytes[2] | (unsigned)bytes[3] << 8,
                    le64toh(address)};
}

/* The header's address is a small version. In 8 bytes, the next record's type comes after that. */
size_t hl_drmemtrace_record_size(const uint8_t *start, size_t size)
{
    if (size < 12)
        return 0;
    record header = record_at(start, 8);
    if (header.type != HEADER || header.size || !header.address || header.address > UINT8_MAX)
        return 0;
    return start[8] ? 8 : 12;
}

static hl_status add(reading *thread, hl_kind kind, uint64_t next, hl_error *err)
{
    HL_TRY(hl_import_job_check_insns(thread->insns, err));
    hl_branch branch = {thread->last.pc, next, (uint32_t)thread->insns, kind};
    thread->insns = 0;
    return hl_import_job_add(thread->job, thread->number, branch, err);
}

static hl_status retire(reading *thread, uint64_t next, hl_error *err)
{
    const hl_insn *last = &thread->last;
    if (last->transfers && last->kind != HL_NOT_TAKEN)
        return add(thread, next == last->after ? hl_kind_falling_through(last->kind) : last->kind,
                   next, err);
    if (last->transfers)
        HL_TRY(add(thread, HL_NOT_TAKEN, last->after, err));
    /* An interrupted system call or string instruction starts again. */
    if (next == last->after || next == last->pc || thread->may_go_anywhere)
        return HL_OK;
    return hl_import_job_add_gap(thread->job, err);
}

static hl_status move_on(reading *thread, uint64_t next, hl_error *err)
{
    switch (thread->state) {
    case HL_DRMEMTRACE_EXECUTED:
        return retire(thread, next, err);
    case HL_DRMEMTRACE_TRAPPED:
        return add(thread, HL_TRAP, next, err);
    case HL_DRMEMTRACE_LOST:
        return hl_import_job_add_gap(thread->job, err);
    default:
        return HL_OK;
    }
}

static hl_status execute(reading *thread, record insn, hl_error *err)
{
    if (!insn.size) /* it only names the instruction of an access */
        return HL_OK;
    HL_TRY(move_on(thread, insn.address, err));
    thread->last = (hl_insn){.pc = insn.address,
                             .after = insn.address + insn.size,
                             .transfers = kinds[insn.type].transfers,
                             .kind = kinds[insn.type].kind};
    thread->may_go_anywhere = insn.type == SYSENTER;
    thread->state = HL_DRMEMTRACE_EXECUTED;
    thread->insns++;
    return HL_OK;
}

static hl_status take_bundle(reading *thread, record bundle, hl_error *err)
{
    if (bundle.size > thread->record_size - 4 || thread->state != HL_DRMEMTRACE_EXECUTED)
        return hl_fail(err, "a bundle of instructions is too long, or follows none");
    for (unsigned i = 0; i < bundle.size; i++) {
        record insn = {INSTRUCTION, bundle.address >> 8 * i & UINT8_MAX, thread->last.after};
        HL_TRY(execute(thread, insn, err));
    }
    return HL_OK;
}

static void lose_track(reading *thread)
{
    if (thread->state != HL_DRMEMTRACE_NEW)
        thread->state = HL_DRMEMTRACE_LOST;
}

/* An aborted sequence never returns, and Windows gives its callbacks no address. */
static hl_status take_signal(reading *thread, uint64_t pc, hl_error *err)
{
    if (thread->version < WITH_SIGNAL_ADDRESSES)
        return hl_fail(err, "a trace of version %" PRIu64 " does not say where its signals struck",
                       thread->version);
    bool is_placed = pc && !thread->is_aborting;
    thread->is_aborting = false;
    if (!is_placed) {
        lose_track(thread);
        return HL_OK;
    }
    bool has_faulted = thread->version < ONLY_RETIRED && thread->state == HL_DRMEMTRACE_EXECUTED &&
                       pc == thread->last.pc && !thread->last.transfers;
    if (has_faulted)
        thread->insns--;
    HL_TRY(move_on(thread, pc, err));
    thread->last = (hl_insn){.pc = pc};
    thread->state = HL_DRMEMTRACE_TRAPPED;
    return HL_OK;
}

static hl_status take_file_type(reading *thread, uint64_t bits, hl_error *err)
{
    hl_import_job *job = thread->job;
    for (size_t i = 0; i < HL_LENGTH(file_types); i++) {
        const char *architecture = file_types[i].architecture;
        if (!(bits & file_types[i].bits))
            continue;
        if (!architecture)
            return hl_fail(err, "%s", file_types[i].refusal);
        if (job->architecture && strcmp(job->architecture, architecture) != 0)
            return hl_fail(err, "it is a trace of %s code, and %s is for %s", architecture,
                           job->code.files.count ? "the ELF file" : "another file",
                           job->architecture);
        job->architecture = architecture;
    }
    return HL_OK;
}

static hl_status take_marker(reading *thread, unsigned marker, uint64_t value, hl_error *err)
{
    if (marker == TIMESTAMP)
        thread->time = value;
    if (marker == SYSTEM_CALL_START || marker == SWITCH_START)
        thread->is_in_kernel = true;
    if (marker == SYSTEM_CALL_END || marker == SWITCH_END)
        thread->is_in_kernel = false;
    if (thread->is_in_kernel)
        return HL_OK;
    switch (marker) {
    case KERNEL_EVENT:
        return take_signal(thread, value, err);
    case KERNEL_TRANSFER:
        thread->last.transfers = true;
        thread->last.kind = HL_TRAP_RET;
        return HL_OK;
    case FILE_TYPE:
        return take_file_type(thread, value, err);
    case SEQUENCE_ABORT:
        thread->is_aborting = true;
        return HL_OK;
    case WINDOW:
        if (value != thread->window)
            lose_track(thread);
        thread->window = value;
        return HL_OK;
    default:
        return HL_OK;
    }
}

/* A string instruction counts once, as it does in a recording. */
static bool is_instruction(const reading *thread, record next)
{
    if (next.type == REPEATED || next.type == MAYBE_REPEATED)
        return thread->state != HL_DRMEMTRACE_EXECUTED || next.address != thread->last.pc;
    return next.type == INSTRUCTION || next.type == SYSENTER || kinds[next.type].transfers;
}

static hl_status take_record(reading *thread, record next, hl_error *err)
{
    if (next.type >= TYPES)
        return hl_fail(err, "not a drmemtrace record: it has the unknown type %u", next.type);
    if (thread->has_footer || (next.type == THREAD && thread->id && next.address != thread->id))
        return hl_fail(err, "it holds several threads; import the folder with a file for each");
    switch (next.type) {
    case HEADER:
        thread->version = next.address;
        if (thread->version > ONLY_RETIRED)
            return hl_fail(err,
                           "it has version %" PRIu64 " of the format, and import knows up to %d",
                           thread->version, ONLY_RETIRED);
        return HL_OK;
    case FOOTER:
        thread->has_footer = true;
        return HL_OK;
    case THREAD:
        thread->id = next.address;
        return HL_OK;
    case PROCESS:
        thread->process = next.address;
        return HL_OK;
    case MARKER:
        return take_marker(thread, next.size, next.address, err);
    case BUNDLE:
        return thread->is_in_kernel ? HL_OK : take_bundle(thread, next, err);
    default:
        return !thread->is_in_kernel && is_instruction(thread, next) ? execute(thread, next, err)
                                                                     : HL_OK;
    }
}

static hl_status finish(reading *thread, hl_error *err)
{
    thread->has_ended = true;
    if (!thread->has_footer)
        thread->job->result.ending.kind = HL_ENDED_PARTIAL;
    if (thread->state == HL_DRMEMTRACE_NEW)
        return HL_OK;
    return hl_import_job_end_thread(thread->job, thread->number, thread->insns, err);
}

static hl_status refuse(const uint8_t *start, size_t size, hl_error *err)
{
    const char *reason = hl_refusal_by_signature(start, size);
    reason = reason ? reason : hl_refusal_by_contents(start, size);
    return hl_fail(err, "%s", reason ? reason : "it does not open with the header of a drmemtrace");
}

hl_status hl_drmemtrace_thread_advance(reading *thread, hl_error *err)
{
    const size_t longest = 12;
    for (uint64_t time = thread->time; thread->time == time;) {
        const uint8_t *bytes;
        size_t available;
        HL_TRY(hl_input_peek(thread->input, longest, &bytes, &available, err));
        if (!thread->record_size)
            thread->record_size = hl_drmemtrace_record_size(bytes, available);
        size_t size = thread->record_size;
        if (!size)
            return refuse(bytes, available, err);
        if (!available)
            return finish(thread, err);
        if (available < size)
            return hl_fail(err, "cut short within a record");
        HL_TRY(take_record(thread, record_at(bytes, size), err));
        hl_input_skip(thread->input, size);
    }
    return HL_OK;
}
