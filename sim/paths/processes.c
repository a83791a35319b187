/* Chooses among the files that run_files.h finds. Only their metadata is read. */
#include "sim/paths/processes.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/search.h"
#include "traces/symbols/start_at.h"

typedef HL_ARRAY(const hl_run_file *) process_list;

hl_digits hl_process_number(const hl_run_file *process)
{
    const hl_run_place *place = &process->place;
    hl_digits number;
    if (place->ranks && place->number)
        snprintf(number.text, sizeof number.text, "%u.%u", place->rank, place->number);
    else
        snprintf(number.text, sizeof number.text, "%u", place->ranks ? place->rank : place->number);
    return number;
}

const char *hl_process_program(const hl_run_file *process)
{
    return basename(*process->program ? process->program : process->path);
}

static bool has_number(const hl_run_file *process, const char *number)
{
    return strcmp(hl_process_number(process).text, number) == 0;
}

static bool add(hl_processes *chosen, const hl_run_file *process)
{
    const char *name = hl_process_program(process);
    size_t i = 0;
    while (i < chosen->programs.count && strcmp(chosen->programs.items[i].name, name) != 0)
        i++;
    if (!hl_array_extend(&chosen->programs, i + 1))
        return false;
    hl_program *program = &chosen->programs.items[i];
    program->name = name;
    program->work += process->insns;
    if (!program->busiest || process->insns > program->busiest->insns)
        program->busiest = process;
    return hl_array_push(&program->processes, process) && hl_array_push(chosen, process);
}

static void forget_programs(hl_processes *chosen)
{
    for (size_t i = 0; i < chosen->programs.count; i++)
        free((void *)chosen->programs.items[i].processes.items);
    free(chosen->programs.items);
    memset(&chosen->programs, 0, sizeof chosen->programs);
    chosen->count = 0;
}

static int busiest_program_first(const void *left, const void *right)
{
    const hl_program *a = left, *b = right;
    return a->work != b->work ? hl_compare(b->work, a->work) : strcmp(a->name, b->name);
}

/* SIGPIPE is how a pipeline ends the writer whose reader has had enough. */
static bool ended_well(const hl_run_file *process)
{
    hl_ending ending = process->ending;
    return process->ended && (hl_ending_is_complete(ending) ||
                              (ending.kind == HL_ENDED_SIGNAL && ending.detail == SIGPIPE));
}

/* The first flaw stands. */
static bool note_flaw(hl_processes *chosen, const hl_run_file *process)
{
    if (chosen->flaw || ended_well(process))
        return true;
    char how[128] = "the file is cut short";
    if (process->ended)
        hl_ending_describe(process->ending, how, sizeof how);
    chosen->flaw = hl_text_format("%s (%s): %s", process->path, hl_process_program(process), how);
    return chosen->flaw;
}

static hl_status refuse_choice(const hl_run_files *run, const char *wanted, hl_error *err)
{
    if (run->flaw)
        return hl_fail(err, "%s has no process '%.100s', and is incomplete: %s", run->path, wanted,
                       run->flaw);
    return hl_misuse(err, "%s has no process with the number or program '%.100s'; %s", run->path,
                     wanted,
                     run->whole ? "'hotloop info' lists them" : "it is not its run's first file");
}

hl_status hl_processes_choose(hl_processes *chosen, const char *path, const char *wanted,
                              hl_error *err)
{
    *chosen = (hl_processes){0};
    HL_TRY(hl_run_files_find(&chosen->found, (const char *[]){path, NULL}, err));
    const hl_run_files *run = chosen->run = chosen->found.items;
    const hl_run_file *files = run->files.items, *end = files + run->files.count;
    bool by_number = false;
    for (const hl_run_file *each = files; wanted && each < end; each++)
        by_number |= has_number(each, wanted);

    chosen->is_alone = by_number || (run->files.count == 1 && (!run->flaw || !files->ended));
    if (!chosen->is_alone && run->flaw && !(chosen->flaw = strdup(run->flaw)))
        return hl_fail_memory(err);
    for (const hl_run_file *each = files; each < end; each++) {
        if (wanted &&
            !(by_number ? has_number(each, wanted) : !strcmp(hl_process_program(each), wanted)))
            continue;
        if (!add(chosen, each) || (!chosen->is_alone && !note_flaw(chosen, each)))
            return hl_fail_memory(err);
    }
    if (!chosen->count)
        return refuse_choice(run, wanted, err);
    qsort(chosen->programs.items, chosen->programs.count, sizeof(hl_program),
          busiest_program_first);
    return HL_OK;
}

hl_status hl_processes_choose_own(hl_processes *chosen, const char *path, hl_error *err)
{
    *chosen = (hl_processes){0};
    hl_run_file own;
    hl_status status = hl_run_file_read(&own, path, err);
    if (status == HL_OK)
        status = hl_processes_choose(chosen, path, hl_process_number(&own).text, err);
    hl_run_file_free(&own);
    return status;
}

uint64_t hl_processes_work(const hl_processes *chosen)
{
    uint64_t work = 0;
    for (size_t i = 0; i < chosen->programs.count; i++)
        work += chosen->programs.items[i].work;
    return work;
}

