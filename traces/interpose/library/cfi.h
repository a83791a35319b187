/* Reads from .eh_frame how to get from a call to its caller's frame. */
#ifndef HL_TRACES_INTERPOSE_LIBRARY_CFI_H
#define HL_TRACES_INTERPOSE_LIBRARY_CFI_H

#include <stdint.h>

/* How to find the CFA (canonical frame address), which is the caller's stack pointer. */
typedef struct hl_frame_rule {
    enum {
        HL_CFA_UNKNOWN, /* the outermost frame, a signal's, or one without tables */
        HL_CFA_FROM_SP, /* the stack pointer + offset */
        HL_CFA_FROM_FP, /* the frame pointer + offset */
        HL_CFA_SAVED,   /* stored at fp - offset; the caller's frame pointer is stored at fp */
    } cfa;
    uint64_t offset;
    /* How far below the CFA these two are stored, in bytes; 0 for one that is not. */
    uint64_t fp_below, return_below;
} hl_frame_rule;

/*
 * The rule in force at an address. `header` is the .eh_frame_hdr of the object that holds it, or
 * NULL. Takes no lock and allocates nothing.
 */
hl_frame_rule hl_cfi_rule(const uint8_t *header, uintptr_t address);

#endif
