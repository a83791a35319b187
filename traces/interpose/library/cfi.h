/* Reads from .eh_frame how to get from an x86-64 call to its caller's frame. */
#ifndef HL_TRACES_INTERPOSE_LIBRARY_CFI_H
#define HL_TRACES_INTERPOSE_LIBRARY_CFI_H

#include <stdint.h>

/* A frame's top is the caller's stack pointer, just above the return address. */
typedef struct hl_frame_rule {
    enum {
        HL_TOP_UNKNOWN,  /* the outermost frame, a signal's, or one without tables */
        HL_TOP_FROM_RSP, /* rsp + offset */
        HL_TOP_FROM_RBP, /* rbp + offset */
        HL_TOP_SAVED,    /* stored at rbp - offset; the caller's rbp is stored at rbp */
    } top;
    uint64_t offset;
    uint64_t rbp_below; /* how far below the top the caller's rbp is stored; 0 if it is unchanged */
} hl_frame_rule;

/* `header` is the .eh_frame_hdr of the object that holds the address. */
hl_frame_rule hl_cfi_rule(const uint8_t *header, uintptr_t address);

#endif
