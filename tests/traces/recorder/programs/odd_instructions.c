/* Instructions that Valgrind translates into something other than what the processor retires. */
#include "bare.h"

#ifdef __x86_64__
#define AX "%%rax"
#define JUMP_IF_NO_COUNT "jrcxz"
#define BELOW_RED_ZONE(code) "lea -128(%%rsp), %%rsp\n" code "\nlea 128(%%rsp), %%rsp"
#else
#define AX "%%eax"
#define JUMP_IF_NO_COUNT "jecxz"
#define BELOW_RED_ZONE(code) code
#endif

static char first[64] = "the quick brown fox", second[64];
static long counter;

#define STRING(instruction, count, byte)                                                           \
    do {                                                                                           \
        char *from = first, *to = second;                                                          \
        unsigned long left = count;                                                                \
        __asm__ volatile(instruction                                                               \
                         : "+S"(from), "+D"(to), "+c"(left)                                        \
                         : "a"(byte)                                                               \
                         : "memory", "cc");                                                        \
    } while (0)

/* These look like loops to Valgrind. */
static NOINLINE void repeat(unsigned long count)
{
    STRING("rep stosb", count, 'x');
    STRING("rep movsb", count, 0);
    STRING("repe cmpsb", count + 3, 0);
    STRING("repne scasb", count, 'q');
    STRING("xor %%ecx, %%ecx; rep stosb", 0, 0);
}

/* These get a branch back to themselves, to retry. */
static NOINLINE void lock(long value)
{
    __asm__ volatile("lock add %1, %0; lock xadd %1, %0; xchg %1, %0; lock cmpxchg %1, %0; pause"
                     : "+m"(counter), "+a"(value)
                     :
                     : "cc");
}

/* These do not end a block. */
static NOINLINE void count_down(unsigned long count)
{
    __asm__ volatile(JUMP_IF_NO_COUNT " 2f\n"
                                      "1: nop; loop 1b\n"
                                      "2: mov $5, %%ecx\n"
                                      "3: cmp $2, %%ecx; loopne 3b\n"
                                      "mov $3, %%ecx\n"
                                      "4: loop 4b\n" JUMP_IF_NO_COUNT " 5f; nop\n"
                                      "5: inc %%ecx; " JUMP_IF_NO_COUNT " 5b"
                     : "+c"(count)
                     :
                     : "cc");
}

/* These could vanish. */
static NOINLINE void go_nowhere(unsigned long value)
{
    __asm__ volatile(BELOW_RED_ZONE("jmp 1f\n"
                                    "1: test $1, %%al; jz 2f\n"
                                    "2: jnz 3f\n"
                                    "3: call 4f\n"
                                    "4: pop " AX "; call 5f\n"
                                    "5: nop; pop " AX)
                     : "+a"(value)
                     :
                     : "cc");
}

/* Valgrind's optimiser knows where these lead. */
static NOINLINE void foregone(void)
{
    __asm__ volatile(BELOW_RED_ZONE("xor %%eax, %%eax; jz 1f; nop\n"
                                    "1: xor %%eax, %%eax; jnz 1b\n"
                                    "mov $2f, %%eax; jmp *" AX "; nop\n"
                                    "2: mov $3f, %%eax; call *" AX "; call 4f; jmp 5f\n"
                                    "3: rep ret\n"
                                    "4: ret $0\n"
                                    "5: mov $6f, %%eax; push " AX "; ret\n"
                                    "6: mov $7f, %%eax; jmp *" AX "\n"
                                    "7:")
                     :
                     :
                     : "eax", "cc");
}

/* Valgrind turns half of the conditions round. */
static NOINLINE void every_condition(long a, long b)
{
    __asm__ volatile(".irp condition, o, no, b, ae, e, ne, be, a, s, ns, p, np, l, ge, le, g\n"
                     "cmp %1, %0; j\\condition 1f; nop\n"
                     "1: cmp %0, %1; j\\condition 2f; .fill 130, 1, 0x90\n"
                     "2:\n"
                     ".endr"
                     :
                     : "r"(a), "r"(b)
                     : "cc");
}

void start(void)
{
    for (unsigned long i = 0; i < 6; i++) {
        repeat(i * 4);
        lock((long)i);
        count_down(i);
        go_nowhere(i);
        foregone();
        every_condition((long)i, 3);
        system_call(GETPID, 0, 0, 0, 0);
    }
    leave(0);
}
