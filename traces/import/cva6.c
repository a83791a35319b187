/*
 * CVA6's own logs. Under Verilator core/cva6.sv writes trace_hart_0.dasm, and spike-dasm may have
 * spelt out its instructions since. Old versions have no privilege level.
 *
 *     265 0x10000 M (0x00100413) DASM(00100413)
 *     Exception Cause:    11, DASM(00000000) PC=0000000080000010
 *
 * Under other simulators, instr_tracer.sv writes trace_hart_0.log. The digit marks a misprediction.
 *
 *     2755000ns  266 M 0000000000010000 0 00100413 li  s0, 1
 *     Exception @   2805000, PC: 0000000080000010, Cause: Environment Call Machine Mode
 *
 * An instruction that traps has no line of its own. The test bench's RVFI log is in Spike's format.
 */
#include <inttypes.h>

#include "traces/import/importer.h"
#include "traces/import/insn_log.h"
#include "traces/import/scan.h"

typedef struct reading {
    hl_insn_log insns;
    hl_hart hart;
} reading;

static bool scan_level(const char **at)
{
    const char *level = hl_scan_blanks(*at);
    if (!*level || !strchr("MSUD", *level))
        return false;
    *at = level + 1;
    return true;
}

static bool parse_dasm(const char *at, uint64_t *pc, uint64_t *bits)
{
    if (!hl_scan_text(&at, "0x") || !hl_scan_hex_digits(&at, pc))
        return false;
    scan_level(&at);
    return hl_scan_text(&at, "(0x") && hl_scan_hex_digits(&at, bits) == 8 && hl_scan_text(&at, ")");
}

static bool parse_timed(const char *at, uint64_t *pc, uint64_t *bits)
{
    uint64_t unused;
    return hl_scan_text(&at, "ns") && hl_scan_number(&at, 10, &unused) && scan_level(&at) &&
           hl_scan_hex_digits(&at, pc) && hl_scan_word(&at) && hl_scan_hex_digits(&at, bits) == 8;
}

static bool parse_insn(const char *at, uint64_t *pc, uint64_t *bits)
{
    uint64_t time;
    return hl_scan_number(&at, 10, &time) &&
           (parse_dasm(at, pc, bits) || parse_timed(at, pc, bits));
}

static bool is_cva6_line(char *line) /* NOLINT(readability-non-const-parameter) */
{
    uint64_t pc, bits;
    return parse_insn(line, &pc, &bits);
}

static hl_status take_trap(reading *log, const char *line, hl_error *err)
{
    const char *at = strstr(line, " PC");
    uint64_t pc;
    if (!at || !(hl_scan_text(&at, "PC=") || hl_scan_text(&at, "PC:")) ||
        !hl_scan_hex_digits(&at, &pc))
        return hl_fail(err, "expected the exception's PC");
    return hl_insn_log_trap(&log->insns, &log->hart, pc, false, err);
}

/* The bits come from the field for mtval, which a core without TvalEn leaves at 0. */
static hl_status take_insn(reading *log, uint64_t pc, uint64_t bits, hl_error *err)
{
    hl_insn linked;
    if (bits)
        return hl_insn_log_execute(&log->insns, &log->hart, pc, (uint32_t)bits, err);
    if (!log->insns.has_elf)
        return hl_fail(err,
                       "the log has no bits for the instruction at 0x%" PRIx64
                       "; name the program with --elf",
                       pc);
    pc = hl_riscv_address(log->insns.isa, pc);
    if (!hl_elf_code_fetch(&log->insns.job->code, pc, &linked))
        return hl_hart_leave(&log->hart, pc, err);
    return hl_hart_execute(&log->hart, &linked, err);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the type is hl_line_taker */
static hl_status take_line(void *context, char *line, hl_error *err)
{
    reading *log = context;
    const char *at = line;
    uint64_t pc, bits;
    if (parse_insn(line, &pc, &bits))
        return take_insn(log, pc, bits, err);
    if (!*hl_scan_blanks(line) || hl_scan_text(&at, "tval:") ||
        hl_import_job_line_is_cut(log->insns.job))
        return HL_OK;
    if (hl_scan_text(&at, "Exception"))
        return take_trap(log, at, err);
    return hl_fail(err, "expected a cycle, an address and an instruction, "
                        "as in '265 0x10000 M (0x00100413)'");
}

static hl_status read_log(reading *log, hl_import_job *job, hl_error *err)
{
    HL_TRY(hl_insn_log_start(&log->insns, job, 64, err));
    HL_TRY(hl_import_job_read_lines(job, take_line, log, err));
    return hl_hart_finish(&log->hart, err);
}

static hl_status convert_cva6(hl_import_job *job, hl_error *err)
{
    reading log = {.hart = hl_hart_new(job, 0)};
    hl_status status = read_log(&log, job, err);
    hl_hart_free(&log.hart);
    return status;
}

const hl_importer hl_cva6_importer = {
    .name = "cva6",
    .recognises_line = is_cva6_line,
    .convert = convert_cva6,
};
