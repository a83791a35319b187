/* Races of several kinds. Each argument adds a step; the tests find the lines by their comments. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

int counter, copy, cells[8];
atomic_int flag;

static void *work(void *block)
{
    pthread_setname_np(pthread_self(), "a<b>&c");
    counter++; /* counter */
    for (int i = 0; i < 8; i++)
        cells[i] = i;                                      /* cells */
    *(int *)block = 1;                                     /* block */
    atomic_store_explicit(&flag, 1, memory_order_release); /* flag */
    copy = atomic_load(&flag);                             /* copy */
    return NULL;
}

static void race(void)
{
    int *block = malloc(sizeof *block); /* allocation */
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, work, block);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    free(block);
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "race") == 0)
            race();
        else if (strcmp(argv[i], "fork") == 0 && fork() != 0)
            return wait(NULL) < 0;
        else if (strcmp(argv[i], "exec") == 0)
            execl("/bin/true", "true", (char *)NULL);
        else if (strcmp(argv[i], "crash") == 0)
            abort();
        else if (strcmp(argv[i], "hang") == 0 && fclose(fopen("hanging", "w")) == 0)
            pause();
    }
    puts("the program's own output");
    return argc > 1 && strcmp(argv[argc - 1], "fail") == 0 ? 3 : 0;
}
