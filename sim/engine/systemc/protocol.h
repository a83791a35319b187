/* What platform.c and the program made of server.cpp say to each other, over a socket. */
#ifndef HL_SIM_ENGINE_SYSTEMC_PROTOCOL_H
#define HL_SIM_ENGINE_SYSTEMC_PROTOCOL_H

#include <stdint.h>

typedef enum hl_platform_request_kind {
    HL_REQUEST_BRANCHES, /* `value` of hl_harness_branch follow. It alone gets no reply. */
    HL_REQUEST_READ,     /* the register at `offset` */
    HL_REQUEST_WRITE,    /* `value` to the register at `offset` */
    HL_REQUEST_WAIT,     /* `value` cycles */
    HL_REQUEST_STREAM,   /* the next word that left by the stream port; refused if none has */
    HL_REQUEST_SAVE,     /* the simulation's state */
    HL_REQUEST_RESTORE,  /* undoes everything since the latest save */
} hl_platform_request_kind;

typedef struct hl_platform_request {
    uint32_t kind, offset, value;
} hl_platform_request;

/* The server also sends one when it starts, to say that the kernel is running. */
typedef struct hl_platform_reply {
    uint64_t busy_until; /* a cycle, as the branches count them */
    uint32_t value;
    uint16_t refused, irq;
} hl_platform_reply;

#endif
