/* hotloop show: lists or draws the code of a path, an iteration or a loop. */
#include <inttypes.h>
#include <stdlib.h>

#include "sim/cli/commands.h"
#include "sim/cli/show/screen.h"
#include "sim/cli/show/subject.h"
#include "sim/cli/support/binaries.h"
#include "sim/cli/support/dot.h"
#include "sim/cli/support/paths.h"
#include "sim/cli/support/run.h"
#include "sim/cli/support/table.h"
#include "sim/cli/support/terminal.h"
#include "sim/paths/loop_body.h"

enum {
    MAX_STEPS = 10000 /* that are listed */
};

typedef struct request {
    show_name name;
    bool dot, instructions;
    const char *source_folder;
    cli_window window;
    cli_format format;
} request;

typedef struct findings {
    const cli_run *whole;
    const hl_program *program;
    show_subject subject;
    hl_sources sources;
    hl_listed_steps steps;
    size_t all_steps; /* listed or not */
    hl_listing listing;
    hl_listing instructions; /* of a loop, if `listing` is without them */
    hl_iteration commonest;
    hl_unrolling unrolling;
} findings;

static hl_status gather_steps(findings *found, hl_error *err)
{
    const show_subject *subject = &found->subject;
    if (subject->path) {
        found->all_steps = subject->path->length;
        return hl_listed_steps_of_path(&found->steps, subject->profile, subject->path,
                                       hl_least(found->all_steps, MAX_STEPS), err);
    }
    if (!subject->is_iteration)
        HL_TRY(hl_loop_body(&found->steps, subject->loops.loops, subject->loop, err));
    for (size_t i = 0; i < subject->iteration.steps.count; i++)
        if (!hl_array_push(&found->steps, subject->iteration.steps.items[i]))
            return hl_fail_memory(err);
    found->all_steps = found->steps.count;
    found->steps.count = hl_least(found->all_steps, MAX_STEPS);
    return HL_OK;
}

static void disassemble(findings *found, bool was_asked)
{
    hl_error why;
    if (hl_listing_disassemble(&found->listing, found->steps.items, found->steps.count, &why) !=
        HL_OK)
        cli_say("note: no instructions are listed: %s; on Debian it is in the package llvm",
                why.message);
    else if (was_asked && !found->listing.instructions.count)
        cli_say("note: no instructions are listed: the trace names no file that has this code");
}

/* A listing of lines lacks nothing without the disassembler, so here its failure gets no note. */
static hl_status look_for_unrolling(findings *found, bool has_tried, hl_error *err)
{
    const hl_loop *loop = found->subject.loop;
    hl_listing *body = has_tried ? &found->listing : &found->instructions;
    if (!has_tried) {
        hl_error why;
        *body = (hl_listing){.sources = &found->sources, .time = loop->seen_at};
        if (hl_listing_disassemble(body, found->steps.items, found->steps.count, &why) == HL_OK)
            HL_TRY(hl_listing_add_steps(body, found->steps.items, found->steps.count, err));
    }
    if (loop->iterations.own.commonest->value)
        HL_TRY(hl_loops_iteration(found->subject.loops.loops, loop, *loop->iterations.own.commonest,
                                  &found->commonest, err));
    return hl_find_unrolling(&found->unrolling, body, &found->commonest, err);
}

static hl_status make_listing(const request *asked, findings *found, hl_error *err)
{
    const show_subject *subject = &found->subject;
    hl_listing *listing = &found->listing;
    uint64_t head = subject->path ? subject->path->head : subject->loop->head;
    *listing =
        (hl_listing){.sources = &found->sources,
                     .time = subject->path ? subject->path->seen_at : subject->loop->seen_at};
    HL_TRY(gather_steps(found, err));
    bool wants_instructions =
        asked->instructions || !hl_symbols_source(found->sources.symbols, head, listing->time).file;
    if (wants_instructions)
        disassemble(found, asked->instructions);
    HL_TRY(hl_listing_add_steps(listing, found->steps.items, found->steps.count, err));
    if (subject->path)
        return hl_listing_count_paths(listing, subject->profile, err);
    HL_TRY(hl_listing_count_branches(listing, hl_loops_branches(subject->loops.loops), err));
    return subject->is_iteration ? HL_OK : look_for_unrolling(found, wants_instructions, err);
}

