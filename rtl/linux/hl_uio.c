/*
 * Drives hotloop's block from Linux, through UIO; hotloop.dtsi describes the device. Build it with
 *
 *     cc -I ../driver hl_uio.c ../driver/hl_block.c -o hl_uio
 */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "hl_block.h"

enum {
    REGISTER_BYTES = 256,
    MISUSE = 2,
};

static const char usage[] =
    "usage: hl_uio /dev/uioN COMMAND\n"
    "  start [user|kernel]  empty the table and watch the processor, in all modes unless given\n"
    "  stop                 stop watching\n"
    "  dump                 print the table, for `hotloop decode`\n"
    "  hot LOG2 [COUNT]     print each path as its estimate reaches 2^LOG2; end after COUNT\n";

typedef struct device {
    const char *path;
    int fd;
    hl_block block;
} device;

_Noreturn static void misuse(void)
{
    fputs(usage, stderr);
    exit(MISUSE);
}

_Noreturn static void fail(const device *uio, const char *what, int error)
{
    fprintf(stderr, "hl_uio: %s: %s%s%s\n", uio->path, what, error ? ": " : "",
            error ? strerror(error) : "");
    exit(EXIT_FAILURE);
}

static void open_device(device *uio)
{
    uio->fd = open(uio->path, O_RDWR);
    if (uio->fd < 0)
        fail(uio, "cannot open", errno);
    void *registers = mmap(NULL, REGISTER_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, uio->fd, 0);
    if (registers == MAP_FAILED)
        fail(uio, "cannot map the registers", errno);
    if (!hl_block_open(&uio->block, (uintptr_t)registers))
        fail(uio, "not a hotloop block; see /sys/class/uio/*/name", 0);
}

static void start(device *uio, const char *which)
{
    uint32_t modes = !which                     ? HL_BLOCK_ALL_MODES
                     : !strcmp(which, "user")   ? HL_BLOCK_USER_MODE
                     : !strcmp(which, "kernel") ? HL_BLOCK_SUPERVISOR_MODE
                                                : 0;
    if (!modes)
        misuse();
    if (!hl_block_set_modes(&uio->block, modes))
        fail(uio, "this block cannot tell modes apart; build it with Multitasking=1", 0);
    hl_block_clear(&uio->block);
    hl_block_thaw(&uio->block); /* a dump that was killed leaves it frozen */
    hl_block_start(&uio->block);
}

static void print_line(void *stream, const char *line)
{
    fputs(line, stream);
}

/* The kernel masks the interrupt each time it comes. A write unmasks it, and a read waits. */
static void await_interrupt(const device *uio)
{
    uint32_t word = 1;
    if (write(uio->fd, &word, sizeof word) != sizeof word ||
        read(uio->fd, &word, sizeof word) != sizeof word)
        fail(uio, "cannot wait for the interrupt", errno);
}

static void print_hot(device *uio, unsigned log2, unsigned long count)
{
    hl_block *block = &uio->block;
    if (!hl_block_has(block, HL_BLOCK_FEATURES_HOT_FIFO))
        fail(uio, "this block has no FIFO of hot entries; build it with HotDepth", 0);
    hl_block_set_threshold(block, log2, HL_BLOCK_CONTROL_HOT_FIFO_INTERRUPT);
    for (hl_block_entry entry; count; count--) {
        while (!hl_block_take_hot(block, &entry))
            await_interrupt(uio);
        if (hl_block_take_loss(block))
            fputs("hl_uio: the FIFO was full, so some paths are missing\n", stderr);
        printf("head 0x%" PRIx64 " signature 0x%" PRIx64 "%s\n", entry.head, entry.signature,
               entry.folded ? " folded" : "");
        if (fflush(stdout))
            break;
    }
    hl_block_set_threshold(block, HL_BLOCK_THRESHOLD_LOG2, 0);
}

static unsigned long number(const char *text, unsigned long most)
{
    char *end;
    unsigned long value = strtoul(text, &end, 10);
    if (*text < '0' || *text > '9' || *end || value > most)
        misuse();
    return value;
}

int main(int argc, char **argv)
{
    if (argc < 3)
        misuse();
    device uio = {.path = argv[1]};
    open_device(&uio);
    if (!strcmp(argv[2], "start") && argc <= 4)
        start(&uio, argv[3]);
    else if (!strcmp(argv[2], "stop") && argc == 3)
        hl_block_stop(&uio.block);
    else if (!strcmp(argv[2], "dump") && argc == 3)
        hl_block_dump(&uio.block, print_line, stdout);
    else if (!strcmp(argv[2], "hot") && (argc == 4 || argc == 5))
        print_hot(&uio, (unsigned)number(argv[3], HL_BLOCK_THRESHOLD_LOG2),
                  argv[4] ? number(argv[4], -1UL) : -1UL);
    else
        misuse();
    if (fflush(stdout) || ferror(stdout))
        fail(&uio, "cannot write the output", errno);
    return 0;
}
