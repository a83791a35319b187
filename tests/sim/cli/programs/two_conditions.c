/* Waits at one line for each of two condition variables, with a time limit that has passed. */
#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t conditions[] = {PTHREAD_COND_INITIALIZER, PTHREAD_COND_INITIALIZER};

int main(void)
{
    pthread_mutex_lock(&mutex);
    for (int i = 0; i < 2; i++)
        pthread_cond_timedwait(&conditions[i], &mutex, &(struct timespec){0});
    return pthread_mutex_unlock(&mutex);
}