static hl_status predict(void *mispredictions, const hl_batch *batch, hl_error *err)
{
    return hl_mispredictions_add(mispredictions, batch) ? HL_OK : hl_fail_memory(err);
}

static hl_status count_mispredictions(cli_trace *trace, hl_listing *listing, hl_error *err)
{
    hl_mispredictions counted = {0};
    hl_reader_rewind(trace->reader);
    hl_status status = cli_trace_read(trace, predict, &counted, err);
    if (status == HL_OK && hl_mispredictions_finish(&counted, NULL))
        hl_listing_count_mispredictions(listing, &counted);
    hl_mispredictions_free(&counted);
    return status;
}

static json_t *describe(const findings *found)
{
    const show_subject *subject = &found->subject;
    if (subject->path)
        return hl_json_listed_path(subject->profile, subject->path, &found->listing);
    if (subject->is_iteration)
        return hl_json_listed_iteration(&subject->loops, subject->loop, &subject->iteration,
                                        &found->listing);
    return hl_json_listed_loop(&subject->loops, subject->loop, &found->unrolling, &found->listing);
}

static hl_status list(cli_trace *trace, const request *asked, findings *found, hl_error *err)
{
    HL_TRY(make_listing(asked, found, err));
    HL_TRY(count_mispredictions(trace, &found->listing, err));
    json_t *document = cli_run_result(found->whole, describe(found));
    json_object_set_new(document, "program", hl_json_program(found->program->busiest));
    if (asked->format != CLI_TEXT) {
        cli_print_result(asked->format, document, json_object_get(document, "rows"),
                         &hl_listing_row_fields);
    } else {
        cli_trace_print_flaw(trace);
        show_print_screen(document, &found->listing);
    }
    json_decref(document);
    if (found->all_steps > MAX_STEPS)
        cli_say("warning: only the first %s of %s %s %s are listed", hl_grouped(MAX_STEPS).text,
                found->subject.path ? "the path's" : "its", hl_grouped(found->all_steps).text,
                found->subject.path ? "branches" : "blocks");
    return HL_OK;
}

static hl_status draw(cli_trace *trace, findings *found, hl_error *err)
{
    show_subject *subject = &found->subject;
    if (!subject->path)
        return cli_print_iteration_graph(subject->loops.loops, subject->loop,
                                         subject->is_iteration ? &subject->iteration : NULL,
                                         &found->sources, hl_reader_flaw(trace->reader), err);
    HL_TRY(show_subject_read_loops(subject, trace, HL_LOOP_NESTING, err));
    return cli_print_loop_graph(subject->profile, subject->loops.loops, subject->path,
                                &found->sources, hl_reader_flaw(trace->reader), err);
}

static hl_status report(cli_trace *trace, const request *asked, findings *found, hl_error *err)
{
    HL_TRY(show_subject_find(&found->subject, trace, &asked->name, err));
    const hl_processes *chosen = &found->whole->chosen;
    if (chosen->count > 1) {
        found->subject.loops.counts.total.insns = hl_processes_work(chosen); /* for its share */
        cli_say("counted in %s of %s, the busiest program that ran this; --process chooses another",
                hl_counted(found->program->processes.count, "process").text, found->program->name);
    }
    if (found->subject.is_iteration && !found->subject.iteration.steps.count)
        return hl_fail(err,
                       "the iteration only leaves its loop, or that has too many routes to tell "
                       "one; show the loop, 0x%" PRIx64,
                       found->subject.loop->head);
    found->sources = (hl_sources){.symbols = trace->symbols, .folder = asked->source_folder};
    HL_TRY(asked->dot ? draw(trace, found, err) : list(trace, asked, found, err));
    cli_warn_of_sources(&found->sources);
    return HL_OK;
}

