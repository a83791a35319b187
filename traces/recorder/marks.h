/*
 * <hotloop/marks.h>: lets a program say which parts of its run `hotloop record` keeps.
 *
 *     load_input();
 *     HOTLOOP_START();
 *     solve();
 *     HOTLOOP_STOP();
 *
 * A mark acts on all threads, and may be passed any number of times. If the first one reached is
 * HOTLOOP_START, what came before it is left out. Outside the recorder a mark does nothing, in
 * about ten instructions. There is nothing to link, and firmware can use marks too.
 */
#ifndef HOTLOOP_MARKS_H
#define HOTLOOP_MARKS_H

/* Valgrind hears of a mark by a client request, and QEMU's plug-in by an instruction with no
 * effect. */
#define HOTLOOP_REQUEST_START 0x484c0000 /* 'H', 'L' */
#define HOTLOOP_REQUEST_STOP 0x484c0001

/* Tells `record --then-kill` that a start is to come. It adds no code and no data. */
#define HOTLOOP_START()                                                                            \
    do {                                                                                           \
        __asm__ __volatile__(".ident \"HOTLOOP_START\"");                                          \
        HOTLOOP_START_HERE();                                                                      \
    } while (0)

#if defined(__riscv)

#define HOTLOOP_START_HERE() __asm__ __volatile__("slti zero, zero, 0x48c" ::: "memory")
#define HOTLOOP_STOP() __asm__ __volatile__("slti zero, zero, 0x48d" ::: "memory")

#elif defined(__arm__)

#define HOTLOOP_START_HERE()                                                                       \
    __asm__ __volatile__(".p2align 3; mov r11, r11; mov r9, r9" ::: "memory")
#define HOTLOOP_STOP() __asm__ __volatile__(".p2align 3; mov r11, r11; mov r10, r10" ::: "memory")

#elif defined(__aarch64__)

/* Either recorder may run the program. The request is spelt out: cross toolchains lack valgrind.h.
 */
#define HOTLOOP_MARK(request, number)                                                              \
    do {                                                                                           \
        volatile __UINT64_TYPE__ hotloop_words_[6] = {request, 0, 0, 0, 0, 0};                     \
        __asm__ __volatile__("mov x4, %0; ror x12, x12, #3; ror x12, x12, #13;"                    \
                             "ror x12, x12, #51; ror x12, x12, #61; orr x10, x10, x10;"            \
                             "movz xzr, #" number                                                  \
                             :                                                                     \
                             : "r"(hotloop_words_)                                                 \
                             : "x3", "x4", "memory");                                              \
    } while (0)
#define HOTLOOP_START_HERE() HOTLOOP_MARK(HOTLOOP_REQUEST_START, "0x484c")
#define HOTLOOP_STOP() HOTLOOP_MARK(HOTLOOP_REQUEST_STOP, "0x484d")

#else

#include <valgrind/valgrind.h>

#define HOTLOOP_START_HERE() VALGRIND_DO_CLIENT_REQUEST_STMT(HOTLOOP_REQUEST_START, 0, 0, 0, 0, 0)
#define HOTLOOP_STOP() VALGRIND_DO_CLIENT_REQUEST_STMT(HOTLOOP_REQUEST_STOP, 0, 0, 0, 0, 0)

#endif
#endif
