/* A parent that loops 100 times, a child 200 and an exec'd program 300, in various ways. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "counted.h"

COUNTED_LOOP(in_parent)
COUNTED_LOOP(in_child)
COUNTED_LOOP(in_exec)

static void close_everything(void)
{
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    for (rlim_t fd = 0; fd < limit.rlim_cur + 64 && fd < 70000; fd++)
        close((int)fd);
    closefrom(0);
}

static int be_child(const char *way, const char *self)
{
    if (strcmp(way, "orphan") == 0)
        usleep(200000);
    if (strcmp(way, "failed-exec") == 0)
        execl("/no/such/program", "program", NULL);
    in_child(200);
    if (strcmp(way, "system") == 0)
        return setenv("SELF", self, 1) || system("\"$SELF\" exec") != 0;
    execl(self, "renamed", "exec", NULL);
    return 1;
}

int main(int argc, char **argv)
{
    const char *way = argv[1];
    if (strcmp(way, "exec") == 0) {
        in_exec(300);
        return 0;
    }
    char self[4096];
    if (!realpath(argv[0], self) || (strcmp(way, "chdir") == 0 && chdir("/") != 0))
        return 1;
    if (strcmp(way, "close") == 0)
        close_everything();

    in_parent(60); /* the child must not inherit these */
    pid_t child = fork();
    if (child == 0)
        return be_child(way, self);
    in_parent(40);
    int status = 0;
    return strcmp(way, "orphan") != 0 && (waitpid(child, &status, 0) != child || status != 0);
}
