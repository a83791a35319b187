/* Which process is the child of which. */
#ifndef HL_COMMON_PARENT_H
#define HL_COMMON_PARENT_H

#include <sys/types.h>

#include "common/array.h"

typedef HL_ARRAY(pid_t) hl_pids;

/* 0 if the process has gone, or has no parent. */
pid_t hl_parent_of(pid_t process);

/* Appends this process's children, living or not yet reaped. False if it could not list them all.
 */
bool hl_own_children(hl_pids *children);

#endif
