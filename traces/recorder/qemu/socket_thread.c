/* The thread ends with the process or at an exec, which closes the socket and tells the collector.
 */
#include "traces/recorder/qemu/socket_thread.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

typedef struct request {
    void (*job)(int socket, void *data);
    void *data;
} request;

static int own_socket;
static bool has_own_table;
static sem_t work, done;
static unsigned unsent;
static const request *wanted;

static void wait_for(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0)
        continue; /* a signal for the program came */
}

static void keep_only_the_socket(void)
{
    has_own_table = close_range((unsigned)own_socket + 1, ~0U, CLOSE_RANGE_UNSHARE) == 0;
    if (has_own_table && own_socket > 0)
        close_range(0, (unsigned)own_socket - 1, 0);
}

static void *serve(void *unused)
{
    keep_only_the_socket();
    sem_post(&done);
    for (;;) {
        wait_for(&work);
        const request *taken = __atomic_exchange_n(&wanted, NULL, __ATOMIC_ACQUIRE);
        for (unsigned count = __atomic_exchange_n(&unsent, 0, __ATOMIC_ACQUIRE); count; count--)
            send(own_socket, "", 1, MSG_NOSIGNAL);
        if (taken) {
            taken->job(own_socket, taken->data);
            sem_post(&done);
        }
    }
    return unused;
}

static bool create_without_signals(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    bool created = pthread_create(&thread, NULL, serve, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return created;
}

bool hl_socket_thread_start(int socket)
{
    own_socket = socket;
    unsent = 0;
    wanted = NULL;
    sem_init(&work, 0, 0);
    sem_init(&done, 0, 0);
    bool created = create_without_signals();
    if (created)
        wait_for(&done);
    if (socket >= 0 && (!created || has_own_table))
        close(socket);
    return created;
}

void hl_socket_thread_notify(void)
{
    __atomic_fetch_add(&unsent, 1, __ATOMIC_RELEASE);
    sem_post(&work);
}

void hl_socket_thread_run(void (*job)(int socket, void *data), void *data)
{
    const request asked = {job, data};
    __atomic_store_n(&wanted, &asked, __ATOMIC_RELEASE);
    sem_post(&work);
    wait_for(&done);
}
