/* The C interface of the shared object that holds one Verilated configuration of the RTL. */
#ifndef HL_SIM_ENGINE_HARNESS_H
#define HL_SIM_ENGINE_HARNESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct hl_harness hl_harness;

typedef struct hl_harness_branch {
    uint64_t cycle; /* from 1, and no earlier than that of the branch before */
    uint64_t pc, next;
    uint32_t insns;
    uint8_t kind;
    bool flush; /* it is the first since a thread switch, a gap or a lost branch */
    bool may_end_path;
    bool is_lost; /* it found no lane, so the hardware never sees it */
    uint8_t lane; /* rises within a cycle, perhaps by more than 1 */
} hl_harness_branch;

typedef struct hl_harness_entry {
    uint64_t head, signature, count;
    bool folded;
} hl_harness_entry;

typedef struct hl_harness_totals {
    uint64_t cycles, dropped;
    unsigned scale;
} hl_harness_totals;

/* A function that returns NULL or false found the RTL stuck, or ran out of memory. */
typedef struct hl_harness_api {
    /* Resets the RTL. It is stuck if it stays busy for `timeout` cycles with no new branch. */
    hl_harness *(*create)(uint32_t sets, uint32_t ways, uint64_t timeout);

    /* Lets it start a thread, if it has a use for one. */
    void (*allow_second_core)(hl_harness *harness);

    bool (*feed)(hl_harness *harness, const hl_harness_branch *branches, size_t count);

    /* Lets the RTL come to rest, reads every entry, and then winds the simulation back. */
    bool (*read)(hl_harness *harness, hl_harness_entry *entries, hl_harness_totals *totals);

    /*
     * The words of the records that have left since the last call, valid until the next.
     * *count is of records. One that left during a read is not given again when it recurs.
     */
    const uint32_t *(*take_records)(hl_harness *harness, size_t *count);

    void (*destroy)(hl_harness *harness);
} hl_harness_api;

/* The one symbol that the object exports. */
#define HL_HARNESS_SYMBOL "hl_harness_exports"

#endif
