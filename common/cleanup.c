/*
 * A signal handler can reach only globals, so this list is the library's one exception to having
 * none. The handler may run at any moment and takes no lock: nodes are reused but never freed, and
 * a path belongs to whoever swaps it out of its node.
 */
#include "common/cleanup.h"

#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/array.h"

enum {
    MAX_SWEEPS = 4 /* of a folder in which a tool is still making files */
};

typedef struct node {
    char *_Atomic path; /* NULL if the node is free */
    struct node *next;
} node;

static node *_Atomic lists[HL_CLEANUP_IF_EMPTY + 1];
static pthread_mutex_t editing = PTHREAD_MUTEX_INITIALIZER;
static pid_t owner;

/* nftw and readdir allocate, which a handler must not. */
static void remove_at(int parent, const char *name) /* NOLINT(misc-no-recursion) */
{
    if (unlinkat(parent, name, 0) == 0)
        return;
    for (int i = 0; i < MAX_SWEEPS && unlinkat(parent, name, AT_REMOVEDIR) != 0; i++) {
        int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
        if (folder < 0)
            return;
        _Alignas(struct dirent64) char entries[2048];
        for (ssize_t size; (size = getdents64(folder, entries, sizeof entries)) > 0;) {
            for (ssize_t at = 0; at < size;) {
                const struct dirent64 *entry = (const void *)(entries + at);
                if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
                    remove_at(folder, entry->d_name);
                at += entry->d_reclen;
            }
        }
        close(folder);
    }
}

void hl_cleanup_remove(const char *path)
{
    remove_at(AT_FDCWD, path);
}

static void remove_listed(hl_cleanup_reach reach)
{
    for (node *n = lists[reach]; n; n = n->next) {
        const char *path = atomic_exchange(&n->path, NULL);
        if (path && reach == HL_CLEANUP_ALL)
            hl_cleanup_remove(path);
        else if (path)
            rmdir(path);
    }
}

static void clean_up_and_die(int number)
{
    static atomic_flag dying = ATOMIC_FLAG_INIT;
    if (getpid() == owner) { /* and not a child that has yet to exec */
        if (atomic_flag_test_and_set(&dying))
            return; /* another thread has the first signal */
        remove_listed(HL_CLEANUP_ALL);
        remove_listed(HL_CLEANUP_IF_EMPTY);
    }
    signal(number, SIG_DFL);
    kill(getpid(), number);
}

void hl_cleanup_catch_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU, SIGXFSZ};
    struct sigaction old, action = {.sa_handler = clean_up_and_die, .sa_flags = SA_RESTART};
    sigfillset(&action.sa_mask);
    owner = getpid();
    for (size_t i = 0; i < HL_LENGTH(numbers); i++)
        if (sigaction(numbers[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            sigaction(numbers[i], &action, NULL);
}

void hl_cleanup_add(const char *path, hl_cleanup_reach reach)
{
    pthread_mutex_lock(&editing);
    node *n = lists[reach];
    while (n && n->path)
        n = n->next;
    if (!n && (n = calloc(1, sizeof *n))) {
        n->next = lists[reach];
        lists[reach] = n;
    }
    if (n)
        n->path = strdup(path);
    pthread_mutex_unlock(&editing);
}

void hl_cleanup_forget(const char *path)
{
    pthread_mutex_lock(&editing);
    for (size_t reach = 0; reach < HL_LENGTH(lists); reach++) {
        for (node *n = lists[reach]; n; n = n->next) {
            const char *listed = n->path;
            if (listed && strcmp(listed, path) == 0)
                free(atomic_exchange(&n->path, NULL));
        }
    }
    pthread_mutex_unlock(&editing);
}
