/* Signals are blocked and read from a descriptor, so that one poll can wait for everything. */
#include "common/guardian.h"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "common/array.h"

int hl_guardian_begin(hl_inheritance *before)
{
    static const int taken[] = {SIGCHLD, SIGINT,  SIGQUIT, SIGTERM, SIGHUP,
                                SIGUSR1, SIGUSR2, SIGPIPE, SIGXFSZ};
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &before->on_child);
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < HL_LENGTH(taken); i++) {
        struct sigaction now;
        if (sigaction(taken[i], NULL, &now) == 0 && now.sa_handler != SIG_IGN) /* as under nohup */
            sigaddset(&set, taken[i]);
    }
    sigprocmask(SIG_BLOCK, &set, &before->mask);
    return prctl(PR_SET_CHILD_SUBREAPER, 1) == 0 ? signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK)
                                                 : -1;
}

/* What the terminal sends reaches the program by itself. */
bool hl_guardian_take_signal(int signals, pid_t program)
{
    struct signalfd_siginfo signal;
    if (read(signals, &signal, sizeof signal) != sizeof signal)
        return false;
    int number = (int)signal.ssi_signo;
    bool ours = number == SIGCHLD || number == SIGPIPE || number == SIGXFSZ;
    if (!ours && program && signal.ssi_code != SI_KERNEL)
        kill(program, number);
    return !ours && number != SIGUSR1 && number != SIGUSR2;
}

void hl_guardian_allow_many_descriptors(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

void hl_guardian_end(int signals, const hl_inheritance *before)
{
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    struct signalfd_siginfo pending;
    while (signals >= 0 && read(signals, &pending, sizeof pending) > 0)
        continue;
    if (signals >= 0)
        close(signals);
    sigaction(SIGCHLD, &before->on_child, NULL);
    sigprocmask(SIG_SETMASK, &before->mask, NULL);
}