const hl_run_file *hl_processes_busiest(const hl_processes *chosen)
{
    const hl_run_file *busiest = chosen->programs.items[0].busiest;
    for (size_t i = 1; i < chosen->programs.count; i++)
        if (chosen->programs.items[i].busiest->insns > busiest->insns)
            busiest = chosen->programs.items[i].busiest;
    return busiest;
}

hl_status hl_processes_check_busiest(const hl_processes *chosen, hl_error *err)
{
    const hl_run_files *run = chosen->run;
    uint64_t most = hl_processes_busiest(chosen)->insns;
    for (size_t i = 0; i < run->missing.count; i++)
        if (run->missing.items[i].member.insns > most)
            return hl_fail(err,
                           "%s lacks %s (%s), which did more work than any process that is left;"
                           " --process chooses one of those",
                           run->path, run->missing.items[i].path,
                           run->missing.items[i].member.program);
    return HL_OK;
}

static int best_process_first(const void *left, const void *right, void *program)
{
    const hl_run_file *a = *(const hl_run_file *const *)left;
    const hl_run_file *b = *(const hl_run_file *const *)right;
    int preferred = program ? hl_compare(!strcmp(hl_process_program(b), program),
                                         !strcmp(hl_process_program(a), program))
                            : 0;
    if (preferred)
        return preferred;
    return a->insns != b->insns ? hl_compare(b->insns, a->insns) : (a > b) - (a < b);
}

static bool rank(const hl_processes *chosen, const char *preferred, process_list *ranked)
{
    for (size_t i = 0; i < chosen->count; i++)
        if (!hl_array_push(ranked, chosen->items[i]))
            return false;
    if (!ranked->count)
        return false;
    qsort_r((void *)ranked->items, ranked->count, sizeof(const hl_run_file *), best_process_first,
            (void *)preferred);
    return true;
}

/* If none does, the first, whose reading will say why not. */
static const hl_run_file *first_to_enter(const process_list *ranked, const hl_process_needs *needs)
{
    hl_position where;
    hl_error why;
    for (size_t i = 0; needs->function && i < ranked->count; i++)
        if (hl_find_first_entry(ranked->items[i]->path, needs->binaries, needs->function, NULL,
                                &where, &why) == HL_OK)
            return ranked->items[i];
    return ranked->items[0];
}

static char *explain_choice(const hl_processes *chosen, const hl_process_needs *needs,
                            const hl_run_file *kept, bool passed_over_some)
{
    const hl_run_files *run = chosen->run;
    double work = 0;
    for (size_t i = 0; i < run->files.count; i++)
        work += (double)run->files.items[i].insns;
    for (size_t i = 0; i < run->missing.count; i++)
        work += (double)run->missing.items[i].member.insns;
    const char *reason = kept == hl_processes_busiest(chosen) ? "that did most work"
                         : passed_over_some                   ? "that did most work and enters "
                                                              : "that did most work as ";
    const char *name = kept == hl_processes_busiest(chosen) ? ""
                       : passed_over_some                   ? needs->function
                                                            : hl_process_program(kept);
    return hl_text_format("of %s in %s, reading the one %s%s: process %s (%s), with %.1f%% of the "
                          "run's instructions; --process chooses another",
                          hl_counted(chosen->count, "process").text, run->path, reason, name,
                          hl_process_number(kept).text, hl_process_program(kept),
                          work > 0 ? 100 * (double)kept->insns / work : 0);
}

hl_status hl_processes_keep_one(hl_processes *chosen, const hl_process_needs *needs, hl_error *err)
{
    if (chosen->count == 1)
        return HL_OK;
    process_list ranked = {0};
    const hl_run_file *kept =
        rank(chosen, needs->program, &ranked) ? first_to_enter(&ranked, needs) : NULL;
    if (kept)
        chosen->remark = explain_choice(chosen, needs, kept, kept != ranked.items[0]);
    free((void *)ranked.items);
    forget_programs(chosen);
    return kept && chosen->remark && add(chosen, kept) ? HL_OK : hl_fail_memory(err);
}

hl_status hl_processes_open(hl_reader **out, const hl_processes *chosen, const hl_program *program,
                            const hl_window *window, hl_error *err)
{
    HL_TRY(hl_reader_open(out, program->processes.items[0]->path, window, err));
    for (size_t i = 1; i < program->processes.count; i++)
        HL_TRY(hl_reader_append(*out, program->processes.items[i]->path, err));
    if (!chosen->is_alone)
        hl_reader_set_flaw(*out, chosen->flaw);
    return HL_OK;
}

const hl_program *hl_processes_find_program(const hl_processes *chosen, const char *name)
{
    for (size_t i = 0; i < chosen->programs.count; i++)
        if (strcmp(chosen->programs.items[i].name, name) == 0)
            return &chosen->programs.items[i];
    return NULL;
}

void hl_processes_free(hl_processes *chosen)
{
    forget_programs(chosen);
    free((void *)chosen->items);
    hl_named_runs_free(&chosen->found);
    free(chosen->flaw);
    free(chosen->remark);
    *chosen = (hl_processes){0};
}
