/* The detector's pseudo-random numbers. rtl/hl_pkg.sv and rtl/hl_scaler.sv make the same ones. */
#ifndef HL_MODELS_DETECTOR_RANDOM_H
#define HL_MODELS_DETECTOR_RANDOM_H

#include <stdint.h>

/* Spreads a small number over 64 bits, never all zero. In hardware it only yields constants. */
static inline uint64_t hl_random_constant(uint32_t number)
{
    uint64_t bits = (uint64_t)number + 1;
    for (int round = 0; round < 2; round++) {
        bits *= 0x9e3779b97f4a7c15U;
        bits ^= bits >> 32;
    }
    return bits;
}

/* A xorshift generator with period 2^64 - 1. Each new bit is a sum of four: one LUT4. */
static inline uint64_t hl_random_next(uint64_t state)
{
    state ^= state << 7;
    return state ^ state >> 9;
}

#endif
