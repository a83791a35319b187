/*
 * Two threads take two locks in opposite order.
 *
 *     lock_order         one goes after the other, so it finishes: a potential deadlock
 *     lock_order hang    each waits until the other has its first lock: an actual one
 *
 * With -DMENDED, both first take a gate lock, and there is neither.
 */
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

#ifdef MENDED
static const bool gated = true;
#else
static const bool gated = false;
#endif

static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t left = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t right = PTHREAD_MUTEX_INITIALIZER;
static bool hang;
static atomic_int holding, finished;

static void await(atomic_int *counter, int least)
{
    while (*counter < least)
        usleep(1000);
}

static void enter(void)
{
    if (gated)
        pthread_mutex_lock(&gate);
}

static void meet(void)
{
    holding++;
    await(&holding, hang && !gated ? 2 : 0);
}

static void leave(void)
{
    pthread_mutex_unlock(&left);
    pthread_mutex_unlock(&right);
    if (gated)
        pthread_mutex_unlock(&gate);
    finished++;
}

static void *left_then_right(void *unused)
{
    enter();
    pthread_mutex_lock(&left); /* holds left */
    meet();
    pthread_mutex_lock(&right); /* wants right */
    leave();
    return unused;
}

static void *right_then_left(void *unused)
{
    await(&finished, hang ? 0 : 1);
    enter();
    pthread_mutex_lock(&right); /* holds right */
    meet();
    pthread_mutex_lock(&left); /* wants left */
    leave();
    return unused;
}

int main(int argc, char **argv)
{
    hang = argc > 1 && strcmp(argv[1], "hang") == 0;
    pthread_t first, second;
    if (pthread_create(&first, NULL, left_then_right, NULL) != 0 ||
        pthread_create(&second, NULL, right_then_left, NULL) != 0)
        return 1;
    pthread_join(first, NULL);
    pthread_join(second, NULL);
    return 0;
}
