/*
 * QEMU's log of a RISC-V run, from -d exec,nochain,int. It names each block as it is entered, but
 * not where it ends: that follows from the code, and from the line after it.
 *
 *     Trace 0: 0x7f02c0e00100 [00000000/80000026/00109003/ff000200] main
 *     riscv_cpu_do_interrupt: hart:0, async:0, cause:00000005, epc:0x80000028, ...
 *     Stopped execution of TB chain before 0x7f02c0e00100 [80000026] main
 *     cpu_io_recompile: rewound execution of TB to 80000028
 */
#include <stdlib.h>

#include "traces/import/hart.h"
#include "traces/import/importer.h"
#include "traces/import/qemu_vdso.h"
#include "traces/import/scan.h"

enum {
    MAX_BLOCK = 512, /* instructions; the flags' low bits may give a lower limit */
    PAGE = 4096,
};

typedef struct block {
    uint64_t pc;
    size_t limit; /* 0 if there is no block */
} block;

typedef struct processor {
    hl_hart hart;
    block entered; /* and not yet passed on to the hart */
} processor;

typedef struct reading {
    hl_import_job *job;
    HL_ARRAY(processor) processors;
    size_t latest; /* the processor that last entered a block */
    hl_qemu_vdso vdso;
    hl_insn insns[MAX_BLOCK];
} reading;

/* What the line after a block says about an address. */
typedef enum block_end {
    WENT_ON_AT, /* the block ran to its end, and this came next */
    STOPPED_AT, /* the instruction there did not complete */
    LOG_ENDED,
} block_end;

/* The host's address, then [segment base/pc/the processor's flags/the block's flags]. */
static bool parse_entry(const char *at, uint64_t *id, block *entered)
{
    uint64_t unused;
    uint64_t flags;
    if (!hl_scan_number(&at, 10, id) || !hl_scan_text(&at, ":") || !hl_scan_word(&at) ||
        !hl_scan_text(&at, "[") || !hl_scan_number(&at, 16, &unused) || !hl_scan_text(&at, "/") ||
        !hl_scan_number(&at, 16, &entered->pc) || !hl_scan_text(&at, "/") ||
        !hl_scan_number(&at, 16, &unused) || !hl_scan_text(&at, "/") ||
        !hl_scan_number(&at, 16, &flags) || !hl_scan_text(&at, "]"))
        return false;
    entered->limit = flags % MAX_BLOCK ? flags % MAX_BLOCK : MAX_BLOCK;
    return true;
}

static bool is_qemu_line(char *line) /* NOLINT(readability-non-const-parameter) */
{
    const char *at = line;
    return hl_scan_text(&at, "Trace ") && hl_scan_digit(*at) < 10 && strchr(at, '[');
}

/* Besides transfers, QEMU ends a block after anything that may change how code is translated. */
static bool ends_block(const hl_insn *insn)
{
    uint32_t operation = insn->bits & 0x707f; /* funct3 and opcode */
    bool accesses_csr = (operation & 0x7f) == 0x73 && (operation & 0x3000);
    return insn->transfers || accesses_csr || operation == 0x100f /* fence.i */ ||
           operation == 0x7057 /* vsetvl */ || insn->bits == 0x10500073 /* wfi */;
}

static bool fetch(const reading *log, uint64_t pc, hl_insn *insn)
{
    const hl_elf_code *code = &log->job->code;
    return hl_elf_code_fetch(code, pc, insn) || hl_qemu_vdso_fetch(&log->vdso, code->isa, pc, insn);
}

/* Fills log->insns. Only a block's first instruction may reach into another page. */
static size_t fetch_block(reading *log, const processor *cpu)
{
    size_t count = 0;
    for (uint64_t pc = cpu->entered.pc; count < cpu->entered.limit;) {
        hl_insn *insn = &log->insns[count];
        if (!fetch(log, pc, insn) || (count && (insn->after - 1) / PAGE != cpu->entered.pc / PAGE))
            break;
        count++;
        if (ends_block(insn))
            break;
        pc = insn->after;
    }
    return count;
}

static bool may_jump_back_to(const hl_insn *insn, uint64_t pc)
{
    if (hl_insn_has_target(insn))
        return insn->target == pc;
    return insn->transfers && insn->kind == HL_IJUMP;
}

/*
 * QEMU also ends a block when its translation grows too big. If what comes next lies within the
 * block, that has happened, unless the block's last instruction jumps there: a loop's first turn.
 */
static size_t count_executed(const hl_insn *insns, size_t count, block_end how, uint64_t pc)
{
    if (how == LOG_ENDED || (how == WENT_ON_AT && may_jump_back_to(&insns[count - 1], pc)))
        return count;
    for (size_t i = how == WENT_ON_AT; i < count; i++)
        if (insns[i].pc == pc)
            return i;
    return count;
}

