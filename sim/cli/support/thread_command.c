/* Loads a run, selects a part of it, and prints a command's result with what qualifies it. */
#include "sim/cli/support/thread_command.h"

#include <stdlib.h>
#include <string.h>

#include "common/text.h"
#include "sim/cli/support/paths.h"
#include "sim/cli/support/terminal.h"
#include "sim/cli/support/trace.h"
#include "sim/report/short_names.h"
#include "sim/report/thread_tables.h"
#include "sim/threads/load.h"

enum {
    SCREEN_ROWS = 10,
    SCREEN_THREADS = 32
};

#define UNSAID UINT64_MAX

typedef struct request {
    const char *from, *to, *table, *db, *process;
    cli_list threads, ranks;
    hl_site_filter *sites;
    hl_binaries *binaries;
    uint64_t top;
    cli_format format;
} request;

bool cli_is_timed(const json_t *result)
{
    return !json_is_null(json_object_get(result, "seconds"));
}

unsigned cli_clock_variant(const json_t *result)
{
    return cli_is_timed(result) ? HL_TIMED : HL_COUNTED;
}

void cli_print_rest(const json_t *rows, const json_t *all)
{
    uint64_t rest = hl_excess((uint64_t)json_integer_value(all), json_array_size(rows));
    if (rest)
        printf("and %s more; --top 0 lists all\n", hl_grouped(rest).text);
}

json_t *cli_heaviest_threads(const json_t *rows, const char *key)
{
    json_t *kept = json_array();
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_array_append(kept, json_array_get(rows, i));
        if (json_array_size(kept) <= SCREEN_THREADS)
            continue;
        size_t lightest = 0;
        for (size_t j = 1; j < json_array_size(kept); j++)
            if (cli_number_at(json_array_get(kept, j), key) <=
                cli_number_at(json_array_get(kept, lightest), key))
                lightest = j;
        json_array_remove(kept, lightest);
    }
    return kept;
}

void cli_print_other_threads(const json_t *shown, const json_t *rows)
{
    size_t rest = json_array_size(rows) - json_array_size(shown);
    if (rest)
        printf("and %s more; --table threads lists all\n", hl_grouped(rest).text);
}

static hl_status read_time(const hl_thread_run *run, const char *option, const char *text,
                           uint64_t *time, hl_error *err)
{
    if (run->clock == HL_CLOCK_INSTRUCTIONS && text && !hl_text_count(text, time))
        return hl_misuse(err, "%s: '%s' is not a count of instructions, such as 200M", option,
                         text);
    if (run->clock == HL_CLOCK_NANOSECONDS && text &&
        !(hl_text_nanoseconds(text, time) && *time < HL_LONGEST_TIME))
        return hl_misuse(err, "%s: '%s' is not a time, such as 1.5s or 200ms", option, text);
    return HL_OK;
}

static hl_status select_range(const hl_thread_run *run, const request *asked,
                              hl_selection *selection, hl_error *err)
{
    HL_TRY(read_time(run, "--from", asked->from, &selection->start, err));
    HL_TRY(read_time(run, "--to", asked->to, &selection->end, err));
    if (selection->start >= selection->end)
        return hl_misuse(err, "--to must come after --from");
    if (selection->start <= run->length)
        return HL_OK;
    if (run->clock == HL_CLOCK_INSTRUCTIONS)
        return hl_fail(err, "--from: the run ends at %s", hl_grouped(run->length).text);
    return hl_fail(err, "--from: the run ends at %s", cli_duration((double)run->length / 1e9).text);
}

static bool is_called(const hl_thread_run *run, uint32_t thread, bool by_rank, uint64_t number)
{
    const hl_process *process = hl_thread_process(run, thread);
    return by_rank ? process->ranks && process->rank == number
                   : run->threads.items[thread].id == number;
}

/* Deselects the threads that none of the numbers names. The second half of `chosen` is scratch. */
static hl_status narrow(const hl_thread_run *run, const cli_list *list, bool by_rank, bool *chosen,
                        hl_error *err)
{
    const char *what = by_rank ? "rank" : "thread";
    bool *named = chosen + run->threads.count;
    memset(named, !list->count, run->threads.count);
    for (size_t i = 0; i < list->count && list->items[i]; i++) {
        uint64_t number;
        if (!hl_text_digits(list->items[i], 10, &number))
            return hl_misuse(err, "--%s: '%s' is not a number", what, list->items[i]);
        bool found = false;
        for (uint32_t thread = 0; thread < run->threads.count; thread++)
            if (is_called(run, thread, by_rank, number))
                named[thread] = found = true;
        if (!found)
            return hl_fail(err, "%s has no %s %s", run->path, what, list->items[i]);
    }
    for (size_t thread = 0; thread < run->threads.count; thread++)
        chosen[thread] = named[thread] && (!by_rank || chosen[thread]);
    return HL_OK;
}

