/* One lock guards it all, so tasks should take well over a microsecond. */
#include "common/pool.h"

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdlib.h>

struct hl_pool {
    pthread_mutex_t lock;
    pthread_cond_t work, rest;
    hl_task *task;
    void *context;
    size_t count, started, ended;
    bool closing;
    unsigned worker_count;
    pthread_t workers[];
};

unsigned hl_core_count(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 1;
}

/* Called, and returns, with the lock held. */
static void take_tasks(hl_pool *pool)
{
    while (pool->started < pool->count) {
        size_t number = pool->started++;
        pthread_mutex_unlock(&pool->lock);
        pool->task(pool->context, number);
        pthread_mutex_lock(&pool->lock);
        if (++pool->ended == pool->count)
            pthread_cond_signal(&pool->rest);
    }
}

static void *serve(void *argument)
{
    hl_pool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    for (take_tasks(pool); !pool->closing; take_tasks(pool))
        pthread_cond_wait(&pool->work, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

hl_status hl_pool_create(hl_pool **out, unsigned threads, hl_error *err)
{
    hl_pool *pool = *out = calloc(1, sizeof *pool + threads * sizeof(pthread_t));
    if (!pool)
        return hl_fail_memory(err);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->work, NULL);
    pthread_cond_init(&pool->rest, NULL);
    while (pool->worker_count + 1 < threads &&
           pthread_create(&pool->workers[pool->worker_count], NULL, serve, pool) == 0)
        pool->worker_count++;
    return HL_OK;
}

void hl_pool_run(hl_pool *pool, size_t count, hl_task *task, void *context)
{
    pthread_mutex_lock(&pool->lock);
    pool->task = task;
    pool->context = context;
    pool->count = count;
    pool->started = pool->ended = 0;
    pthread_cond_broadcast(&pool->work);
    take_tasks(pool);
    while (pool->ended < count)
        pthread_cond_wait(&pool->rest, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

typedef struct attempt {
    hl_pool *pool;
    hl_fallible_task *task;
    void *context;
    size_t failed; /* the lowest number so far, or the count of tasks */
    hl_status status;
    hl_error *err;
} attempt;

static void try_task(void *context, size_t number)
{
    attempt *a = context;
    hl_error err;
    *err.message = '\0';
    hl_status status = a->task(a->context, number, &err);
    if (status == HL_OK)
        return;
    pthread_mutex_lock(&a->pool->lock);
    if (number < a->failed) {
        a->failed = number;
        a->status = status;
        *a->err = err;
    }
    pthread_mutex_unlock(&a->pool->lock);
}

hl_status hl_pool_try(hl_pool *pool, size_t count, hl_fallible_task *task, void *context,
                      hl_error *err)
{
    attempt a = {pool, task, context, count, HL_OK, err};
    hl_pool_run(pool, count, try_task, &a);
    return a.status;
}

void hl_pool_free(hl_pool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->work);
    pthread_mutex_unlock(&pool->lock);
    for (unsigned i = 0; i < pool->worker_count; i++)
        pthread_join(pool->workers[i], NULL);
    pthread_cond_destroy(&pool->work);
    pthread_cond_destroy(&pool->rest);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}