/* HL_END, with a message, if the program ran nothing of that name. */
static hl_status show_in(cli_run *whole, const hl_program *program, const request *asked,
                         hl_error *err)
{
    cli_trace trace;
    findings found = {.whole = whole, .program = program};
    hl_status status = cli_run_open_program(whole, program, &trace, err);
    if (status == HL_OK)
        status = report(&trace, asked, &found, err);
    free(found.commonest.steps.items);
    free(found.steps.items);
    hl_listing_free(&found.instructions);
    hl_listing_free(&found.listing);
    hl_sources_free(&found.sources);
    show_subject_free(&found.subject);
    return cli_trace_release(&trace, found.subject.is_absent ? HL_END : status);
}

/* If no program has it, the busiest one's message stands. */
static hl_status search(cli_run *whole, const request *asked, hl_error *err)
{
    for (size_t i = 0; i < whole->chosen.programs.count; i++) {
        hl_error why = {0};
        hl_status status = show_in(whole, &whole->chosen.programs.items[i], asked, &why);
        if (!i || status != HL_END)
            *err = why;
        if (status != HL_END)
            return status;
    }
    return HL_FAILED;
}

static hl_status show(const char *path, const request *asked, hl_error *err)
{
    cli_run whole;
    hl_status status = cli_run_open(&whole, path, &asked->window, err);
    return cli_run_close(&whole, status == HL_OK ? search(&whole, asked, err) : status);
}

static hl_status parse(cli_call *call, request *asked, hl_error *err)
{
    const cli_option options[] = {
        {"instructions", NULL, "list the instructions, even where there are source lines",
         cli_take_flag, &asked->instructions, 0},
        {"iteration", NULL, "take the id as an iteration's, even if a path has it too",
         cli_take_flag, &asked->name.is_iteration, 0},
        {"dot", NULL, "draw the loop and its commonest routes, for Graphviz", cli_take_flag,
         &asked->dot, 0},
        CLI_PATH_RULE_OPTIONS(&asked->name.rule),
        CLI_SOURCE_OPTION(&asked->source_folder),
        CLI_WINDOW_OPTIONS(&asked->window),
        CLI_FORMAT_OPTIONS(&asked->format),
        {0},
    };
    HL_TRY(cli_parse(call, options, err));
    if (asked->dot && asked->format != CLI_TEXT)
        return hl_misuse(err, "choose one of --dot, --json and --csv");
    if (asked->dot && asked->instructions)
        return hl_misuse(err, "choose one of --dot and --instructions");
    HL_TRY(cli_check_source_folder(asked->source_folder, err));
    return show_name_parse(&asked->name, call->operands[1], err);
}

static hl_status run(cli_call *call, hl_error *err)
{
    request asked = {0};
    hl_status status = parse(call, &asked, err);
    if (status == HL_OK)
        status = show(call->operands[0], &asked, err);
    return status;
}

const cli_command cli_show_command = {
    .name = "show",
    .summary = "list or draw the code of a path, an iteration or a loop",
    .operands = "TRACE WHAT",
    .about =
        "WHAT is the id of a path or an iteration, or the start of one; or a loop as 'hotloop\n"
        "loops' names it: deflate.c:412, gzip+0x4308, or the address of its head. Each branch\n"
        "is marked taken or not. Without debug information, the instructions are listed.",
    .example = "hotloop show gzip.hlt 2867e0d1\n"
               "  hotloop show gzip.hlt gzip+0x4308\n"
               "  hotloop show gzip.hlt 2867e0d1 --dot | dot -Tsvg -o loop.svg",
    .operand_count = 2,
    .run = run,
};
