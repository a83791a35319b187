/* hotloop import: converts another format into a trace file. */
#include <inttypes.h>
#include <stdlib.h>

#include "sim/cli/commands.h"
#include "sim/cli/support/terminal.h"
#include "traces/import/import.h"
#include "traces/import/scan.h"

static void show_progress(void *context, uint64_t branches, double fraction)
{
    (void)context;
    if (fraction > 0)
        cli_progress("importing: %.0f%%", 100 * fraction);
    else
        cli_progress("importing: %s", hl_counted(branches, "branch").text);
}

static void report(const char *output, const hl_import_result *result)
{
    cli_say("wrote %s: %s in %s, from %s", output,
            hl_counted(result->length.branches, "branch").text,
            hl_counted(result->length.insns, "instruction").text, result->format);
    if (result->header_branches)
        cli_say("warning: the input holds more than the %s that its header counts; all are kept",
                hl_counted(result->header_branches, "branch").text);
    if (result->header_insns)
        cli_say("warning: the input holds more than the %s that its header counts; all are kept",
                hl_counted(result->header_insns, "instruction").text);
    if (result->outside)
        cli_say("left out the code that no ELF file holds, first at 0x%" PRIx64 " (log lines: %s)",
                result->first_outside, hl_grouped(result->outside).text);
    if (result->inferred_traps)
        cli_say("took the jumps that no instruction explains for traps (%s of them)",
                hl_grouped(result->inferred_traps).text);
    if (result->custom_leaps)
        cli_say("warning: %s of those came straight after a custom instruction, such as 0x%08x at "
                "0x%" PRIx64 "; if that returns from a trap, add --trap-return 0x%08x",
                hl_grouped(result->custom_leaps).text, result->custom_bits, result->custom_pc,
                result->custom_bits);
    if (!hl_ending_is_complete(result->ending)) {
        char reason[128];
        hl_ending_describe(result->ending, reason, sizeof reason);
        cli_say("%s is marked incomplete: %s", output, reason);
    }
}

static hl_status take_encoding(void *uint32_target, const char *text, hl_error *err)
{
    const char *at = text;
    uint64_t bits;
    if (!hl_scan_number(&at, 16, &bits) || *at || !bits || bits > UINT32_MAX)
        return hl_misuse(err, "'%s' is not an instruction in hexadecimal, such as 0x0400000b",
                         text);
    *(uint32_t *)uint32_target = (uint32_t)bits;
    return HL_OK;
}

static hl_status import(cli_call *call, cli_list *elfs, hl_error *err)
{
    hl_import_request request = {.on_progress = show_progress};
    const cli_option options[] = {
        {"output", "TRACE", "the file to write", cli_take_text, &request.output, 'o'},
        {"format", "NAME", "one of those above; detected if not given", cli_take_text,
         &request.format, 0},
        {"elf", "FILE", "the program that ran; repeat it for several images", cli_take_list, elfs,
         0},
        {"trap-return", "BITS", "a custom RISC-V instruction that returns from a trap",
         take_encoding, &request.trap_return, 0},
        {0},
    };
    HL_TRY(cli_parse(call, options, err));
    if (!request.output)
        return hl_misuse(err, "name the trace to write: hotloop import FILE -o TRACE");
    request.input = call->operands[0];
    request.elfs = elfs->items;

    hl_import_result result;
    HL_TRY(hl_import(&request, &result, err));
    report(request.output, &result);
    return HL_OK;
}

static hl_status run(cli_call *call, hl_error *err)
{
    cli_list elfs = {0};
    hl_status status = import(call, &elfs, err);
    free(elfs.items);
    return status;
}

const cli_command cli_import_command = {
    .name = "import",
    .summary = "convert a trace from another format",
    .operands = "FILE -o TRACE",
    .about = "Reads FILE, or standard input if it is '-', plain or compressed. The formats:\n"
             "\n"
             "  text                  'thread pc kind next insns', as dump prints it, or as CSV\n"
             "  bt9, cbp2025          Championship Branch Prediction 2016 and 2025\n"
             "  champsim, cloudsuite  ChampSim's two kinds of record\n"
             "  drmemtrace            DynamoRIO's: one thread's file, or the trace's folder\n"
             "  ibex, cva6            the logs of these cores' own tracers\n"
             "  spike                 Spike's log, from -l or --log-commits\n"
             "  qemu                  QEMU's RISC-V log, from -d exec,nochain,int; needs --elf\n"
             "  addresses             each RISC-V instruction's address; needs --elf\n"
             "  pcseq                 'pc,kind+size', from RISC-V's N-Trace reference code",
    .example = "hotloop import qemu.log --elf firmware.elf -o firmware.hlt",
    .operand_count = 1,
    .run = run,
};
