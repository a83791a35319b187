/*
 * The logs of Spike, the RISC-V reference simulator. With -l it prints each instruction before
 * executing it, and announces traps; with --log-commits it prints each one that has retired, after
 * the privilege level. A log may have both, and the program's own output among them.
 *
 *     core   0: 0x80000022 (0x00000073) ecall
 *     core   0: exception trap_machine_ecall, epc 0x80000022
 *     core   0: Executed 12 times
 *     core   0: 3 0x80000026 (0x0985) x19 0x00000001
 *
 * CVA6's test bench writes its RVFI port in this format, but for its own lines about traps.
 *
 *     core   INTERRUPT 0: 0x0000000080000040 (0x34202f73) DASM(34202f73)
 *     ILLEGAL_INSTR exception @ 0x0000000080000022 (0x0000)
 */
#include <stdlib.h>

#include "traces/import/importer.h"
#include "traces/import/insn_log.h"
#include "traces/import/scan.h"

typedef struct core {
    hl_hart hart;
    bool logs_commits;
    bool awaits_commit; /* -l has shown the last instruction, and --log-commits has not */

    /* A trap waits here, since the count for the instruction before it is printed later. */
    bool has_trap, trap_is_exception;
    uint64_t trap_pc;
} core;

typedef struct reading {
    hl_import_job *job;
    hl_insn_log insns;         /* of width 0 until an address shows it */
    bool has_coreless_commits; /* as CVA6 and old versions of Spike write them */
    HL_ARRAY(core) cores;
} reading;

typedef struct logged_insn {
    bool is_commit;
    uint64_t pc, bits;
    unsigned xlen;    /* as wide as the address is printed */
    const char *rest; /* of the line */
} logged_insn;

static bool scan_core(const char **at, uint64_t *id)
{
    return hl_scan_text(at, "core") && hl_scan_number(at, 10, id) && hl_scan_text(at, ":");
}

static bool parse_insn(const char *at, logged_insn *insn)
{
    at = hl_scan_blanks(at);
    insn->is_commit = at[0] >= '0' && at[0] <= '3' && at[1] == ' ';
    const char *address = at = hl_scan_blanks(at + insn->is_commit);
    if (strncmp(address, "0x", 2) != 0 || !hl_scan_number(&at, 16, &insn->pc))
        return false;
    insn->xlen = at - address > 2 + 8 ? 64 : 32;
    insn->rest = at;
    return hl_scan_text(&insn->rest, "(") && hl_scan_number(&insn->rest, 16, &insn->bits) &&
           hl_scan_text(&insn->rest, ")");
}

/* Older versions leave the core out of their commit lines. */
static bool is_spike_line(char *line) /* NOLINT(readability-non-const-parameter) */
{
    const char *at = line;
    uint64_t id;
    logged_insn insn;
    return scan_core(&at, &id) ? parse_insn(at, &insn) : parse_insn(line, &insn) && insn.is_commit;
}

/*
 * What follows the line's "core N:", or NULL. The program may have left its own text before that,
 * and from hart 1000 on no space precedes N.
 */
static const char *skip_core(const char *line, uint64_t *id)
{
    for (const char *at = line; (at = strstr(at, "core"));)
        if (scan_core(&at, id))
            return at;
    return NULL;
}

static hl_status find_core(reading *log, uint64_t id, core **found, hl_error *err)
{
    HL_TRY(hl_hart_check_id(id, err));
    while (log->cores.count <= id) {
        core added = {.hart = hl_hart_new(log->job, log->cores.count)};
        if (!hl_array_push(&log->cores, added))
            return hl_fail_memory(err);
    }
    *found = &log->cores.items[id];
    return HL_OK;
}

static hl_status pass_trap_on(reading *log, core *cpu, hl_error *err)
{
    if (!cpu->has_trap)
        return HL_OK;
    cpu->has_trap = cpu->awaits_commit = false;
    return hl_insn_log_trap(&log->insns, &cpu->hart, cpu->trap_pc, cpu->trap_is_exception, err);
}

/* --log-commits announces no trap, but it shows where they will lead: "c773_mtvec 0x80000058". */
static void note_vector(const reading *log, core *cpu, const logged_insn *logged)
{
    const char *at = logged->is_commit ? strstr(logged->rest, "_mtvec") : NULL;
    uint64_t vector;
    if (at && hl_scan_word(&at) && hl_scan_number(&at, 16, &vector))
        hl_hart_expect_handler(&cpu->hart, hl_riscv_address(log->insns.isa, vector & ~(uint64_t)3));
}

