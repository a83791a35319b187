/* hotloop decode: turns the table that the block's driver printed into source-level paths. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "sim/cli/commands.h"
#include "sim/cli/decode/screen.h"
#include "sim/cli/support/binaries.h"
#include "sim/cli/support/table.h"
#include "sim/cli/support/terminal.h"
#include "sim/cli/support/trace.h"
#include "sim/hardware/range_filter.h"
#include "sim/paths/loop_profile.h"
#include "sim/report/short_names.h"
#include "sim/report/trace.h"

typedef struct request {
    cli_list programs;
    const char *trace, *records, *source_folder;
    uint64_t number, top, listed;
    cli_window window;
    cli_format format;
} request;

typedef struct findings {
    hl_table_dump dump;
    hl_elf_code code;
    cli_trace trace;
    hl_load_map trace_loads;
    hl_range_filter range;
    hl_profile *profile;
    hl_loop_profile loops;
    hl_decoding decoding;
    hl_decoding_sources sources;
    json_t *document;
} findings;

static hl_status add_to_profile(void *context, const hl_batch *batch, hl_error *err)
{
    findings *found = context;
    hl_batch seen = *batch;
    HL_TRY(hl_loop_profile_add(&found->loops, batch, err));
    if (found->dump.ranged)
        HL_TRY(hl_range_filter_apply(&found->range, &seen, err));
    return hl_profile_add(found->profile, &seen, err);
}

static hl_status read_trace(const request *asked, findings *found, hl_error *err)
{
    const hl_table_dump *dump = &found->dump;
    if (dump->ranged && dump->first > dump->last)
        return hl_fail(err, "the block watched a range that the dump does not give, so it cannot "
                            "be scored; set it and dump through one hl_block");
    found->range = (hl_range_filter){.first = dump->first, .last = dump->last};
    HL_TRY(cli_trace_open(&found->trace, asked->trace, &asked->window, err));
    HL_TRY(hl_profile_create_under(&found->profile, hl_config_path_rule(&dump->config), err));
    cli_trace *trace = &found->trace;
    HL_TRY(hl_loop_profile_start(&found->loops, trace->symbols, HL_LOOP_ITERATIONS, err));
    HL_TRY(cli_trace_read(trace, add_to_profile, found, err));
    HL_TRY(hl_loop_profile_end_pass(&found->loops, trace->reader, &trace->window, err));
    return hl_loop_profile_read(&found->loops, trace->reader, &trace->window, NULL, NULL, err);
}

/* The dump says where position-independent files lay, or else the trace may. */
static hl_status load_code(const request *asked, findings *found, hl_error *err)
{
    const hl_load_map *loads = &found->dump.loads;
    if (!loads->count && asked->trace) {
        loads = &found->trace_loads;
        HL_TRY(hl_load_map_add_modules(&found->trace_loads,
                                       hl_symbols_modules(found->trace.symbols), err));
    }
    for (size_t i = 0; i < asked->programs.count && asked->programs.items[i]; i++)
        HL_TRY(hl_load_map_place(loads, &found->code, asked->programs.items[i], err));
    return hl_load_map_check(&found->dump.loads, &found->code, err);
}

/* Code that is not the firmware's would give names that look right and are not. */
static hl_status check_fit(const hl_decoding *decoding, hl_error *err)
{
    const size_t *results = decoding->results;
    size_t misfits = results[HL_WALK_MISFIT], used = decoding->score.credit_count;
    if (!decoding->code->segments.count || !used)
        return HL_OK;
    if (results[HL_WALK_OUTSIDE] == used)
        return hl_fail(err,
                       "no entry's head lies in the code; does --elf name the build that ran?");
    if (misfits > decoding->confirmed + results[HL_WALK_AMBIGUOUS])
        return hl_fail(err,
                       "most entries do not fit the code; does --elf name the build that ran?");
    if (misfits)
        cli_say("warning: the code does not fit %zu of %s; does --elf name the build that ran?",
                misfits, hl_counted(used, "entry").text);
    else if (results[HL_WALK_PATH] && !decoding->confirmed)
        cli_say(
            "warning: no loop of the code starts at any head; does --elf name the build that ran?");
    return HL_OK;
}

static void warn_of_records(const hl_table_dump *dump)
{
    if (dump->lost)
        cli_say("warning: the sum lacks %s that found the FIFO full; read it more often",
                hl_counted(dump->lost, "record").text);
    if (dump->records < dump->taken)
        cli_say("warning: the sum lacks %s of the %s that left the block; %s",
                hl_grouped(dump->taken - dump->records).text,
                hl_counted(dump->taken, "record").text,
                dump->records ? "was some of the output lost or damaged?"
                              : "if DMA stored them, name that file with --records");
    if (dump->waiting)
        cli_say("warning: the sum lacks the records that were still waiting for DMA");
}

