/* What platform.c and the program made of server.cpp say to each other, over a socket. */
#ifndef HL_SIM_ENGINE_SYSTEMC_PROTOCOL_H
#define HL_SIM_ENGINE_SYSTEMC_PROTOCOL_H

#include <stdint.h>

typedef enum hl_order_kind {
    HL_ORDER_FEED, /* `value` of hl_harness_branch follow. It alone gets no answer. */
    HL_ORDER_READ,
    HL_ORDER_WRITE,
    HL_ORDER_WAIT, /* `value` cycles */
    HL_ORDER_SAVE,
    HL_ORDER_RESTORE,
} hl_order_kind;

typedef struct hl_order {
    uint32_t kind, offset, value;
} hl_order;

/* One also comes unasked, once the kernel runs. */
typedef struct hl_answer {
    uint64_t busy_until; /* a cycle, as the branches count them */
    uint32_t value;
    uint16_t refused, irq;
} hl_answer;

#endif
