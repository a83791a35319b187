/* A few threads that share out numbered tasks. The caller's thread is one of them. */
#ifndef HL_COMMON_POOL_H
#define HL_COMMON_POOL_H

#include <stddef.h>

#include "common/error.h"

typedef struct hl_pool hl_pool;
typedef void hl_task(void *context, size_t number);
typedef hl_status hl_fallible_task(void *context, size_t number, hl_error *err);

/* The cores that this process may use. */
unsigned hl_core_count(void);

/*
 * Makes a pool of `threads` threads, the caller's included; free it with hl_pool_free. If the
 * system refuses some of the threads, the others do the work.
 */
hl_status hl_pool_create(hl_pool **out, unsigned threads, hl_error *err);

/* Starts tasks 0 to count - 1 in that order, and returns when all have ended. */
void hl_pool_run(hl_pool *pool, size_t count, hl_task *task, void *context);

/* The same for tasks that can fail. All of them run; the result is the lowest-numbered failure. */
hl_status hl_pool_try(hl_pool *pool, size_t count, hl_fallible_task *task, void *context,
                      hl_error *err);

/* Ends the pool's threads. Accepts NULL. */
void hl_pool_free(hl_pool *pool);

#endif
