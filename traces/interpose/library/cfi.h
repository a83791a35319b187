/* Reads from .eh_frame how to get from an x86-64 call to its caller's frame. */
#ifndef HL_TRACES_INTERPOSE_LIBRARY_CFI_H
#define HL_TRACES_INTERPOSE_LIBRARY_CFI_H

#include <stdint.h>

/* How to find the CFA (canonical frame address): the caller's rsp, just above the return address.
 */
typedef struct hl_frame_rule {
    enum {
        HL_CFA_UNKNOWN,  /* the outermost frame, a signal's, or one without tables */
        HL_CFA_FROM_RSP, /* rsp + offset */
        HL_CFA_FROM_RBP, /* rbp + offset */
        HL_CFA_SAVED,    /* stored at rbp - offset; the caller's rbp is stored at rbp */
    } cfa;
    uint64_t offset;
    uint64_t rbp_below; /* how far below the CFA the caller's rbp is stored; 0 if it is unchanged */
} hl_frame_rule;

/*
 * The rule in force at an address. `header` is the .eh_frame_hdr of the object that holds it, or
 * NULL. Takes no lock and allocates nothing.
 */
hl_frame_rule hl_cfi_rule(const uint8_t *header, uintptr_t address);

#endif
