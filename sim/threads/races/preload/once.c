/* What is initialised once, by whichever thread comes first: pthread_once, and C++'s local statics.
 */
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/single_threaded.h>
#include <threads.h>
#include <time.h>

#include "sim/threads/races/preload/annotate.h"

static _Thread_local struct once {
    pthread_once_t *control;
    void (*routine)(void);
} pending;

static void run_routine(void)
{
    struct once once = pending; /* the routine may call pthread_once itself */
    once.routine();
    release((word)once.control);
}

int pthread_once(pthread_once_t *control, void (*routine)(void))
{
    DECLARE_REAL(pthread_once);
    pending = (struct once){control, routine};
    int result = real(control, run_routine);
    acquire((word)control);
    return result;
}

void call_once(once_flag *flag, void (*routine)(void))
{
    pthread_once((pthread_once_t *)flag, routine);
}

/*
 * Compiled code tests a guard's first byte, and calls nothing once that is set. So that each thread
 * comes here to be told of the order, the byte is set only while there is no other thread. The rest
 * of a guard is the runtime's to use, says the Itanium C++ ABI.
 */
typedef struct guard {
    uint8_t skips_call;
    uint32_t state;
} guard;

enum {
    UNTOUCHED,
    BUSY,
    DONE,
    REMEMBERED = 61 /* guards for each thread; an annotation at every use would be slow */
};

static _Thread_local const guard *acquired[REMEMBERED];

int __cxa_guard_acquire(guard *g);
void __cxa_guard_release(guard *g);
void __cxa_guard_abort(guard *g);

int __cxa_guard_acquire(guard *g)
{
    const guard **remembered = &acquired[(word)g / sizeof *g % REMEMBERED];
    if (g->skips_call || (*remembered == g && __atomic_load_n(&g->state, __ATOMIC_ACQUIRE) == DONE))
        return false;
    uint32_t state;
    while ((state = __sync_val_compare_and_swap(&g->state, UNTOUCHED, BUSY)) == BUSY)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    acquire((word)g);
    if (state == DONE)
        *remembered = g;
    return state == UNTOUCHED;
}

static void leave(guard *g, uint32_t state)
{
    release((word)g);
    (void)__atomic_exchange_n(&g->state, state, __ATOMIC_SEQ_CST);
}

void __cxa_guard_release(guard *g)
{
    if (__libc_single_threaded)
        g->skips_call = true;
    leave(g, DONE);
}

void __cxa_guard_abort(guard *g)
{
    leave(g, UNTOUCHED);
}
