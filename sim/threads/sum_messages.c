/*
 * Adds up messages by pair of ranks. Lateness spreads, since a rank that waits sends late in its
 * turn; `caused` leaves that part out, and so points at where it began.
 */
#include "sim/threads/sum_messages.h"

#include "sim/threads/grouping.h"

static void add_transfer(hl_message_total *total, const hl_thread_run *run,
                         const hl_matched_message *t, const hl_selection *selection)
{
    if (hl_selects_time(selection, t->sent)) {
        total->messages++;
        total->bytes += t->bytes;
        total->late_messages += t->awaited < t->sent;
    }
    uint64_t start = hl_most(t->awaited, selection->start), end = hl_least(t->sent, selection->end);
    if (start < end) {
        total->late += end - start;
        total->caused +=
            end - start -
            hl_thread_times_of(&run->threads.items[t->from], start, end).in[HL_STATE_MPI];
        hl_extent_add(&total->lateness, start, end);
    }
}

static bool is_selected(hl_thread_run *run, const hl_selection *selection,
                        const hl_matched_message *t)
{
    return (hl_selects_thread(selection, t->from) || hl_selects_thread(selection, t->to)) &&
           (hl_selects_time(selection, t->sent) ||
            hl_selected_time(selection, t->awaited, t->sent)) &&
           (hl_selects_stack(selection, run, t->send_stack) ||
            hl_selects_stack(selection, run, t->receive_stack));
}

static hl_status sum(hl_message_totals *totals, hl_thread_run *run, const hl_selection *selection,
                     bool late_by_site, hl_error *err)
{
    *totals = (hl_message_totals){0};
    hl_numbering keys = {0};
    hl_status status = HL_OK;
    for (size_t i = 0; status == HL_OK && i < run->transfers.count; i++) {
        const hl_matched_message *t = &run->transfers.items[i];
        if (!is_selected(run, selection, t) || (late_by_site && t->awaited == t->sent))
            continue;
        uint32_t from = hl_thread_process(run, t->from)->rank,
                 to = hl_thread_process(run, t->to)->rank;
        uint32_t send = late_by_site ? hl_run_site(run, t->send_stack)->number : 0;
        uint32_t receive = late_by_site ? hl_run_site(run, t->receive_stack)->number : 0;
        uint32_t number;
        hl_message_total *total =
            hl_group(totals, &keys, &number, from, to, (uint64_t)send << 32 | receive);
        if (!total) {
            status = hl_fail_memory(err);
            break;
        }
        total->from = from;
        total->to = to;
        total->send_site = send;
        total->receive_site = receive;
        add_transfer(total, run, t, selection);
    }
    hl_numbering_free(&keys);
    return status;
}

static int compare_ranks(const void *left, const void *right)
{
    const hl_message_total *a = left, *b = right;
    return hl_then(hl_compare(a->from, b->from), hl_compare(a->to, b->to));
}

static int compare_lateness(const void *left, const void *right)
{
    const hl_message_total *a = left, *b = right;
    return hl_then(hl_then(hl_compare(b->caused, a->caused), hl_compare(b->late, a->late)),
                   compare_ranks(a, b));
}

hl_status hl_sum_message_matrix(hl_message_totals *matrix, hl_thread_run *run,
                                const hl_selection *selection, hl_error *err)
{
    HL_TRY(sum(matrix, run, selection, false, err));
    hl_sort(matrix, compare_ranks);
    return HL_OK;
}

hl_status hl_sum_late_senders(hl_message_totals *senders, hl_thread_run *run,
                              const hl_selection *selection, hl_error *err)
{
    HL_TRY(sum(senders, run, selection, true, err));
    hl_sort(senders, compare_lateness);
    return HL_OK;
}