static void warn(const findings *found)
{
    const hl_decoding *decoding = &found->decoding;
    if (*found->dump.skipped.message)
        cli_say("warning: a later dump is not whole: %s", found->dump.skipped.message);
    warn_of_records(&found->dump);
    if (found->dump.config.key_bits && !found->profile)
        cli_say("warning: with key_bits the block keeps only hashes; --trace can name them");
    else if (!found->code.segments.count && !found->profile && decoding->total)
        cli_say("warning: no names without --elf or --trace");
    if (found->profile && decoding->total && decoding->score.values.overlap == 0)
        cli_say("warning: no entry is a path of the trace; is it of the same program?");
    const char *warning;
    for (size_t i = 0; (warning = hl_symbols_warning(decoding->code_symbols, i)); i++)
        cli_say("warning: no names or lines for %s", warning);
    cli_warn_of_sources(&found->sources.of_code);
    cli_warn_of_sources(&found->sources.of_trace);
}

static void print(const request *asked, const findings *found)
{
    json_t *rows = json_object_get(found->document, "paths");
    if (asked->format != CLI_TEXT) {
        cli_print_result(asked->format, found->document, rows, &hl_decoded_fields);
    } else {
        if (found->profile)
            cli_trace_print_flaw(&found->trace);
        hl_json_shorten_names(found->document);
        cli_decoding_print(&found->decoding, found->document);
    }
}

static hl_status decode(const char *path, const request *asked, findings *found, hl_error *err)
{
    HL_TRY(hl_table_dump_read(&found->dump, path, asked->number, err));
    if (asked->records)
        HL_TRY(hl_table_dump_add_records(&found->dump, asked->records, err));
    if (asked->trace)
        HL_TRY(read_trace(asked, found, err));
    HL_TRY(load_code(asked, found, err));

    hl_decoding *decoding = &found->decoding;
    *decoding = (hl_decoding){.dump = &found->dump,
                              .code = &found->code,
                              .profile = found->profile,
                              .trace_symbols = found->trace.symbols,
                              .true_loops = found->loops.loops};
    HL_TRY(hl_decoding_run(decoding, err));
    HL_TRY(check_fit(decoding, err));

    found->sources = (hl_decoding_sources){
        .of_code = {.symbols = decoding->code_symbols, .folder = asked->source_folder},
        .of_trace = {.symbols = found->trace.symbols, .folder = asked->source_folder},
    };
    found->document = hl_json_trace(found->trace.path, found->trace.reader);
    HL_TRY(hl_json_add_decoding(found->document, decoding, asked->top,
                                asked->format == CLI_CSV ? 0 : asked->listed, &found->sources,
                                err));
    print(asked, found);
    warn(found);
    return HL_OK;
}

static hl_status release(findings *found, hl_status status)
{
    json_decref(found->document);
    hl_sources_free(&found->sources.of_code);
    hl_sources_free(&found->sources.of_trace);
    hl_decoding_free(&found->decoding);
    hl_profile_free(found->profile);
    hl_loop_profile_free(&found->loops);
    hl_range_filter_free(&found->range);
    free(found->trace_loads.items);
    hl_elf_code_free(&found->code);
    hl_table_dump_free(&found->dump);
    return found->trace.path ? cli_trace_close(&found->trace, status) : status;
}

static hl_status parse(cli_call *call, request *asked, hl_error *err)
{
    const cli_option options[] = {
        {"elf", "FILE", "a file that ran, or FILE@ADDRESS with its load address; repeatable",
         cli_take_list, &asked->programs, 0},
        {"trace", "TRACE", "score the dump against this trace of the same run", cli_take_text,
         &asked->trace, 0},
        {"records", "FILE", "add the drained records that DMA stored, as raw words", cli_take_text,
         &asked->records, 0},
        {"dump", "N", "take the log's Nth dump; the last whole one unless given", cli_take_positive,
         &asked->number, 0},
        {"top", "N", "show N entries and loops; 20 unless given, 0 for all", cli_take_count,
         &asked->top, 0},
        {"list", "N", "list the source of N paths; 3 unless given", cli_take_count, &asked->listed,
         0},
        CLI_SOURCE_OPTION(&asked->source_folder),
        CLI_WINDOW_OPTIONS(&asked->window),
        CLI_FORMAT_OPTIONS(&asked->format),
        {0},
    };
    HL_TRY(cli_parse(call, options, err));
    if (!asked->trace && asked->window.binaries)
        return hl_misuse(err, "--binary names the code of --trace; name the firmware with --elf");
    if (!asked->trace && memcmp(&asked->window, &(cli_window){0}, sizeof asked->window) != 0)
        return hl_misuse(err, "a window is a part of a trace; name that with --trace");
    return cli_check_source_folder(asked->source_folder, err);
}

static hl_status run(cli_call *call, hl_error *err)
{
    request asked = {.top = 20, .listed = 3};
    findings found = {0};
    hl_status status = parse(call, &asked, err);
    if (status == HL_OK)
        status = decode(call->operands[0], &asked, &found, err);
    status = release(&found, status);
    free(asked.programs.items);
    return status;
}

const cli_command cli_decode_command = {
    .name = "decode",
    .summary = "turn a table read off the hardware into source-level paths",
    .operands = "DUMP",
    .about = "DUMP holds what the driver's hl_block_dump printed; a console's whole log will do,\n"
             "and - is standard input. Each path is followed through the code of --elf.",
    .example = "hotloop decode console.log --elf firmware.elf\n"
               "  hotloop decode console.log --elf firmware.elf --trace qemu.hlt",
    .operand_count = 1,
    .run = run,
};
