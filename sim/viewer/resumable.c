/* Two semaphores pass control to and fro, so only one of the two threads ever runs. */
#include "sim/viewer/resumable.h"

#include <math.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <time.h>

static const double TURN_SECONDS = 0.05;

struct hl_resumable {
    const hl_resumable_kind *kind;
    hl_viewer_input *input;
    pthread_mutex_t lock; /* is held by the request that waits */
    pthread_t thread;
    sem_t resumed, paused;
    bool is_under_way; /* the thread has started, and `make` has not returned */
    double turn_end, done;
    void *made; /* NULL until it has succeeded */
    hl_status status;
    hl_error err;
};

static double seconds_now(void)
{
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    return (double)clock.tv_sec + (double)clock.tv_nsec * 1e-9;
}

static void wait_for(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0) /* a signal came */
        continue;
}

hl_status hl_resumable_create(void **out, hl_viewer_input *input, hl_error *err)
{
    hl_resumable *self = *out = calloc(1, sizeof *self);
    if (!self)
        return hl_fail_memory(err);
    self->input = input;
    pthread_mutex_init(&self->lock, NULL);
    sem_init(&self->resumed, 0, 0);
    sem_init(&self->paused, 0, 0);
    return HL_OK;
}

void hl_resumable_free(void *resumable)
{
    hl_resumable *self = resumable;
    if (self->is_under_way) {
        pthread_detach(self->thread);
        return;
    }
    if (self->made)
        self->kind->free(self->made);
    pthread_mutex_destroy(&self->lock);
    sem_destroy(&self->resumed);
    sem_destroy(&self->paused);
    free(self);
}

void hl_resumable_progress(void *self, double done)
{
    hl_resumable *own = self;
    own->done = fmax(own->done, done);
    if (seconds_now() < own->turn_end)
        return;
    sem_post(&own->paused);
    wait_for(&own->resumed);
}

static void *work(void *resumable)
{
    hl_resumable *self = resumable;
    void *made = NULL;
    wait_for(&self->resumed);
    self->status = self->kind->make(&made, self->input, self, &self->err);
    self->made = self->status == HL_OK ? made : NULL;
    self->is_under_way = false;
    sem_post(&self->paused);
    return NULL;
}

static hl_status take_turn(hl_resumable *self, double seconds, hl_error *err)
{
    if (!self->is_under_way && pthread_create(&self->thread, NULL, work, self) != 0)
        return hl_fail(err, "cannot start a thread");
    self->is_under_way = true;
    self->turn_end = seconds_now() + seconds;
    sem_post(&self->resumed);
    wait_for(&self->paused);
    if (self->is_under_way)
        return HL_OK;
    pthread_join(self->thread, NULL);
    self->done = 0;
    if (self->status != HL_OK)
        *err = self->err;
    return self->status;
}

hl_status hl_resumable_run(const hl_resumable_kind *kind, const hl_api_request *request,
                           void **made, double *done, hl_error *err)
{
    void *cached;
    HL_TRY(hl_viewer_input_cached(request->input, &kind->cached, &cached, err));
    hl_resumable *self = cached;
    double seconds = hl_api_request_text(request, "turn") ? TURN_SECONDS : HUGE_VAL;
    pthread_mutex_lock(&self->lock);
    self->kind = kind;
    hl_status status = self->made ? HL_OK : take_turn(self, seconds, err);
    *made = self->made;
    *done = self->done;
    pthread_mutex_unlock(&self->lock);
    return status;
}
