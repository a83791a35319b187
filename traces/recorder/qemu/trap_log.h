/*
 * Reads qemu-system's log of traps (-d int) while it is written. Before version 5 the interface
 * does not announce traps, and the log does in every version. It is a file in memory, whose
 * unwritten part reads as zeros, so that asking for news costs one load.
 */
#ifndef HL_TRACES_RECORDER_QEMU_TRAP_LOG_H
#define HL_TRACES_RECORDER_QEMU_TRAP_LOG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    HL_MAX_LOGGED_TRAPS = 16 /* between two blocks of one processor; later ones are dropped */
};

/* QEMU's numbers for Arm's exceptions. */
typedef enum hl_arm_exception {
    HL_ARM_UNDEFINED = 1,
    HL_ARM_SVC,
    HL_ARM_PREFETCH_ABORT,
    HL_ARM_DATA_ABORT,
    HL_ARM_IRQ,
    HL_ARM_FIQ,
    HL_ARM_BREAKPOINT,
    HL_ARM_EXCEPTION_RETURN, /* of M-profile */
} hl_arm_exception;

typedef struct hl_logged_trap {
    uint64_t pc; /* that was interrupted; 32-bit Arm's log does not say */
    hl_arm_exception exception;
    bool entered; /* the log says that a handler runs; that of 32-bit A-profile Arm never does */
    bool is_fault;
} hl_logged_trap;

typedef struct hl_logged_traps {
    size_t count;
    hl_logged_trap items[HL_MAX_LOGGED_TRAPS];
} hl_logged_traps;

extern const char *hl_trap_log_unread;

/* Maps the log, and closes `fd`. Traps will be added to by_cpu[n] for the nth of `cpus`. */
bool hl_trap_log_open(int fd, hl_logged_traps *by_cpu, size_t cpus);

/* Whether there is more to read, or a processor has traps that another has read for it. */
static inline bool hl_trap_log_has_news(const hl_logged_traps *traps)
{
    const volatile char *unread = __atomic_load_n(&hl_trap_log_unread, __ATOMIC_ACQUIRE);
    return (uint8_t)*unread | __atomic_load_n(&traps->count, __ATOMIC_RELAXED);
}

/* Reads all whole lines. Needs the lock. */
void hl_trap_log_read(void);

#endif
