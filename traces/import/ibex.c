/*
 * trace_core_00000000.log, from Ibex's rtl/ibex_tracer.sv: time, cycle, address, bits and text.
 * Recent versions mark an instruction that traps, and the first of an interrupt's handler.
 *
 *     130  61  00000150      4481  c.li    x9,0     x9=0x00000000
 *     132  62  00000152  00000073  -->ecall
 *     190  91  0000002c  0040006f  ==>jal  x0,30    x0=0x00000000
 *
 * An instruction of Zcmp has a line for each of its steps, which ends in "expand_insn: (0xbe42
 * ...".
 */
#include "traces/import/importer.h"
#include "traces/import/insn_log.h"
#include "traces/import/scan.h"

enum {
    RET = 0x00008067
};

typedef struct reading {
    hl_insn_log insns;
    hl_hart hart;
    bool is_within_steps;
} reading;

typedef struct logged_insn {
    uint64_t pc, bits;
    const char *text;
} logged_insn;

/* Some simulators give the time a fraction and a unit. */
static bool skip_time(const char **at)
{
    if (hl_scan_digit(*hl_scan_blanks(*at)) >= 10 || !hl_scan_word(at))
        return false;
    return hl_scan_digit(*hl_scan_blanks(*at)) < 10 || hl_scan_word(at);
}

static bool parse_insn(const char *at, logged_insn *insn)
{
    uint64_t cycle;
    if (!skip_time(&at) || !hl_scan_number(&at, 10, &cycle) ||
        hl_scan_hex_digits(&at, &insn->pc) != 8)
        return false;
    size_t digits = hl_scan_hex_digits(&at, &insn->bits);
    insn->text = hl_scan_blanks(at);
    return (digits == 4 || digits == 8) && insn->text != at;
}

static bool is_header(const char *at)
{
    return hl_scan_text(&at, "Time") && hl_scan_text(&at, "Cycle") && hl_scan_text(&at, "PC");
}

static bool is_ibex_line(char *line) /* NOLINT(readability-non-const-parameter) */
{
    return is_header(line) || parse_insn(line, &(logged_insn){0});
}

/* Gives the line the bits of the whole instruction. False for any step but its first. */
static bool merge_steps(reading *log, logged_insn *insn)
{
    const char *at = strstr(insn->text, "expand_insn:");
    bool continues = log->is_within_steps && log->hart.last.pc == insn->pc;
    log->is_within_steps = at && insn->bits != RET;
    if (at && hl_scan_text(&at, "expand_insn:") && hl_scan_text(&at, "("))
        hl_scan_number(&at, 16, &insn->bits);
    return !at || !continues;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the type is hl_line_taker */
static hl_status take_line(void *context, char *line, hl_error *err)
{
    reading *log = context;
    logged_insn insn;
    if (!*hl_scan_blanks(line) || is_header(line))
        return HL_OK;
    if (!parse_insn(line, &insn))
        return hl_import_job_line_is_cut(log->insns.job)
                   ? HL_OK
                   : hl_fail(err, "expected a time, a cycle, an address and an instruction, "
                                  "as in '130 61 00000150 4481 c.li'");
    bool traps = hl_scan_text(&insn.text, "-->");
    if (hl_scan_text(&insn.text, "==>"))
        hl_hart_expect_handler(&log->hart, insn.pc);
    if (hl_scan_text(&insn.text, "c.") && hl_riscv_size((uint32_t)insn.bits) == 4)
        return hl_fail(err, "it gives compressed instructions in their long form, as CV32E40P's "
                            "tracer does; import its PC column as addresses, with --elf");
    bool is_new = merge_steps(log, &insn);
    log->is_within_steps &= !traps;
    /* A first step that traps is not `last`; a later one takes back the whole instruction. */
    if (traps)
        return hl_insn_log_trap(&log->insns, &log->hart, insn.pc, !is_new, err);
    return is_new ? hl_insn_log_execute(&log->insns, &log->hart, insn.pc, (uint32_t)insn.bits, err)
                  : HL_OK;
}

static hl_status read_log(reading *log, hl_import_job *job, hl_error *err)
{
    HL_TRY(hl_insn_log_start(&log->insns, job, 32, err));
    job->architecture = "riscv32";
    HL_TRY(hl_import_job_read_lines(job, take_line, log, err));
    return hl_hart_finish(&log->hart, err);
}

static hl_status convert_ibex(hl_import_job *job, hl_error *err)
{
    reading log = {.hart = hl_hart_new(job, 0)};
    hl_status status = read_log(&log, job, err);
    hl_hart_free(&log.hart);
    return status;
}

const hl_importer hl_ibex_importer = {
    .name = "ibex",
    .recognises_line = is_ibex_line,
    .convert = convert_ibex,
};
