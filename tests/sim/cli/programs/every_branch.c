/* Runs each kind of x86-64 instruction that is a branch, or could be mistaken for one. */
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static volatile int sink;
static jmp_buf escape;

static void on_signal(int number)
{
    sink += number;
}

__attribute__((noinline)) static void leaf(int value)
{
    sink ^= value;
}

__attribute__((noinline)) static void choose(int value)
{
    switch (value % 7) {
    case 0:
        sink += 3;
        break;
    case 1:
        sink *= 5;
        break;
    case 2:
        sink = (int)getpid() > 0;
        break;
    case 3:
        sink >>= 1;
        break;
    case 4:
        sink |= value;
        break;
    case 5:
        sink -= 9;
        break;
    default:
        sink = 0;
    }
    leaf(value);
}

__attribute__((noinline)) static void odd_instructions(long count)
{
    char buffer[16];
    __asm__ volatile("lea -128(%%rsp), %%rsp\n" /* past the red zone */
                     "mov %1, %%rdi; mov $16, %%ecx; rep stosb\n"
                     "mov %0, %%rcx; jrcxz 2f; 1: loop 1b; 2:\n"
                     "call 3f; 3: pop %%rax\n"   /* a call to the next instruction */
                     "test %0, %0; jne 4f; 4:\n" /* a branch to its own fall-through */
                     "lea 5f(%%rip), %%rax; notrack jmp *%%rax; 5:\n"
                     "test $1, %0; je 6f; lock; 6: incb (%1)\n" /* a jump past a prefix */
                     "mov $39, %%eax; syscall\n"
                     "call 7f; jmp 8f; 7: rep ret; 8:\n"
                     "lea 128(%%rsp), %%rsp"
                     :
                     : "r"(count), "r"(buffer)
                     : "rax", "rcx", "rdi", "r11", "cc", "memory");
}

__attribute__((noinline)) static void sink_and_escape(int depth) /* NOLINT(misc-no-recursion) */
{
    if (!depth)
        longjmp(escape, 1);
    if (depth > 0)
        sink_and_escape(depth - 1);
    sink++;
}

__attribute__((noinline)) static void catch_escape(void)
{
    if (!setjmp(escape))
        sink_and_escape(3);
}

static int compare(const void *left, const void *right)
{
    return *(const int *)left - *(const int *)right;
}

int main(void)
{
    int values[100];
    signal(SIGUSR1, on_signal);
    for (int i = 0; i < 100; i++) {
        values[i] = i * 37 % 101;
        choose(i);
        odd_instructions(i % 3);
        if (i % 10 == 3)
            raise(SIGUSR1);
        if (i % 25 == 4)
            catch_escape();
    }
    qsort(values, 100, sizeof *values, compare);
    return 0;
}
