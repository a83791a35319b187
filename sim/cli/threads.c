/* hotloop threads: runs a program natively and collects its threads' events. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/cli/commands.h"
#include "sim/cli/support/terminal.h"
#include "traces/events/site.h"
#include "traces/interpose/collector.h"

enum {
    OWN_FAILURE = 125,
    SIGNALLED = 128,
    MAX_LISTED = 10
};

static void show_note(void *unused, const char *line)
{
    (void)unused;
    cli_say("%s", line);
}

static void show_frame(const char *lead, const hl_frame *frame)
{
    fputs(lead, stderr);
    cli_put_name(frame->function, stderr);
    if (frame->at.file) {
        fputs(" at ", stderr);
        cli_put_safely(frame->at.file, stderr);
        fprintf(stderr, ":%u", frame->at.line);
    }
    fputc('\n', stderr);
}

/* From the program's own frame out to main, or to the start of the thread. */
static void show_stack(hl_symbols *symbols, hl_stack stack, uint64_t time)
{
    hl_site site = hl_site_of(symbols, stack, time);
    bool reached = false;
    hl_frames frames;
    for (uint32_t i = site.index; i < stack.depth; i++) {
        const char *module = hl_symbols_place(symbols, stack.frames[i], time).module;
        hl_symbols_frames(symbols, stack.frames[i], time, &frames);
        while (frames.count) {
            const hl_frame *frame = &frames.items[--frames.count];
            if (reached ? !hl_site_is_runtime(module, frame->function, frame->at.file)
                        : strcmp(frame->function, site.frame.function) == 0) {
                show_frame("      ", frame);
                reached = true;
            }
        }
    }
}

static void show_lock(hl_symbols *symbols, const hl_event *wait)
{
    char *variable = hl_symbols_variable(symbols, wait->object, wait->time);
    bool regaining = wait->type == HL_OBJECT_MUTEX && wait->flags & HL_EVENT_IMPLICIT;
    fprintf(stderr, "%s %s ", regaining ? "on a condition, and so for" : "for",
            hl_object_type_name(wait->type));
    if (hl_site_critical_name(variable))
        cli_put_safely(hl_site_critical_name(variable), stderr);
    else if (variable)
        cli_put_safely(variable, stderr);
    else if (wait->type == HL_OBJECT_OMP_CRITICAL && wait->object <= 1)
        fputs("(unnamed)", stderr);
    else
        fprintf(stderr, "0x%" PRIx64, wait->object);
    fputc('\n', stderr);
    free(variable);
}

static void show_step(hl_symbols *symbols, const hl_deadlock_step *step, uint32_t next,
                      uint64_t now)
{
    const hl_event *wait = &step->wait;
    fprintf(stderr, "  thread %u waits ", wait->thread);
    if (wait->type == HL_OBJECT_THREAD)
        fprintf(stderr, "to join thread %u\n", next);
    else if (!hl_object_has_address(wait->type))
        fprintf(stderr, "for %s\n", hl_object_type_name(wait->type));
    else
        show_lock(symbols, wait);
    show_stack(symbols, wait->stack, wait->time);
    if (step->held.depth) {
        fprintf(stderr, "    which thread %u %s\n", next,
                next == wait->thread ? "itself took" : "took");
        hl_site site = hl_site_of(symbols, step->held, now);
        show_frame("      ", &site.frame);
    } else if (hl_object_is_lock(wait->type)) {
        fprintf(stderr, "    behind thread %u\n", next);
    } else if (wait->type != HL_OBJECT_THREAD) {
        fprintf(stderr, "    and so for thread %u, since every other waits too\n", next);
    }
}