static hl_status take_insn(reading *log, core *cpu, const logged_insn *logged, hl_error *err)
{
    if (!log->insns.isa.xlen) {
        log->insns.isa.xlen = logged->xlen;
        log->job->architecture = logged->xlen == 32 ? "riscv32" : "riscv64";
    }
    HL_TRY(pass_trap_on(log, cpu, err));
    uint64_t pc = hl_riscv_address(log->insns.isa, logged->pc);
    bool is_known = logged->is_commit && cpu->awaits_commit && cpu->hart.last.pc == pc;
    cpu->awaits_commit = !logged->is_commit;
    cpu->logs_commits |= logged->is_commit;
    if (is_known)
        return HL_OK;
    note_vector(log, cpu, logged);
    return hl_insn_log_execute(&log->insns, &cpu->hart, pc, (uint32_t)logged->bits, err);
}

static hl_status take_trap(reading *log, core *cpu, const char *at, hl_error *err)
{
    const char *address = strstr(at, ", epc ");
    uint64_t pc;
    if (!address || !hl_scan_text(&address, ", epc") || !hl_scan_number(&address, 16, &pc))
        return hl_fail(err, "expected 'exception NAME, epc ADDRESS'");
    HL_TRY(pass_trap_on(log, cpu, err));
    cpu->has_trap = true;
    cpu->trap_is_exception = !strstr(at, "interrupt");
    cpu->trap_pc = pc;
    return HL_OK;
}

/* -l prints an instruction that jumps to itself only once. */
static hl_status take_repeats(core *cpu, const char *at, hl_error *err)
{
    uint64_t times;
    if (!hl_scan_number(&at, 10, &times) || times > UINT32_MAX)
        return hl_fail(err, "expected 'Executed N times', with N below 2^32");
    hl_insn insn = cpu->hart.last;
    if (cpu->logs_commits || !insn.transfers || insn.kind == HL_TRAP)
        return HL_OK;
    for (; times > 1; times--)
        HL_TRY(hl_hart_execute(&cpu->hart, &insn, err));
    return HL_OK;
}

/* Older versions write "exception : ADDRESS". The instruction there has no line of its own. */
static hl_status take_cva6_trap(reading *log, const char *line, hl_error *err)
{
    const char *exception = strstr(line, "exception "), *interrupt = strstr(line, "INTERRUPT 0:");
    core *cpu;
    uint64_t pc;
    logged_insn insn;
    if (interrupt && hl_scan_text(&interrupt, "INTERRUPT 0:") && parse_insn(interrupt, &insn)) {
        HL_TRY(find_core(log, 0, &cpu, err));
        hl_hart_expect_handler(&cpu->hart, hl_riscv_address(log->insns.isa, insn.pc));
    } else if (log->has_coreless_commits && exception && hl_scan_word(&exception) &&
               (hl_scan_text(&exception, "@ 0x") || hl_scan_text(&exception, ": 0x")) &&
               hl_scan_hex_digits(&exception, &pc) == 16) {
        HL_TRY(find_core(log, 0, &cpu, err));
        return hl_insn_log_trap(&log->insns, &cpu->hart, pc, false, err);
    }
    return HL_OK;
}

static hl_status take_line(void *context, char *line, hl_error *err)
{
    reading *log = context;
    if (hl_import_job_line_is_cut(log->job))
        return HL_OK;
    uint64_t id = 0;
    const char *at = skip_core(line, &id);
    bool has_core = at != NULL;
    logged_insn insn;
    bool is_insn = parse_insn(has_core ? at : line, &insn);
    if (!has_core && !(is_insn && insn.is_commit))
        return take_cva6_trap(log, line, err);
    log->has_coreless_commits |= !has_core;

    core *cpu;
    HL_TRY(find_core(log, has_core ? id : 0, &cpu, err));
    if (is_insn)
        return take_insn(log, cpu, &insn, err);
    if (hl_scan_text(&at, "exception"))
        return take_trap(log, cpu, at, err);
    if (hl_scan_text(&at, "Executed"))
        return take_repeats(cpu, at, err);
    if (hl_scan_digit(*hl_scan_blanks(at)) < 10)
        return hl_fail(err, "expected an address and an instruction, as in '0x80000000 (0x4905)'");
    return HL_OK; /* a symbol, or a trap's value */
}

static hl_status read_log(reading *log, hl_error *err)
{
    HL_TRY(hl_insn_log_start(&log->insns, log->job, 0, err));
    HL_TRY(hl_import_job_read_lines(log->job, take_line, log, err));
    for (size_t i = 0; i < log->cores.count; i++) {
        HL_TRY(pass_trap_on(log, &log->cores.items[i], err));
        HL_TRY(hl_hart_finish(&log->cores.items[i].hart, err));
    }
    return HL_OK;
}

static hl_status convert_spike(hl_import_job *job, hl_error *err)
{
    reading log = {.job = job};
    hl_status status = read_log(&log, err);
    for (size_t i = 0; i < log.cores.count; i++)
        hl_hart_free(&log.cores.items[i].hart);
    free(log.cores.items);
    return status;
}

const hl_importer hl_spike_importer = {
    .name = "spike",
    .recognises_line = is_spike_line,
    .convert = convert_spike,
};