static hl_status run_block(reading *log, processor *cpu, block_end how, uint64_t pc, hl_error *err)
{
    if (!cpu->entered.limit)
        return HL_OK;
    size_t count = fetch_block(log, cpu);
    if (!count) {
        hl_qemu_vdso_locate(&log->vdso, &cpu->hart, cpu->entered.pc);
        count = fetch_block(log, cpu);
    }
    cpu->entered.limit = 0;
    if (!count)
        return hl_hart_leave(&cpu->hart, cpu->entered.pc, err);
    count = count_executed(log->insns, count, how, pc);
    for (size_t i = 0; i < count; i++)
        HL_TRY(hl_hart_execute(&cpu->hart, &log->insns[i], err));
    return HL_OK;
}

static hl_status find_processor(reading *log, uint64_t id, processor **found, hl_error *err)
{
    HL_TRY(hl_hart_check_id(id, err));
    while (log->processors.count <= id) {
        processor added = {.hart = hl_hart_new(log->job, log->processors.count)};
        if (!hl_array_push(&log->processors, added))
            return hl_fail_memory(err);
    }
    *found = &log->processors.items[id];
    return HL_OK;
}

static hl_status take_entry(reading *log, const char *at, hl_error *err)
{
    uint64_t id;
    block entered;
    processor *cpu;
    if (!parse_entry(at, &id, &entered))
        return hl_fail(err, "expected 'Trace CPU: HOST [BASE/PC/FLAGS/FLAGS]'");
    entered.pc = hl_riscv_address(log->job->code.isa, entered.pc);
    HL_TRY(find_processor(log, id, &cpu, err));
    HL_TRY(run_block(log, cpu, WENT_ON_AT, entered.pc, err));
    cpu->entered = entered;
    log->latest = id;
    return HL_OK;
}

static bool scan_after(const char *line, const char *label, unsigned base, uint64_t *value)
{
    const char *at = strstr(line, label);
    return at && hl_scan_text(&at, label) && hl_scan_number(&at, base, value);
}

static hl_status take_trap(reading *log, const char *at, hl_error *err)
{
    uint64_t id;
    uint64_t is_interrupt;
    uint64_t pc;
    processor *cpu;
    if (!scan_after(at, "hart:", 10, &id) || !scan_after(at, "async:", 10, &is_interrupt) ||
        !scan_after(at, "epc:", 16, &pc))
        return hl_fail(err, "expected a trap's 'hart:', 'async:' and 'epc:'");
    pc = hl_riscv_address(log->job->code.isa, pc);
    HL_TRY(find_processor(log, id, &cpu, err));
    HL_TRY(run_block(log, cpu, is_interrupt ? WENT_ON_AT : STOPPED_AT, pc, err));
    return hl_hart_trap(&cpu->hart, pc, false, err);
}

/* The line does not say which processor stopped: it is the latest to have entered that block. */
static hl_status take_stop(reading *log, const char *at, const char *label, hl_error *err)
{
    uint64_t pc;
    processor *cpu;
    if (!scan_after(at, label, 16, &pc))
        return hl_fail(err, "expected the address at which the block stopped");
    pc = hl_riscv_address(log->job->code.isa, pc);
    HL_TRY(find_processor(log, log->latest, &cpu, err));
    for (size_t i = 0; cpu->entered.pc != pc && i < log->processors.count; i++)
        if (log->processors.items[i].entered.limit && log->processors.items[i].entered.pc == pc)
            cpu = &log->processors.items[i];
    HL_TRY(run_block(log, cpu, STOPPED_AT, pc, err));
    return hl_hart_reach(&cpu->hart, pc, err);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the type is hl_line_taker */
static hl_status take_line(void *context, char *line, hl_error *err)
{
    reading *log = context;
    const char *at = line;
    if (hl_import_job_line_is_cut(log->job))
        return HL_OK;
    if (hl_scan_text(&at, "Trace "))
        return take_entry(log, at, err);
    if (hl_scan_text(&at, "riscv_cpu_do_interrupt:"))
        return take_trap(log, at, err);
    if (hl_scan_text(&at, "Stopped execution of TB chain"))
        return take_stop(log, at, "[", err);
    if (hl_scan_text(&at, "cpu_io_recompile: rewound"))
        return take_stop(log, at, "TB to", err);
    if (hl_scan_text(&at, "Linking TBs"))
        return hl_fail(err, "QEMU linked blocks, and logs none that it reaches that way; "
                            "run it with -d exec,nochain,int");
    return HL_OK;
}

static hl_status read_log(reading *log, hl_error *err)
{
    HL_TRY(hl_import_job_read_lines(log->job, take_line, log, err));
    for (size_t i = 0; i < log->processors.count; i++) {
        HL_TRY(run_block(log, &log->processors.items[i], LOG_ENDED, 0, err));
        HL_TRY(hl_hart_finish(&log->processors.items[i].hart, err));
    }
    return HL_OK;
}

static hl_status convert_qemu(hl_import_job *job, hl_error *err)
{
    reading log = {.job = job};
    hl_status status = read_log(&log, err);
    for (size_t i = 0; i < log.processors.count; i++)
        hl_hart_free(&log.processors.items[i].hart);
    free(log.processors.items);
    return status;
}

const hl_importer hl_qemu_importer = {
    .name = "qemu",
    .needs_elf = true,
    .recognises_line = is_qemu_line,
    .convert = convert_qemu,
};
