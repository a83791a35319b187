/*
 * Reads the first job's window as often as any job wants, and gives each job its share of each
 * batch. A job's pass ends as soon as the reading has left its window, which frees its memory.
 */
#include "sim/viewer/timeline/job_group.h"

#include <stdlib.h>

#include "traces/format/clipper.h"

typedef struct member {
    hl_grouped_job *asked;
    hl_job job;
    bool is_in_pass;
} member;

typedef struct group {
    member *members;
    size_t count, unanswered;
    hl_reader *reader;
    hl_clipper clipper;
} group;

static hl_status end_pass(group *g, member *m, hl_error *err)
{
    m->is_in_pass = false;
    hl_status status = hl_job_end_pass(&m->job, m->asked->kind, &m->asked->answer, err);
    if (status != HL_OK)
        return status == HL_END ? HL_OK : status;
    hl_job_clear(&m->job, m->asked->kind);
    g->unanswered--;
    return HL_OK;
}

static hl_status take_share(group *g, member *m, hl_error *err)
{
    const hl_window *window = &m->job.window;
    uint64_t to = window->count ? window->skip + window->count : UINT64_MAX;
    hl_clipped share;
    hl_clipper_clip(&g->clipper, window->skip, to, &share);
    for (size_t i = 0; i < share.count; i++)
        HL_TRY(hl_job_add(&m->job, m->asked->kind, &share.batches[i], &share.lengths[i], err));
    return g->clipper.end.insns > to ? end_pass(g, m, err) : HL_OK;
}

static hl_status make_pass(group *g, hl_error *err)
{
    member *end = g->members + g->count;
    for (member *m = g->members; m < end; m++)
        m->is_in_pass = m->job.state;
    hl_batch batch;
    hl_status status;
    while ((status = hl_reader_next(g->reader, &batch, err)) == HL_OK) {
        if (!hl_clipper_take(&g->clipper, &batch))
            return hl_fail_memory(err);
        for (member *m = g->members; m < end; m++)
            if (m->is_in_pass)
                HL_TRY(take_share(g, m, err));
    }
    for (member *m = g->members; m < end && status == HL_END; m++)
        if (m->is_in_pass)
            HL_TRY(end_pass(g, m, err));
    hl_reader_rewind(g->reader);
    return status == HL_END ? HL_OK : status;
}

static hl_status run(group *g, hl_grouped_job *jobs, hl_error *err)
{
    for (size_t i = 0; i < g->count; i++) {
        member *m = &g->members[i];
        *m = (member){.asked = &jobs[i], .job.request = &jobs[i].request};
        HL_TRY(hl_scope_read_trace(&m->job.scope, m->job.request, err));
        HL_TRY(hl_job_start(&m->job, jobs[i].kind, err));
    }
    HL_TRY(hl_reader_open(&g->reader, jobs->request.input->path, &g->members->job.window, err));
    hl_reader_use_one_thread(g->reader); /* groups run side by side */
    while (g->unanswered)
        HL_TRY(make_pass(g, err));
    return HL_OK;
}

hl_status hl_job_group_run(hl_grouped_job *jobs, size_t count, hl_error *err)
{
    group g = {calloc(count, sizeof(member)), count, .unanswered = count};
    if (!g.members)
        return hl_fail_memory(err);
    hl_status status = run(&g, jobs, err);
    for (size_t i = 0; i < count; i++)
        hl_job_clear(&g.members[i].job, jobs[i].kind);
    hl_clipper_free(&g.clipper);
    hl_reader_close(g.reader);
    free(g.members);
    return status;
}
