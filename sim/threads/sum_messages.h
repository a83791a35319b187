/* The MPI messages that a selected thread sent or received, added up. */
#ifndef HL_SIM_THREADS_SUM_MESSAGES_H
#define HL_SIM_THREADS_SUM_MESSAGES_H

#include "sim/threads/summary.h"

typedef struct hl_message_total {
    uint32_t from, to;                /* ranks */
    uint32_t send_site, receive_site; /* 0 in the matrix */
    uint64_t messages, bytes;
    uint64_t late_messages;
    uint64_t late;   /* the time that receivers waited before the send began */
    uint64_t caused; /* of that, while the sender was not itself waiting in MPI */
    hl_extent lateness;
} hl_message_total;

typedef HL_ARRAY(hl_message_total) hl_message_totals;

/* A total for each pair of ranks, by sender and then by receiver. The caller frees its `items`. */
hl_status hl_sum_message_matrix(hl_message_totals *matrix, hl_thread_run *run,
                                const hl_selection *selection, hl_error *err);

/*
 * The messages whose receiver waited before they were sent, by ranks and sites, with the most
 * `caused` first. The caller frees its `items`.
 */
hl_status hl_sum_late_senders(hl_message_totals *senders, hl_thread_run *run,
                              const hl_selection *selection, hl_error *err);

#endif
