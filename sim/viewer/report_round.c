/*
 * Most questions are a task each. A job about a range joins the task of an earlier one whose range
 * holds its own. So all three statistics of a quarter and of its parts share one decoding.
 */
#include "sim/viewer/report_round.h"

#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>

#include "common/pool.h"
#include "sim/viewer/timeline/job_group.h"

/* In the first round, many tasks only wait for the overview. Later, more threads only take memory.
 */
enum {
    SPARE_THREADS = 2
};

typedef struct task {
    HL_ARRAY(hl_question *) questions;
    HL_ARRAY(hl_grouped_job) jobs; /* one for each question, or none */
    hl_scope scope;                /* of the first job */
} task;

typedef struct report_round {
    hl_viewer *viewer;
    HL_ARRAY(task) tasks;
    hl_report_progress *progress;
    pthread_mutex_t progress_lock;
} report_round;

static bool is_job_of_a_range(const hl_grouped_job *job, hl_scope *scope)
{
    hl_error left_to_its_endpoint;
    return job->kind && hl_api_request_text(&job->request, "from") &&
           hl_scope_read_trace(scope, &job->request, &left_to_its_endpoint) == HL_OK &&
           !scope->filter.thread;
}

static task *task_that_holds(report_round *r, const hl_viewer_input *input, const hl_scope *scope)
{
    for (task *t = r->tasks.items; t && t < r->tasks.items + r->tasks.count; t++)
        if (t->jobs.count && t->jobs.items->request.input == input &&
            t->scope.from <= scope->from && scope->to <= t->scope.to)
            return t;
    return NULL;
}

static bool add_question(report_round *r, hl_question *question)
{
    hl_grouped_job job = {question->endpoint->job,
                          .request = {r->viewer, question->input, question->parameters}};
    hl_scope scope = {0};
    bool is_job = is_job_of_a_range(&job, &scope);
    task *t = is_job ? task_that_holds(r, question->input, &scope) : NULL;
    if (!t && !hl_array_push(&r->tasks, (task){.scope = scope}))
        return false;
    t = t ? t : &r->tasks.items[r->tasks.count - 1];
    return hl_array_push(&t->questions, question) && (!is_job || hl_array_push(&t->jobs, job));
}

static void answer_together(report_round *r, task *t)
{
    hl_error err;
    bool succeeded = hl_job_group_run(t->jobs.items, t->jobs.count, &err) == HL_OK;
    for (size_t i = 0; i < t->jobs.count; i++) {
        json_t *answer = t->jobs.items[i].answer;
        if (succeeded && answer)
            hl_question_settle(t->questions.items[i], hl_answer_as_shown(answer, r->viewer));
        json_decref(answer);
    }
}

static void run_task(void *context, size_t number)
{
    report_round *r = context;
    task *t = &r->tasks.items[number];
    hl_question *first = t->questions.items[0];
    pthread_mutex_lock(&r->progress_lock);
    r->progress(first->endpoint->name, first->input->number);
    pthread_mutex_unlock(&r->progress_lock);
    hl_error asked_again_later;
    if (t->jobs.count)
        answer_together(r, t);
    else
        (void)hl_question_ask(first, r->viewer, &asked_again_later);
}

static hl_status run(report_round *r, hl_questions *questions, hl_error *err)
{
    unsigned threads = hl_core_count() + (questions->tried ? 0 : SPARE_THREADS);
    for (; questions->tried < questions->all.count; questions->tried++)
        if (!add_question(r, &questions->all.items[questions->tried]))
            return hl_fail_memory(err);
    hl_pool *pool;
    HL_TRY(hl_pool_create(&pool, threads, err));
    hl_pool_run(pool, r->tasks.count, run_task, r);
    hl_pool_free(pool);
    malloc_trim(0); /* what these threads freed lies in arenas that the next may never use */
    return HL_OK;
}

hl_status hl_report_round_run(hl_viewer *viewer, hl_questions *questions,
                              hl_report_progress *progress, hl_error *err)
{
    report_round r = {viewer, .progress = progress, .progress_lock = PTHREAD_MUTEX_INITIALIZER};
    hl_status status = run(&r, questions, err);
    for (size_t i = 0; i < r.tasks.count; i++) {
        free((void *)r.tasks.items[i].questions.items);
        free(r.tasks.items[i].jobs.items);
    }
    free(r.tasks.items);
    return status;
}