/* A file that states no place in its run has no number. */
static bool is_process(const hl_run_process *process, const char *wanted)
{
    const hl_origin *origin = &process->meta->origin;
    const char *program = origin->command && *origin->command ? *origin->command : "";
    hl_digits number = hl_process_number(&(hl_run_file){.place = origin->place});
    return (origin->place.recorder && strcmp(number.text, wanted) == 0) ||
           strcmp(basename(program), wanted) == 0;
}

static hl_status narrow_to_process(const hl_thread_run *run, const char *wanted, bool *chosen,
                                   hl_error *err)
{
    bool found = !wanted;
    for (size_t thread = 0; wanted && thread < run->threads.count; thread++) {
        bool named = is_process(&run->processes.items[run->threads.items[thread].process], wanted);
        chosen[thread] &= named;
        found |= named;
    }
    return found ? HL_OK
                 : hl_misuse(err, "%s has no process with the number or program '%.100s'",
                             run->path, wanted);
}

static hl_status find_table(const cli_thread_command *command, const char *name,
                            const cli_thread_table **table, hl_error *err)
{
    hl_suggestion suggestion = {.word = name};
    for (*table = command->tables; (*table)->name; ++*table) {
        if (!name || strcmp((*table)->name, name) == 0)
            return HL_OK;
        hl_suggestion_offer(&suggestion, (*table)->name);
    }
    return hl_suggestion_refuse(&suggestion, "table", err);
}

static void print_heading(const hl_thread_run *run, const request *asked, const json_t *result)
{
    cli_put_safely(*run->command ? run->command : run->path, stdout);
    if (!cli_is_timed(result))
        printf(": %s.\nValgrind ran one thread at a time, so this trace says nothing of"
               " contention;\nfor times, run the program under 'hotloop threads'.\n",
               hl_counted(run->length, "instruction").text);
    else if (asked->from || asked->to)
        printf(": from %s to %s.\n", cli_duration(cli_number_at(result, "start_seconds")).text,
               cli_duration(cli_number_at(result, "end_seconds")).text);
    else
        printf(": %s.\n", cli_duration(cli_number_at(result, "seconds")).text);
    if (run->flaw) {
        fputs("From an incomplete run: ", stdout);
        cli_put_safely(run->flaw, stdout);
        puts(".");
    }
}

static void tell_blind_spots(uint32_t spots, cli_format format)
{
    for (uint32_t bit = 1; bit; bit <<= 1) {
        if (spots & bit && format == CLI_TEXT)
            printf("Not observable: %s.\n", hl_blind_spot_text(bit));
        else if (spots & bit)
            cli_say("warning: not observable: %s", hl_blind_spot_text(bit));
    }
}

static void print(const hl_thread_run *run, const cli_thread_command *command, const request *asked,
                  const cli_thread_table *table, json_t *result)
{
    if (asked->format == CLI_TEXT) {
        hl_json_shorten_names(result);
        print_heading(run, asked, result);
    }
    tell_blind_spots(run->blind_spots & ~command->unaffected_by, asked->format);
    if (asked->format == CLI_JSON) {
        cli_print_json(result);
        return;
    }
    for (; table->name; table++) {
        if (asked->format == CLI_CSV && table->before_csv)
            table->before_csv(result);
        json_t *rows = hl_json_flatten(result, table->rows);
        if (asked->format == CLI_CSV) {
            cli_print_result(CLI_CSV, result, rows, table->fields);
        } else if (!(run->blind_spots & HL_BLIND_PROGRAM) || run->processes.count > 1) {
            table->print(result, rows, asked->table != NULL);
        }
        json_decref(rows);
        if (asked->table || asked->format == CLI_CSV)
            break;
    }
}

