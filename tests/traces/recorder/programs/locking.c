/*
 * For `record --sync`. Four threads each take `outer` 250 times, and make 10 trips of a loop while
 * they hold it and 30 of another while they do not. An argument adds a step after that.
 */
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <hotloop/marks.h>

static pthread_mutex_t outer = PTHREAD_MUTEX_INITIALIZER, late = PTHREAD_MUTEX_INITIALIZER;
static volatile int sink, signals;
static void *volatile block;

static __attribute__((noinline)) void guarded(int trips)
{
    for (int i = 0; i < trips; i++)
        sink = i;
}

static __attribute__((noinline)) void unguarded(int trips)
{
    for (int i = 0; i < trips; i++)
        sink = -i;
}

static void *work(void *unused)
{
    for (int i = 0; i < 250; i++) {
        pthread_mutex_lock(&outer); /* the acquisition */
        guarded(10);
        block = malloc(24);
        free(block);
        pthread_mutex_unlock(&outer);
        unguarded(30);
    }
    return unused;
}

static void take_late(int times)
{
    for (int i = 0; i < times; i++) {
        pthread_mutex_lock(&late);
        pthread_mutex_unlock(&late);
    }
}

static void on_alarm(int number)
{
    (void)number;
    signals++;
}

/* Nearly all of this loop's time is the library's, so that is where the signals land. */
static void be_interrupted(void)
{
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
    take_late(50000);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 0}, {0, 0}}, NULL);
}

int main(int argc, char **argv)
{
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        pthread_create(&threads[i], NULL, work, NULL);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);

    const char *step = argc > 1 ? argv[1] : "";
    if (strcmp(step, "kill") == 0 && fork() == 0) {
        kill(getppid(), SIGKILL);
    } else if (strcmp(step, "kill") == 0) {
        pause();
    } else if (strcmp(step, "fork") == 0) {
        take_late(fork() == 0 ? 7 : 5);
        wait(NULL);
    } else if (strcmp(step, "mark") == 0) {
        HOTLOOP_START();
        take_late(3);
        HOTLOOP_STOP();
        take_late(100);
    } else if (strcmp(step, "alarm") == 0) {
        be_interrupted();
    }
    return 0;
}
