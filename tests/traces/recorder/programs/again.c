/* Runs itself a second time; with the argument `unlink`, after removing its own file. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "again") == 0)
        return puts("second run") < 0;
    if (argc > 1)
        unlink(argv[0]);
    execl("/proc/self/exe", argv[0], "again", NULL);
    return 3;
}
