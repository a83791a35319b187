/*
 * The creation of threads, and the joins that the tools do not know. At a creation, this writes
 * into the XML what hidden_order.c needs and the tools leave out. document.c reads it:
 *
 *     hotloop module BIAS MODIFIED PATH     where a file is loaded; the numbers are hexadecimal
 *     hotloop thread                        with the stack that is about to create one
 */
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "sim/threads/races/preload/annotate.h"

/* How many files the loader had added when they were last listed. */
static unsigned long long listed;

static int list_module(struct dl_phdr_info *module, size_t size, void *is_first)
{
    (void)size;
    if (*(int *)is_first &&
        __atomic_exchange_n(&listed, module->dlpi_adds, __ATOMIC_SEQ_CST) == module->dlpi_adds)
        return 1;
    *(int *)is_first = 0;
    char path[PATH_MAX];
    struct stat status;
    if (realpath(*module->dlpi_name ? module->dlpi_name : "/proc/self/exe", path) &&
        stat(path, &status) == 0)
        VALGRIND_PRINTF("hotloop module %lx %lx %pS\n", /* its %pS is text, escaped for XML */
                        (word)module->dlpi_addr, (word)status.st_mtime, (void *)path);
    return 0;
}

__attribute__((destructor)) static void list_modules(void)
{
    if (listed)
        dl_iterate_phdr(list_module, &(int){1});
}

/* A child has an XML file of its own. */
static void forget_modules(void)
{
    listed = 0;
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, forget_modules);
}

typedef struct start {
    void *(*routine)(void *), *argument;
} start;

static void end_thread(void *unused)
{
    (void)unused;
    release(pthread_self());
}

static void *run_thread(void *context)
{
    start s = *(start *)context;
    free(context);
    void *result;
    pthread_cleanup_push(end_thread, NULL);
    result = s.routine(s.argument);
    pthread_cleanup_pop(1);
    return result;
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*routine)(void *),
                   void *argument)
{
    DECLARE_REAL(pthread_create);
    dl_iterate_phdr(list_module, &(int){1});
    VALGRIND_PRINTF_BACKTRACE("hotloop thread\n");
    start *s = malloc(sizeof *s);
    if (!s)
        return EAGAIN;
    *s = (start){routine, argument};
    int error = real(thread, attributes, run_thread, s);
    if (error)
        free(s);
    return error;
}

static int note_joined(pthread_t thread, int error)
{
    acquire(error ? 0 : thread);
    return error;
}

int pthread_tryjoin_np(pthread_t thread, void **result)
{
    DECLARE_REAL(pthread_tryjoin_np);
    return note_joined(thread, real(thread, result));
}

int pthread_timedjoin_np(pthread_t thread, void **result, const struct timespec *limit)
{
    DECLARE_REAL(pthread_timedjoin_np);
    return note_joined(thread, real(thread, result, limit));
}

int pthread_clockjoin_np(pthread_t thread, void **result, clockid_t clock,
                         const struct timespec *limit)
{
    DECLARE_REAL(pthread_clockjoin_np);
    return note_joined(thread, real(thread, result, clock, limit));
}
