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

/*
 * The state that follows this one, in a shift register with the primitive polynomial x^64 + x^47 +
 * x^28 + x^17 + 1, which moves 8 places at a time. Each new bit is a sum of four: one LUT4.
 */
static inline uint64_t hl_random_next(uint64_t state)
{
    return state >> 8 | (state ^ state >> 17 ^ state >> 28 ^ state >> 47) << 56;
}

#endif
