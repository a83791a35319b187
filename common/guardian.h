/*
 * Stands between a user and the program that a command runs for them: passes signals on, and as a
 * subreaper inherits the program's orphans, so that it knows when the last of them has ended.
 */
#ifndef HL_COMMON_GUARDIAN_H
#define HL_COMMON_GUARDIAN_H

#include <signal.h>
#include <stdbool.h>

/* The signal state that the program is to inherit. */
typedef struct hl_inheritance {
    sigset_t mask;
    struct sigaction on_child;
} hl_inheritance;

/* Returns a descriptor that delivers our signals, SIGCHLD among them, or -1. End it either way. */
int hl_guardian_begin(hl_inheritance *before);

/* Takes one signal, and passes it to `program` unless that is 0. True if it asks us to stop. */
bool hl_guardian_take_signal(int signals, pid_t program);

/* Call it once the program has started, which then keeps the limit that it was given. */
void hl_guardian_allow_many_descriptors(void);

void hl_guardian_end(int signals, const hl_inheritance *before);

#endif
