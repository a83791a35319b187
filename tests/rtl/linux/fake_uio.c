/*
 * Puts the register model behind hl_uio, in place of the kernel. The linker wraps four calls, and
 * the device is a plain file that starts with "uio". One process runs the commands of its
 * arguments, which ";" separates, and the processor runs after each and while hl_uio waits.
 */
#undef NDEBUG
#include <assert.h>
#include <hotloop/device.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "hl_block.h"

/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */
int __real_main(int argc, char **argv);
int __wrap_main(int argc, char **argv);
bool __wrap_hl_block_open(hl_block *block, uintptr_t address);
ssize_t __wrap_read(int fd, void *word, size_t size);
ssize_t __wrap_write(int fd, const void *word, size_t size);

static struct hotloop_device *device;
static uint64_t cycle;
static bool unmasked;

static void retire(uint64_t pc, enum hotloop_kind kind, uint64_t next, unsigned mode)
{
    struct hotloop_branch branch = {pc, kind, next, 1, false, mode};
    assert(hotloop_device_retire(device, &branch, cycle += 10));
}

/* Ten turns of a user's loop, and a trap in which a loop of the kernel's takes its latch 4 times.
 */
static void run_processor(void)
{
    for (int i = 0; i < 10; i++)
        retire(0x1008, HOTLOOP_TAKEN, 0x1000, 0);
    retire(0x1004, HOTLOOP_TRAP, 0x8000, 0);
    for (int i = 0; i < 4; i++)
        retire(0x8018, HOTLOOP_TAKEN, 0x8010, 1);
    retire(0x8020, HOTLOOP_TRAP_RET, 0x1004, 1);
}

static uint32_t read_register(void *context, uint32_t offset)
{
    uint32_t value;
    assert(hotloop_device_read(context, offset, &value));
    return value;
}

static void write_register(void *context, uint32_t offset, uint32_t value)
{
    assert(hotloop_device_write(context, offset, value));
}

bool __wrap_hl_block_open(hl_block *block, uintptr_t address)
{
    return !memcmp((const void *)address, "uio", 3) && /* NOLINT(performance-no-int-to-ptr) */
           hl_block_open_bus(block, &(hl_block_bus){read_register, write_register, device});
}

ssize_t __wrap_write(int fd, const void *word, size_t size)
{
    assert(fd >= 0 && size == sizeof(uint32_t));
    unmasked = *(const uint32_t *)word;
    return (ssize_t)size;
}

ssize_t __wrap_read(int fd, void *word, size_t size)
{
    assert(fd >= 0 && size == sizeof(uint32_t) && unmasked);
    for (int rounds = 0; !hotloop_device_irq(device); rounds++) {
        assert(rounds < 1000);
        run_processor();
    }
    unmasked = false;
    *(uint32_t *)word = 1;
    return (ssize_t)size;
}

int __wrap_main(int argc, char **argv)
{
    bool plain = getenv("PLAIN_BLOCK");
    device = hotloop_device_create(NULL, NULL, 32, NULL, 0);
    assert(device && hotloop_device_set_features(device, plain ? 0 : 4, !plain));
    for (int first = 0, end = 1; end <= argc; end++) {
        if (end < argc && strcmp(argv[end], ";") != 0)
            continue;
        argv[end] = NULL;
        assert(__real_main(end - first, argv + first) == 0);
        run_processor();
        first = end;
    }
    return 0;
}
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */
