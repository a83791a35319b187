/* hl_bench.sv under Verilator, for C. */
#ifndef HL_TESTS_RTL_BLOCK_PINS_H
#define HL_TESTS_RTL_BLOCK_PINS_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// clang-format off
#define BENCH_INPUTS(X)                                                                            \
    X(which) X(rst_n) X(flush) X(valid) X(trap) X(intr) X(wide) X(kind) X(retire) X(insn) X(pc)    \
    X(next) X(awvalid) X(wvalid) X(bready) X(arvalid) X(rready) X(cyc) X(stb) X(we) X(awaddr)      \
    X(araddr) X(wdata) X(strobes) X(stream_ready)
#define BENCH_OUTPUTS(X)                                                                           \
    X(irq) X(awready) X(wready) X(bvalid) X(arready) X(rvalid) X(ack) X(err) X(stall) X(bresp)     \
    X(rresp) X(rdata) X(seen_lost) X(seen_valid) X(seen_kind) X(seen_insns) X(seen_pc)             \
    X(seen_next) X(stream_valid) X(stream_low) X(stream_high)
// clang-format on

#define BENCH_PIN(name) uint64_t name;
typedef struct bench_pins {
    BENCH_INPUTS(BENCH_PIN)
    BENCH_OUTPUTS(BENCH_PIN)
} bench_pins;

/*
 * One cycle. The outputs are as the rising edge found them. Registers and RAMs start as noise.
 * At exit, line coverage goes to the file that BENCH_COVERAGE names, if any.
 */
void bench_pins_cycle(bench_pins *pins);

#ifdef __cplusplus
}
#endif

#endif
