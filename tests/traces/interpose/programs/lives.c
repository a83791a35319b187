/* Ways for a process to begin and end, and to hide from observation. */
#include <dlfcn.h>
#include <linux/futex.h>
#include <signal.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "scenes.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char **rest;

static void take(int times)
{
    while (times--) {
        pthread_mutex_lock(&lock);
        pthread_mutex_unlock(&lock);
    }
}

static void five(void)
{
    take(5);
}

static void killed(void)
{
    take(1000);
    raise(SIGKILL);
}

static void family(void)
{
    take(1);
    if (fork() == 0) {
        take(2);
        _exit(12);
    }
    wait(NULL);
    if (_Fork() == 0) { /* runs no fork handlers */
        take(3);
        raise(SIGKILL);
    }
    wait(NULL);
    CHECK(execlp("/nowhere", "nowhere", NULL) == -1);
    take(3);
    execl("/proc/self/exe", "again", "five", NULL);
}

/* Each worker computes for 50 ms, and makes no call that is observed. */
static void workers(void)
{
    for (int i = 0; i < 3; i++) {
        if (fork() == 0) {
            while (clock() < CLOCKS_PER_SEC / 20)
                continue;
            exit(0);
        }
    }
    while (wait(NULL) > 0)
        continue;
}

/* The worker outlives its parent. */
static void dropped(void)
{
    CHECK(setuid(65534) == 0);
    if (fork() == 0)
        take(1000);
}

/* Makes some megabytes of file, all after the first second. */
static void growing(void)
{
    take(1);
    usleep(1200000);
    take(5000000);
}

static void launch(void)
{
    CHECK(posix_spawn(NULL, rest[0], NULL, NULL, rest, environ) == 0);
    wait(NULL);
}

static void plugins(void)
{
    for (char **path = rest; *path; path++) {
        void *plugin = dlopen(*path, RTLD_NOW | RTLD_LOCAL);
        void (*enter)(void);
        CHECK(plugin && (*(void **)&enter = dlsym(plugin, "enter")));
        enter();
        dlclose(plugin);
    }
}

/* Fills its ring many times over once the collector has been killed. */
static void orphaned(void)
{
    take(10);
    while (access(rest[0], F_OK) != 0)
        usleep(10000);
    kill(getppid(), SIGKILL);
    take(100000);
    puts("ran on");
}

static void futex_by_library(void)
{
    int word = 0;
    syscall(SYS_futex, &word, FUTEX_WAIT, 0, &(struct timespec){0, 1000});
}

static void futex_by_instruction(void)
{
    int word = 0;
    long number = SYS_futex;
    struct timespec length = {1, 0};
    register struct timespec *limit __asm__("r10") = &length;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(&word), "S"(FUTEX_WAIT), "d"(0), "r"(limit)
                     : "rcx", "r11", "memory");
}

static int do_nothing(void *unused)
{
    return 0;
}

static void cloned(void)
{
    static _Alignas(16) char stack[1 << 16];
    waitpid(clone(do_nothing, stack + sizeof stack, CLONE_VM | SIGCHLD, NULL), NULL, 0);
}

/* The new thread pauses for ever, and touches no memory. */
static void cloned_by_instruction(void)
{
    long number = SYS_clone;
    __asm__ volatile("syscall; test %%eax, %%eax; jnz 2f; 1: mov %2, %%eax; syscall; jmp 1b; 2:"
                     : "+a"(number)
                     : "D"(CLONE_VM | CLONE_SIGHAND | CLONE_THREAD), "i"(SYS_pause), "S"(0)
                     : "rcx", "r11", "memory");
    sleep(1);
}

int main(int argc, char **argv)
{
    rest = argv + 2;
    SCENE(five);
    SCENE(killed);
    SCENE(family);
    SCENE(workers);
    SCENE(dropped);
    SCENE(growing);
    SCENE(launch);
    SCENE(plugins);
    SCENE(orphaned);
    SCENE(futex_by_library);
    SCENE(futex_by_instruction);
    SCENE(cloned);
    SCENE(cloned_by_instruction);
    return 98;
}
