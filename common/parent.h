/* Which process another is the child of. */
#ifndef HL_COMMON_PARENT_H
#define HL_COMMON_PARENT_H

#include <sys/types.h>

/* 0 if the process has gone, or has no parent. */
pid_t hl_parent_of(pid_t process);

#endif
