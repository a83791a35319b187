/* A block with a bus master and a processor around it, and the real driver on top. */
#ifndef HL_TESTS_RTL_BLOCK_BENCH_H
#define HL_TESTS_RTL_BLOCK_BENCH_H

#include "common/array.h"
#include "rtl/driver/hl_block.h"
#include "sim/hardware/table_dump.h"
#include "tests/rtl/block/pins.h"
#include "tests/support/traces.h"
#include "tests/support/unit.h"
#include "traces/isa/riscv.h"

/* hl_bench.sv has their parameters. */
typedef enum bench_block {
    RVFI_AXI,          /* the default in every way */
    ETRACE_WISHBONE,   /* one instruction at a time; narrow heads and counters */
    PLAIN_AXI,         /* no adapter; three lanes; every field is wider than 32 bits */
    PLAIN_WISHBONE,    /* no adapter; short keys, a filter and ageing */
    RVFI64_WISHBONE,   /* Zcmp, Zcmt and PicoRV32's retirq */
    ETRACE_BLOCKS_AXI, /* several instructions at a time; one entry, which is slow to update */
    DRAINED_AXI,       /* no adapter; drains through a FIFO of 6 */
    DRAINED_WISHBONE,  /* no adapter; drains weights, some too heavy for a counter; skewed ways */
    BENCH_BLOCKS
} bench_block;

/* An instruction, or an attempt at one. */
typedef struct bench_step {
    hl_insn insn;
    uint64_t next;    /* where it leads, whatever then intervenes; the handler, if it traps */
    bool traps;       /* and does not retire */
    bool interrupted; /* before `next` */
} bench_step;

typedef struct bench {
    bench_pins pins;
    hl_block driver;
    uint64_t seed, cycles;

    /* Branches stream into a block without an adapter in every cycle, whatever else goes on. */
    const trace_lines *stream;
    size_t streamed;
    unsigned idle_percent;

    trace_lines seen; /* what the adapter has made; after_gap marks a flush before the line */
    bool lost;

    /* DMA from the stream port, which is ready in this share of the cycles. */
    unsigned ready_percent;
    HL_ARRAY(uint32_t) stored;
    bool stalled; /* it left a record waiting in the latest cycle */

    bool entering;     /* RVFI: the next instruction is a handler's first */
    uint64_t block_pc; /* E-Trace: instructions that are not yet reported */
    unsigned block_halves;
    hl_insn block_last;
} bench;

/* Resets the block, and opens the driver. The bench must stay where it is. */
void bench_open(bench *b, bench_block which, uint64_t seed);
void bench_close(bench *b);

void bench_reset(bench *b);
void bench_run(bench *b, unsigned cycles);

/* Sets the stream going, or waits for its end. */
void bench_stream(bench *b, const trace_lines *lines, unsigned idle_percent);
void bench_drain(bench *b);

/* Reports a step on the block's trace port. */
void bench_retire(bench *b, const bench_step *step);

/* What the driver prints, as hotloop reads it. */
hl_table_dump bench_dump(bench *b);

/* The table, and any records, must be those that the C model makes of these lines. */
void assert_dump_of(const hl_table_dump *dump, const trace_lines *lines);
void assert_table_of(bench *b, const trace_lines *lines);

static inline bool bench_has_axi(const bench *b)
{
    return b->pins.which == RVFI_AXI || b->pins.which == PLAIN_AXI ||
           b->pins.which == ETRACE_BLOCKS_AXI || b->pins.which == DRAINED_AXI;
}

/* ---- The bus masters, which check the protocol as they go. */

typedef struct transfer {
    bool writes;
    uint32_t offset, data;
    uint32_t skipped_bytes;                             /* a mask of those not strobed */
    unsigned address_delay, data_delay, response_delay; /* in cycles; Wishbone has only the first */

    bool refused; /* with `data`, the result */
    bool address_sent, data_sent, answered, done;
    unsigned age;
} transfer;

/* Runs one cycle of a write and a read at once. Either may be NULL; Wishbone takes only one. */
void bench_advance(bench *b, transfer *write, transfer *read);

transfer bench_transfer(bench *b, transfer asked);

/* With random delays. They must not be refused. */
uint32_t bench_read(void *context, uint32_t offset);
void bench_write(void *context, uint32_t offset, uint32_t value);

#endif
