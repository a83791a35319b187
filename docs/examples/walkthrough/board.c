/*
 * Stands in for a board in docs/walkthrough.md. It plays the branches that `hotloop dump` prints
 * into the model of the block, and then prints the table through the driver, as firmware would.
 */
#include <hotloop/device.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hl_block.h"

/* In the order of enum hotloop_kind. */
static const char *const kinds[] = {"taken", "not-taken", "jump", "ijump",   "call",
                                    "icall", "ret",       "trap", "trap-ret"};

static void require(bool holds, const char *otherwise)
{
    if (!holds) {
        fprintf(stderr, "board: %s\n", otherwise);
        exit(EXIT_FAILURE);
    }
}

static uint32_t bus_read(void *device, uint32_t offset)
{
    uint32_t value;
    require(hotloop_device_read(device, offset, &value), "a read got a bus error");
    return value;
}

static void bus_write(void *device, uint32_t offset, uint32_t value)
{
    require(hotloop_device_write(device, offset, value), "a write got a bus error");
}

static void print_line(void *context, const char *line)
{
    (void)context;
    fputs(line, stdout);
}

/* The line is "thread pc kind next insns". This board has one thread. */
static struct hotloop_branch branch_of(const char *line)
{
    char pc[20], kind[20], next[20], insns[20];
    require(sscanf(line, "1 %19s %19s %19s %19s", pc, kind, next, insns) == 4,
            "a line is not a branch of thread 1");
    struct hotloop_branch branch = {.pc = strtoull(pc, NULL, 16),
                                    .next = strtoull(next, NULL, 16),
                                    .insns = (uint32_t)strtoul(insns, NULL, 10)};
    while (strcmp(kind, kinds[branch.kind]) != 0)
        require(branch.kind++ < HOTLOOP_TRAP_RET, "a branch is of an unknown kind");
    return branch;
}

int main(void)
{
    char why[200];
    struct hotloop_device *device = hotloop_device_create("default", NULL, 32, why, sizeof why);
    require(device != NULL, why);

    hl_block block;
    hl_block_bus bus = {bus_read, bus_write, device};
    require(hl_block_open_bus(&block, &bus), "no block answers");
    hl_block_start(&block);

    uint64_t cycle = 0; /* the processor retires one instruction in each */
    for (char line[200]; fgets(line, sizeof line, stdin);) {
        if (line[0] == '#')
            continue;
        struct hotloop_branch branch = branch_of(line);
        cycle += branch.insns;
        require(hotloop_device_retire(device, &branch, cycle), "out of memory");
    }

    hl_block_dump(&block, print_line, NULL);
    hotloop_device_free(device);
    return 0;
}
