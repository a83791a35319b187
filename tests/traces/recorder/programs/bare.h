/* The little that a freestanding program needs, in 64-bit and 32-bit code. Link with -e start. */
#ifndef BARE_H
#define BARE_H

#define NOINLINE __attribute__((noinline))
#define ENTRY __attribute__((force_align_arg_pointer, noreturn))

ENTRY void start(void);

#ifdef __x86_64__
enum {
    EXIT = 60,
    GETPID = 39,
    KILL = 62,
    MPROTECT = 10,
    RT_SIGACTION = 13,
    SIGALTSTACK = 131
};

static inline long system_call(long number, long a, long b, long c, long d)
{
    register long fourth __asm__("r10") = d;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(fourth)
                     : "rcx", "r11", "memory");
    return number;
}
#else
enum {
    EXIT = 1,
    GETPID = 20,
    KILL = 37,
    MPROTECT = 125,
    RT_SIGACTION = 174,
    SIGALTSTACK = 186
};

static inline long system_call(long number, long a, long b, long c, long d)
{
    __asm__ volatile("int $0x80" : "+a"(number) : "b"(a), "c"(b), "d"(c), "S"(d) : "memory");
    return number;
}
#endif

static inline __attribute__((noreturn)) void leave(long status)
{
    for (;;)
        system_call(EXIT, status, 0, 0, 0);
}

#endif