static void warn(const hl_thread_run *run)
{
    json_t *said = json_object();
    const char *warning;
    for (size_t i = 0; i < run->processes.count; i++) {
        for (size_t j = 0; (warning = hl_symbols_warning(run->processes.items[i].symbols, j));
             j++) {
            if (!json_object_get(said, warning))
                cli_say("warning: no names or lines for %s", warning);
            json_object_set_nocheck(said, warning, json_true());
        }
    }
    json_decref(said);
    for (size_t i = 0; i < run->stale.count; i++)
        cli_say("warning: %s is from another run, and is left out", run->stale.items[i]);
    if (run->note)
        cli_say("note: %s", run->note);
    if (run->flaw)
        cli_say("warning: %s is incomplete: %s", run->path, run->flaw);
}

static hl_status store(hl_thread_run *run, const char *path, hl_error *err)
{
    hl_database db;
    hl_run_hash hash;
    hl_status status = hl_database_open(&db, path, HL_DATABASE_WRITE, err);
    if (status == HL_OK)
        status = hl_thread_run_store(&db, run, &hash, err);
    hl_database_close(&db);
    return status;
}

/* `chosen` has room for twice the run's threads. */
static hl_status respond(hl_thread_run *run, const cli_thread_command *command,
                         const request *asked, const cli_thread_table *table, bool *chosen,
                         hl_error *err)
{
    hl_selection selection = {0, UINT64_MAX, chosen, hl_site_filter_if_set(asked->sites)};
    HL_TRY(hl_binaries_check_used(asked->binaries, err));
    HL_TRY(select_range(run, asked, &selection, err));
    HL_TRY(narrow(run, &asked->threads, false, chosen, err));
    HL_TRY(narrow(run, &asked->ranks, true, chosen, err));
    HL_TRY(narrow_to_process(run, asked->process, chosen, err));
    if (asked->db)
        HL_TRY(store(run, asked->db, err));
    size_t top = asked->top != UNSAID ? asked->top : asked->format == CLI_TEXT ? SCREEN_ROWS : 0;
    json_t *result = hl_json_thread_run(run, &selection);
    hl_status status = HL_OK;
    for (hl_json_part *const *part = command->parts; status == HL_OK && *part; part++)
        status = (*part)(result, run, &selection, top, err);
    if (status == HL_OK) {
        print(run, command, asked, table, result);
        warn(run);
        cli_warn_of_empty_filter(&asked->sites->code, "call");
    }
    json_decref(result);
    return status;
}

static hl_status load_and_respond(const char *const *paths, const cli_thread_command *command,
                                  const request *asked, hl_error *err)
{
    const cli_thread_table *table;
    hl_thread_run *run;
    HL_TRY(find_table(command, asked->table, &table, err));
    HL_TRY(hl_thread_run_load(&run, paths, asked->binaries, asked->db ? HL_KEEP_ALL : command->keep,
                              err));
    bool *chosen = calloc(2 * run->threads.count + 1, sizeof *chosen);
    hl_status status =
        chosen ? respond(run, command, asked, table, chosen, err) : hl_fail_memory(err);
    free(chosen);
    hl_thread_run_free(run);
    return status;
}

hl_status cli_thread_command_run(cli_call *call, const cli_thread_command *command, hl_error *err)
{
    hl_site_filter sites = {.code.record = &(hl_filter_record){0}};
    request asked = {.top = UNSAID, .sites = &sites};
    const cli_option options[] = {
        {"from", "TIME", "start here, such as 1.5s or 200ms", cli_take_text, &asked.from, 0},
        {"to", "TIME", "stop here", cli_take_text, &asked.to, 0},
        {"thread", "N", "only this thread; repeatable", cli_take_list, &asked.threads, 0},
        {"rank", "N", "only this MPI rank; repeatable", cli_take_list, &asked.ranks, 0},
        CLI_PROCESS_OPTION(&asked.process),
        CLI_NAME_OPTIONS(&sites.code, "only the calls that this function makes; * and ? match"),
        {"top", "N", "rows of each ranking, 0 for all; 10 on the screen", cli_take_count,
         &asked.top, 0},
        {"table", "NAME", command->table_help, cli_take_text, &asked.table, 0},
        {"db", "FILE", "also store the whole run in this results database", cli_take_text,
         &asked.db, 0},
        CLI_BINARY_OPTION(&asked.binaries),
        CLI_FORMAT_OPTIONS(&asked.format),
        {0},
    };
    hl_status status = cli_parse(call, options, err);
    if (status == HL_OK)
        status = load_and_respond(call->operands, command, &asked, err);
    free(asked.threads.items);
    free(asked.ranks.items);
    hl_site_filter_free(&sites);
    return status;
}
