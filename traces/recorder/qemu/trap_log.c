/*
 * The lines that matter are these. QEMU writes those of one trap under its big lock.
 *
 *     riscv_cpu_do_interrupt: hart:0, async:1, cause:00000007, epc:0x80000028, ...
 *
 *     Taking exception 5 [IRQ] on CPU 0
 *     ...with ELR 0x40000100                           AArch64
 *     ...taking pending nonsecure exception 15         M-profile
 */
#include "traces/recorder/qemu/trap_log.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* In bytes. Only those between `released` and the end take memory. */
#define MAX_LOG ((size_t)1 << 42)

enum {
    RELEASE_STEP = 1 << 20,
    MAX_LINE = 256
};

const char *hl_trap_log_unread;
static char *released;
static hl_logged_traps *traps;
static size_t cpu_count;
static hl_logged_traps *latest; /* of the processor that the lines are about, or NULL */

bool hl_trap_log_open(int fd, hl_logged_traps *by_cpu, size_t cpus)
{
    traps = by_cpu;
    cpu_count = cpus;
    void *log = MAP_FAILED;
    if (ftruncate(fd, MAX_LOG) == 0)
        log = mmap(NULL, MAX_LOG, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, fd, 0);
    close(fd);
    hl_trap_log_unread = released = log;
    return log != MAP_FAILED;
}

static uint64_t number_after(const char *line, const char *label, int base)
{
    const char *at = strstr(line, label);
    return at ? strtoull(at + strlen(label), NULL, base) : 0;
}

static bool starts(const char *line, const char *text)
{
    return strncmp(line, text, strlen(text)) == 0;
}

static void add(uint64_t cpu, hl_logged_trap trap)
{
    latest = cpu < cpu_count && traps[cpu].count < HL_MAX_LOGGED_TRAPS ? &traps[cpu] : NULL;
    if (!latest)
        return;
    latest->items[latest->count] = trap;
    __atomic_store_n(&latest->count, latest->count + 1, __ATOMIC_RELAXED);
}

/* The names of interrupts are IRQ, FIQ and NMI, with or without "Virtual", and "Virtual SERR". */
static bool names_fault(const char *line)
{
    return !strstr(line, "IRQ") && !strstr(line, "FIQ") && !strstr(line, "NMI") &&
           !strstr(line, "SERR");
}

static void take_line(const char *line)
{
    hl_logged_trap *trap = latest && latest->count ? &latest->items[latest->count - 1] : NULL;
    if (starts(line, "riscv_cpu_do_interrupt:")) {
        add(number_after(line, "hart:", 10),
            (hl_logged_trap){.pc = number_after(line, "epc:", 16),
                             .entered = true,
                             .is_fault = !number_after(line, "async:", 10)});
    } else if (starts(line, "Taking exception ")) {
        add(number_after(line, "on CPU ", 10),
            (hl_logged_trap){.exception = (hl_arm_exception)number_after(line, "exception ", 10),
                             .is_fault = names_fault(line)});
    } else if (trap && (starts(line, "...with ELR ") || starts(line, "...taking pending "))) {
        trap->pc = number_after(line, "ELR ", 16);
        trap->entered = true;
    }
}

void hl_trap_log_read(void)
{
    const char *at = hl_trap_log_unread;
    for (const char *end; (end = strchr(at, '\n')); at = end + 1) {
        char line[MAX_LINE] = {0};
        memcpy(line, at, end - at < MAX_LINE ? (size_t)(end - at) : MAX_LINE - 1);
        take_line(line);
    }
    __atomic_store_n(&hl_trap_log_unread, at, __ATOMIC_RELEASE);
    for (; at - released >= RELEASE_STEP; released += RELEASE_STEP)
        madvise(released, RELEASE_STEP, MADV_REMOVE);
}
