/* Stands in for usleep, and exits with 1 unless our unwinder finds the stack that libgcc's does. */
#include <execinfo.h>
#include <stdlib.h>
#include <unistd.h>

#include "traces/interpose/library/emit.h"
#include "traces/interpose/library/unwind.h"

enum {
    ROOM = 64
};

void hl_emit_new_code(void)
{
}

/* As in the library, the stack is taken some calls below the wrapper. */
static __attribute__((noinline)) uint32_t take_stack(hl_caller caller, uint64_t *frames)
{
    volatile uint32_t depth = hl_unwind(caller, frames, ROOM);
    return depth;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
__attribute__((visibility("default"))) int usleep(useconds_t length)
{
    void *theirs[ROOM];
    uint64_t ours[ROOM];
    uint32_t depth = (uint32_t)backtrace(theirs, ROOM) - 1;
    for (int cached = 0; cached < 2; cached++) {
        if (take_stack(CALLER, ours) != depth)
            exit(1);
        for (uint32_t i = 0; i < depth; i++)
            if (ours[i] != (uintptr_t)theirs[i + 1] - 1)
                exit(1);
    }
    return write(STDOUT_FILENO, "same\n", 5) != 5;
}
