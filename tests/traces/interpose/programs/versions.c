/* Calls that tell today's version of a function from the old one that its library keeps too. */
#include <errno.h>
#include <spawn.h>

#include "scenes.h"

void omp_init_nest_lock(void *), omp_set_nest_lock(void *);
int omp_test_nest_lock(void *);

int main(int argc, char **argv)
{
    /* The old ones give a script without "#!" to the shell. */
    pid_t child;
    CHECK(argc == 2 && posix_spawn(&child, argv[1], NULL, NULL, argv + 1, environ) == ENOEXEC);
    CHECK(posix_spawnp(&child, argv[1], NULL, NULL, argv + 1, environ) == ENOEXEC);

    /* The old one allocates the condition, and keeps its address. */
    static pthread_cond_t condition, untouched;
    pthread_cond_signal(&condition);
    CHECK(memcmp(condition.__size, untouched.__size, sizeof condition) == 0);

    /* The old lock belongs to a thread, and not to a task. */
    long lock[2];
    omp_init_nest_lock(lock);
    omp_set_nest_lock(lock);
#pragma omp task if (0) shared(lock)
    CHECK(omp_test_nest_lock(lock) == 0);
    return 0;
}
