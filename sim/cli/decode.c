/* hotloop decode: turns the table that the block's driver printed into source-level paths. */
#include <stdlib.h>
#include <string.h>

#include "sim/cli/commands.h"
#include "sim/cli/decode/screen.h"
#include "sim/cli/support/binaries.h"
#include "sim/cli/support/dump.h"
#include "sim/cli/support/table.h"
#include "sim/cli/support/terminal.h"
#include "sim/cli/support/trace.h"
#include "sim/hardware/range_filter.h"
#include "sim/paths/loop_profile.h"
#include "sim/report/short_names.h"
#include "sim/report/trace.h"

typedef struct request {
    cli_dump dump;
    const char *trace, *source_folder;
    uint64_t top, listed;
    cli_window window;
    cli_format format;
} request;

typedef struct findings {
    hl_decoded_dump opened;
    cli_trace trace;
    hl_alignment alignment;
    hl_range_filter range;
    hl_profile *profile;
    hl_loop_profile loops;
    hl_decoding_sources sources;
    json_t *document;
} findings;

static hl_status add_to_profile(void *context, const hl_batch *batch, hl_error *err)
{
    findings *found = context;
    hl_batch seen = *batch;
    HL_TRY(hl_loop_profile_add(&found->loops, batch, err));
    if (found->opened.dump.ranged)
        HL_TRY(hl_range_filter_apply(&found->range, &seen, err));
    return hl_profile_add(found->profile, &seen, err);
}

/* A window that the user gave is their word on what the block saw, even if the counts differ. */
static hl_status open_watched_part(const request *asked, findings *found, hl_error *err)
{
    cli_trace *trace = &found->trace;
    hl_alignment *alignment = &found->alignment;
    HL_TRY(cli_trace_open(trace, asked->trace, &asked->window, err));
    HL_TRY(hl_align(alignment, &found->opened.dump, trace->path, &trace->window, err));
    if (*alignment->misfit.message && !cli_window_has_bounds(&asked->window))
        return hl_fail(err,
                       "%s; if it is of the same run, say which part to score with a window, such "
                       "as --start-at and --stop-at",
                       alignment->misfit.message);
    return cli_trace_narrow(trace, &alignment->window, err);
}

static hl_status read_trace(const request *asked, findings *found, hl_error *err)
{
    const hl_table_dump *dump = &found->opened.dump;
    cli_trace *trace = &found->trace;
    found->range = (hl_range_filter){.first = dump->first, .last = dump->last};
    HL_TRY(open_watched_part(asked, found, err));
    HL_TRY(hl_profile_create_under(&found->profile, hl_config_path_rule(&dump->config), err));
    HL_TRY(hl_loop_profile_start(&found->loops, trace->symbols, HL_LOOP_ITERATIONS, err));
    HL_TRY(cli_trace_read(trace, add_to_profile, found, err));
    HL_TRY(hl_loop_profile_end_pass(&found->loops, trace->reader, &trace->window, err));
    return hl_loop_profile_read(&found->loops, trace->reader, &trace->window, NULL, NULL, err);
}

static void warn(const findings *found)
{
    if (*found->alignment.misfit.message)
        cli_say("warning: the scores may be far too low: in this window, %s",
                found->alignment.misfit.message);
    cli_dump_warn(&found->opened, NULL);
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
        cli_decoding_print(&found->opened.decoding, &found->alignment, found->document);
    }
}

static hl_status decode(const char *path, const request *asked, findings *found, hl_error *err)
{
    hl_dump_options options = cli_dump_options(&asked->dump);
    HL_TRY(hl_decoded_dump_read(&found->opened, path, &options, err));
    if (asked->trace)
        HL_TRY(read_trace(asked, found, err));

    hl_decoding *decoding = &found->opened.decoding;
    decoding->profile = found->profile;
    decoding->trace_symbols = found->trace.symbols;
    decoding->true_loops = found->loops.loops;
    HL_TRY(hl_decoded_dump_decode(&found->opened, &options, err));

    found->sources = (hl_decoding_sources){
        .of_code = {.symbols = decoding->code_symbols, .folder = asked->source_folder},
        .of_trace = {.symbols = found->trace.symbols, .folder = asked->source_folder},
    };
    found->document = hl_json_trace(found->trace.path, found->trace.reader);
    HL_TRY(hl_json_add_decoding(found->document, decoding, asked->top,
                                asked->format == CLI_CSV ? 0 : asked->listed, &found->sources,
                                err));
    json_object_set_new(found->document, "alignment",
                        asked->trace ? hl_json_alignment(&found->alignment) : json_null());
    print(asked, found);
    warn(found);
    return HL_OK;
}

static hl_status release(findings *found, hl_status status)
{
    json_decref(found->document);
    hl_sources_free(&found->sources.of_code);
    hl_sources_free(&found->sources.of_trace);
    hl_decoded_dump_free(&found->opened);
    hl_profile_free(found->profile);
    hl_loop_profile_free(&found->loops);
    hl_range_filter_free(&found->range);
    return found->trace.path ? cli_trace_close(&found->trace, status) : status;
}

static hl_status parse(cli_call *call, request *asked, hl_error *err)
{
    const cli_option options[] = {
        CLI_DUMP_OPTIONS(&asked->dump),
        {"trace", "TRACE", "score the dump against this trace of the same run", cli_take_text,
         &asked->trace, 0},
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
    free(asked.dump.programs.items);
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
