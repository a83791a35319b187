/* Signals that arrive at known instructions: from kill, nested, and from faults in mid-block. */
#include "bare.h"

enum {
    FPE = 8,
    USR1 = 10,
    SEGV = 11,
    USR2 = 12,
    PAGE = 4096,
    READ_WRITE = 3
};
enum {
    WITH_INFO = 4,
    WITH_RESTORER = 0x4000000,
    ON_STACK = 0x8000000
};

/* Where the interrupted registers lie in a ucontext_t, in words. */
#ifdef __x86_64__
enum {
    SAVED_CX = 19
};
__asm__("restorer: mov $15, %eax; syscall");
#else
enum {
    SAVED_CX = 15
};
__asm__("restorer: mov $173, %eax; int $0x80");
#endif
void restorer(void);

static _Alignas(PAGE) volatile unsigned guarded[PAGE / sizeof(unsigned)];
static char other_stack[16 * PAGE];
static volatile unsigned sink;

static void raise_signal(long number)
{
    system_call(KILL, system_call(GETPID, 0, 0, 0, 0), number, 0, 0);
}

static void handler(int number, void *info, long *context)
{
    for (unsigned i = 0; i < 3; i++)
        sink++;
    if (number == SEGV)
        system_call(MPROTECT, (long)guarded, PAGE, READ_WRITE, 0);
    if (number == FPE)
        context[SAVED_CX] = 1;
    if (number == USR1)
        raise_signal(USR2);
}

static void catch (long number, long flags)
{
    static long action[5];
    action[0] = (long)handler;
    action[1] = flags | WITH_INFO | WITH_RESTORER;
    action[2] = (long)restorer;
    system_call(RT_SIGACTION, number, (long)action, 0, 8);
}

/* 3 * value + 1, unless a register is stale when the store is retried. */
static NOINLINE unsigned fault_in_mid_block(unsigned value)
{
    system_call(MPROTECT, (long)guarded, PAGE, 0, 0);
    __asm__ volatile("nop; lea (%0,%0,2), %0; mov %0, %1; inc %0"
                     : "+d"(value), "=m"(guarded[0])
                     :
                     : "cc");
    return value;
}

/* 42, once the handler has changed the divisor. Valgrind saves the registers for the store. */
static NOINLINE unsigned divide_by_zero(unsigned divisor)
{
    unsigned quotient;
    __asm__ volatile("mov $42, %%eax; xor %%edx, %%edx; mov %%eax, %2; nop; div %%ecx"
                     : "=&a"(quotient), "+c"(divisor), "=m"(sink)
                     :
                     : "edx", "cc");
    return quotient;
}

void start(void)
{
    static long stack[3];
    stack[0] = (long)other_stack;
    stack[2] = sizeof other_stack;
    system_call(SIGALTSTACK, (long)stack, 0, 0, 0);
    catch (USR1, 0);
    catch (USR2, ON_STACK);
    catch (SEGV, ON_STACK);
    catch (FPE, 0);
    for (unsigned i = 0; i < 4; i++) {
        raise_signal(USR1);
        if (fault_in_mid_block(i) != 3 * i + 1 || divide_by_zero(guarded[1]) != 42)
            leave(1);
    }
    leave(0);
}
