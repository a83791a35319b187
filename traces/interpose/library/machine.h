/* All that the library knows of the instruction set, which is x86-64 or AArch64. */
#ifndef HL_TRACES_INTERPOSE_LIBRARY_MACHINE_H
#define HL_TRACES_INTERPOSE_LIBRARY_MACHINE_H

#include <stdint.h>

#ifdef __x86_64__

/* Registers, as DWARF numbers them. */
enum {
    HL_FRAME_POINTER = 6,
    HL_STACK_POINTER = 7,
    HL_RETURN_ADDRESS = 16,
};

/* Whether the saved frame pointer and return address always lie at the top of their frame. */
#define HL_RECORD_ENDS_FRAME 1

/* Assembly that jumps to the function in the first, or the third, argument. */
#define HL_JUMP_TO_FIRST "jmp *%rdi\n"
#define HL_JUMP_TO_THIRD "jmp *%rdx\n"

/* Assembly that calls `chooser`, and jumps to its result with the same three arguments. */
#define HL_JUMP_TO_RESULT_OF(chooser)                                                              \
    "push %rdi; push %rsi; push %rdx\n"                                                            \
    "call " chooser "\n"                                                                           \
    "pop %rdx; pop %rsi; pop %rdi\n"                                                               \
    "jmp *%rax\n"

/* A return address that was read from the stack, without its signature. */
static inline uintptr_t hl_plain_address(uintptr_t stored)
{
    return stored;
}

#else

enum {
    HL_FRAME_POINTER = 29,
    HL_STACK_POINTER = 31,
    HL_RETURN_ADDRESS = 30,
};

#define HL_RECORD_ENDS_FRAME 0

/* Where branch targets are checked, only a jump through x16 or x17 may enter a function. */
#define HL_JUMP_TO_FIRST "mov x16, x0; br x16\n"
#define HL_JUMP_TO_THIRD "mov x16, x2; br x16\n"

#define HL_JUMP_TO_RESULT_OF(chooser)                                                              \
    "hint 34 // bti c\n"                                                                           \
    "stp x0, x1, [sp, -32]!; stp x2, x30, [sp, 16]\n"                                              \
    "bl " chooser "\n"                                                                             \
    "mov x16, x0\n"                                                                                \
    "ldp x2, x30, [sp, 16]; ldp x0, x1, [sp], 32\n"                                                \
    "br x16\n"

static inline uintptr_t hl_plain_address(uintptr_t stored)
{
    register uintptr_t link __asm__("x30") = stored;
    __asm__("hint 7 // xpaclri, which does nothing without pointer authentication" : "+r"(link));
    return link;
}

#endif

#endif