static void show_deadlock(void *unused, const hl_collected_file *file, const hl_process *process,
                          const hl_module_map *modules, bool fatal)
{
    (void)unused;
    const hl_deadlock_step *steps = process->deadlock.items;
    size_t count = process->deadlock.count;
    char rank[32] = "";
    if (process->ranks)
        snprintf(rank, sizeof rank, ", rank %u", process->rank);
    cli_say("deadlock in %s%s (%s); %s", file->program, rank, file->path,
            fatal ? "killing it" : "other threads can still run, so it goes on (Ctrl-C stops it)");
    hl_symbols *symbols;
    hl_error err;
    if (hl_symbols_create(&symbols, modules, &err) != HL_OK)
        return;
    for (size_t i = 0; i < count; i++)
        show_step(symbols, &steps[i], steps[(i + 1) % count].wait.thread, modules->latest);
    hl_symbols_free(symbols);
}

static void warn_of(const hl_collected_file *file)
{
    char ending[128] = "the program was killed";
    if (file->ending.kind != HL_ENDED_VANISHED)
        hl_ending_describe(file->ending, ending, sizeof ending);
    if (!hl_ending_is_complete(file->ending) && file->ending.kind != HL_ENDED_DEADLOCK)
        cli_say("warning: %s is incomplete: %s", file->path, ending);
    if (file->cut_off)
        cli_say("warning: the run is incomplete: %s moved to another network namespace, where "
                "its forks and execs are not observable; run hotloop inside that",
                file->program);
    for (uint32_t bits = file->blind_spots; bits; bits &= bits - 1)
        cli_say("warning: %s (%s): %s", file->path, file->program,
                hl_blind_spot_text(bits & -bits));
}

/* Standard error is the program's own, so success goes unreported unless a person is watching. */
static void report(const hl_collection *collection, bool listing)
{
    size_t listed = 0;
    for (size_t i = 0; i < collection->files.count; i++) {
        const hl_collected_file *file = &collection->files.items[i];
        if (!file->finished)
            continue;
        warn_of(file);
        if (listing && listed++ < MAX_LISTED)
            cli_say("wrote %s: %s events in %u thread%s of %s", file->path,
                    hl_grouped(file->events).text, file->threads, file->threads == 1 ? "" : "s",
                    file->program);
    }
    if (listed > MAX_LISTED)
        cli_say("and %zu more", listed - MAX_LISTED);
}

static int exit_status_of(const hl_collection *collection)
{
    int status = collection->wait_status;
    if (collection->deadlocked)
        return OWN_FAILURE;
    return WIFSIGNALED(status) ? SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status);
}

static hl_status run(cli_call *call, hl_error *err)
{
    hl_collect_request request = {.on_note = show_note, .on_deadlock = show_deadlock};
    bool quiet = false;
    const cli_option options[] = {
        {"output", "FILE", "the event file to write", cli_take_text, &request.output, 'o'},
        {"quiet", NULL, "print no summary or warning", cli_take_flag, &quiet, 'q'},
        {0},
    };
    HL_TRY(cli_parse(call, options, err));
    if (!request.output)
        return hl_misuse(err, "name the file to write: hotloop threads -o FILE -- PROGRAM");
    request.command = call->operands;

    hl_collection collection;
    hl_status status = hl_collect(&request, &collection, err);
    if (status == HL_OK && !quiet)
        report(&collection, isatty(STDERR_FILENO));
    call->exit_status = exit_status_of(&collection);
    hl_collection_free(&collection);
    return status;
}

const cli_command cli_threads_command = {
    .name = "threads",
    .summary = "run a program, noting its locks, waits, heap and messages",
    .operands = "-o FILE -- PROGRAM [ARGS...]",
    .about =
        "Runs an unmodified program natively and writes what its threads do: locks, waits,\n"
        "OpenMP regions, allocations and MPI calls, each with its time and call site. Each\n"
        "further process or MPI rank gets a file of its own, NAME.N.hle. If threads deadlock,\n"
        "prints the cycle, and kills the program once no thread can run. Exits with the\n"
        "program's status, or with 125 after killing it or a failure of its own.",
    .example = "hotloop threads -o sort.hle -- sort --parallel=4 big.txt > /dev/null",
    .operand_count = CLI_COMMAND_LINE,
    .failure_status = OWN_FAILURE,
    .run = run,
};
