/* Opens the child of a fork at once. One that only computes makes no event that would open it. */
#include <pthread.h>

#include "traces/interpose/library/observe.h"

static void open_child(void)
{
    int saved_errno;
    if (hl_enter(&saved_errno))
        hl_leave(saved_errno);
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, open_child);
}
