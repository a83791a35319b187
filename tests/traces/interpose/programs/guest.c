/* A plug-in that takes a lock once as it is loaded, and 100 times when it is entered. */
#include "scenes.h"

void enter(void);
int omp_get_num_threads(void);

static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;

static void *pass(void *unused)
{
    pthread_mutex_lock(&gate);
    pthread_mutex_unlock(&gate);
    return unused;
}

__attribute__((constructor)) static void start(void)
{
    pthread_key_t key;
    CHECK(pthread_key_create(&key, NULL) == 0 && !pthread_getspecific(key));
    pass(NULL);
}

#ifdef OWN_SLEEP
int usleep(useconds_t microseconds)
{
    return (int)microseconds;
}
#endif

void enter(void)
{
#if defined(_OPENMP)
#pragma omp parallel for num_threads(2) schedule(dynamic)
    for (int i = 0; i < 100; i++) {
        CHECK(omp_get_num_threads() == 2);
        pass(NULL);
    }
#elif defined(THREADS)
    for (int i = 0; i < 100; i++)
        pthread_join(spawn(pass, NULL), NULL);
#else
    for (int i = 0; i < 100; i++)
        pass(NULL);
#endif
#ifdef OWN_SLEEP
    CHECK(usleep(7) == 7);
#endif
}
