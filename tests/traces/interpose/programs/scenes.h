/* Lets one program hold many scenes, of which its first argument chooses one. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define CHECK(claim)                                                                               \
    ((claim) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #claim), exit(99)))

#define SCENE(name)                                                                                \
    if (argc > 1 && strcmp(argv[1], #name) == 0)                                                   \
    return name(), 0

static inline pthread_t spawn(void *(*function)(void *), void *argument)
{
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, function, argument) == 0);
    return thread;
}

static inline struct timespec after_ms(clockid_t clock, long ms)
{
    struct timespec now;
    clock_gettime(clock, &now);
    long ns = now.tv_nsec + ms * 1000000;
    return (struct timespec){now.tv_sec + ns / 1000000000, ns % 1000000000};
}

/* Waits, without a call that is observed, until the thread whose id is there has blocked. */
static inline void await_block(const atomic_int *task)
{
    for (char text[256] = ""; !strstr(text, ") S "); sched_yield()) {
        snprintf(text, sizeof text, "/proc/%d/stat", *task);
        FILE *file = fopen(text, "r");
        if (file && fgets(text, sizeof text, file))
            text[sizeof text - 1] = '\0';
        if (file)
            fclose(file);
    }
}
