/*
 * MPI's messages do not overtake each other. So on one channel (a communicator, a sender, a
 * receiver and a tag) the nth send goes to the nth receive to be posted, whichever completes first:
 *
 *     rank 0   send A (tag 1), send B (tag 2), send C (tag 1)
 *     rank 1   receive (tag 2), receive (tag 1), receive (tag 1)      get B, A and C
 *
 * Sorting the sends and the receives by channel, and then by order, lines up the pairs. Collective
 * calls come in one order on all ranks, so the nth on a communicator is the same operation in each.
 */
#include "sim/threads/matching.h"

#include <stdlib.h>
#include <string.h>

#include "common/search.h"

/* Stands for a communicator in MPI_Init and MPI_Finalize, which wait for all ranks. */
#define ALL_RANKS UINT64_MAX

static hl_mpi_side current_side(const hl_thread_run *run, const hl_current_event *now)
{
    const hl_wait *waiting = hl_open_wait(run, now->thread);
    return (hl_mpi_side){
        .call = {now->time, now->sequence, now->thread, now->stack},
        .done = now->time,
        .bytes = now->event->message.bytes,
        .thread = now->thread,
        .stack = waiting ? waiting->stack : now->stack,
        .wait = waiting ? (uint32_t)run->threads.items[now->thread].waits.count : 0,
        .root = HL_ANY,
    };
}

static hl_triple channel_of(const hl_thread_run *run, const hl_current_event *now, bool sending)
{
    const hl_message *message = &now->event->message;
    uint64_t self = run->processes.items[now->process].process->rank;
    uint64_t peer = (uint32_t)message->peer;
    return (hl_triple){message->communicator, sending ? self << 32 | peer : peer << 32 | self,
                       (uint32_t)message->tag};
}

static hl_mpi_request *request_of(hl_matching *matching, const hl_current_event *now)
{
    uint32_t number;
    if (!hl_numbering_get(&matching->request_numbers,
                          (hl_triple){now->process, now->event->object, 0}, &number) ||
        !hl_array_extend(&matching->requests, (size_t)number + 1))
        return NULL;
    return &matching->requests.items[number];
}

static bool add_collective(hl_matching *matching, const hl_thread_run *run,
                           const hl_current_event *now, uint64_t communicator, int32_t root)
{
    uint32_t number;
    if (!hl_numbering_get(&matching->communicators, (hl_triple){now->process, communicator, 0},
                          &number) ||
        !hl_array_extend(&matching->collective_counts, (size_t)number + 1))
        return false;
    hl_mpi_side side = current_side(run, now);
    side.channel = (hl_triple){communicator, matching->collective_counts.items[number]++, 0};
    side.root = root;
    if (now->event->kind == HL_EVENT_COLLECTIVE && now->event->object) {
        hl_mpi_request *request = request_of(matching, now);
        if (!request)
            return false;
        request->collective = matching->collectives.count + 1;
    }
    return hl_array_push(&matching->collectives, side);
}

/* A request does its waiting in the call that completes it. `number` counts from 1, or is 0. */
static void complete_in(hl_mpi_sides *sides, size_t number, const hl_mpi_side *call)
{
    if (number) {
        sides->items[number - 1].thread = call->thread;
        sides->items[number - 1].wait = call->wait;
    }
}

static bool add_point_to_point(hl_matching *matching, const hl_thread_run *run,
                               const hl_current_event *now, hl_mpi_request *request,
                               hl_mpi_call *call)
{
    hl_mpi_side side = current_side(run, now);
    side.channel = channel_of(run, now, now->event->kind == HL_EVENT_SEND);
    switch (now->event->kind) {
    case HL_EVENT_SEND:
        request->send = matching->sends.count + 1;
        return hl_array_push(&matching->sends, side);
    case HL_EVENT_SENT:
        complete_in(&matching->sends, request->send, &side);
        complete_in(&matching->collectives, request->collective, &side);
        return true;
    case HL_EVENT_POST:
        *call = side.call;
        return true;
    default:
        side.call = call->sequence ? *call : side.call;
        *call = (hl_mpi_call){0};
        return hl_array_push(&matching->receives, side);
    }
}

bool hl_matching_add(hl_matching *matching, const hl_thread_run *run, const hl_current_event *now)
{
    const hl_event *event = now->event;
    if (event->kind == HL_EVENT_WAIT) {
        bool all_ranks =
            event->text && (strncmp(event->text, "MPI_Init", strlen("MPI_Init")) == 0 ||
                            strcmp(event->text, "MPI_Finalize") == 0);
        return !all_ranks || add_collective(matching, run, now, ALL_RANKS, HL_ANY);
    }
    if (event->kind == HL_EVENT_COLLECTIVE)
        return add_collective(matching, run, now, event->message.communicator, event->message.peer);
    if (event->message.peer < 0 &&
        (event->kind == HL_EVENT_SEND || event->kind == HL_EVENT_RECEIVE))
        return true; /* MPI_PROC_NULL */
    hl_mpi_request *request = request_of(matching, now);
    return request && hl_array_extend(&matching->blocking_receives, (size_t)now->thread + 1) &&
           add_point_to_point(matching, run, now, request,
                              event->object ? &request->call
                                            : &matching->blocking_receives.items[now->thread]);
}

static int compare_channels(const hl_mpi_side *a, const hl_mpi_side *b)
{
    return memcmp(&a->channel, &b->channel, sizeof a->channel);
}

static int compare_sides(const void *left, const void *right)
{
    const hl_mpi_side *a = left, *b = right;
    return hl_then(compare_channels(a, b), hl_compare(a->call.sequence, b->call.sequence));
}

/* Leaves only those that match, so that the nth of each array are a pair. */
static uint64_t drop_unmatched(hl_mpi_sides *sends, hl_mpi_sides *receives)
{
    size_t pairs = 0, all = sends->count + receives->count;
    for (size_t i = 0, j = 0; i < sends->count && j < receives->count;) {
        int order = compare_channels(&sends->items[i], &receives->items[j]);
        if (!order) {
            sends->items[pairs] = sends->items[i];
            receives->items[pairs++] = receives->items[j];
        }
        i += order <= 0;
        j += order >= 0;
    }
    sends->count = receives->count = pairs;
    return all - 2 * pairs;
}

static hl_wait *wait_of(const hl_thread_run *run, const hl_mpi_side *side)
{
    return side->wait ? &run->threads.items[side->thread].waits.items[side->wait - 1] : NULL;
}

static void wake(const hl_thread_run *run, const hl_mpi_side *side, const hl_mpi_side *by)
{
    if (side->wait)
        hl_wait_offer_wakeup(wait_of(run, side), side->thread,
                             (hl_wakeup){by->call.time, by->call.thread, by->call.stack});
}

/* A receiver that probes first does its waiting there. */
static hl_mpi_side awaiting_side(const hl_thread_run *run, const hl_mpi_side *send,
                                 hl_mpi_side receive)
{
    const hl_thread *thread = &run->threads.items[receive.thread];
    size_t number = hl_first_wait_from(thread, send->call.time);
    if (number >= receive.wait || thread->waits.items[number].start > send->call.time)
        return receive;
    const char *function = run->objects.items[thread->waits.items[number].object].function;
    if (function && strcmp(function, "MPI_Probe") == 0) {
        receive.wait = (uint32_t)number + 1;
        receive.stack = thread->waits.items[number].stack;
    }
    return receive;
}

/* If a call awaits several messages, its wait is put down to the last one sent. */
static hl_matched_message transfer_of(const hl_thread_run *run, const hl_mpi_side *send,
                                      const hl_mpi_side *receive)
{
    const hl_wait *wait = wait_of(run, receive);
    uint64_t sent = send->call.time;
    bool late = wait && wait->by == send->call.thread && wait->woken == sent;
    return (hl_matched_message){
        .sent = sent,
        .received = hl_most(sent, wait ? wait->end : receive->done),
        .bytes = send->bytes,
        .awaited = late ? wait->start : sent,
        .from = send->call.thread,
        .to = receive->thread,
        .send_stack = send->call.stack ? send->call.stack : send->stack,
        .receive_stack = receive->stack,
        .tag = (int32_t)send->channel.c,
    };
}

static int compare_transfers(const void *left, const void *right)
{
    const hl_matched_message *a = left, *b = right;
    return hl_then(hl_compare(a->sent, b->sent), hl_compare(a->from, b->from));
}

static bool match_messages(hl_matching *matching, hl_thread_run *run)
{
    run->unmatched = drop_unmatched(&matching->sends, &matching->receives);
    hl_mpi_side *sends = matching->sends.items, *receives = matching->receives.items;
    size_t count = matching->sends.count;
    if (!hl_array_reserve(&run->transfers, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        receives[i] = awaiting_side(run, &sends[i], receives[i]);
        wake(run, &receives[i], &sends[i]);
    }
    for (size_t i = 0; i < count; i++)
        run->transfers.items[run->transfers.count++] = transfer_of(run, &sends[i], &receives[i]);
    for (size_t i = 0; i < count; i++)
        wake(run, &sends[i], &receives[i]);
    qsort(run->transfers.items, count, sizeof(hl_matched_message), compare_transfers);
    return true;
}

/* A rank's wait is ended by the last to arrive or, if it left before that, perhaps by the root. */
static void match_collective(const hl_thread_run *run, const hl_mpi_side *sides, size_t count)
{
    const hl_mpi_side *last = sides, *root = NULL;
    for (const hl_mpi_side *side = sides; side < sides + count; side++) {
        last = side->call.time > last->call.time ? side : last;
        if (side->root >= 0 && (uint32_t)side->root == hl_thread_process(run, side->thread)->rank)
            root = side;
    }
    for (const hl_mpi_side *side = sides; side < sides + count; side++) {
        if (root)
            wake(run, side, root);
        wake(run, side, last);
    }
}

bool hl_matching_finish(hl_matching *matching, hl_thread_run *run)
{
    hl_sort(&matching->sends, compare_sides);
    hl_sort(&matching->receives, compare_sides);
    hl_sort(&matching->collectives, compare_sides);
    const hl_mpi_side *sides = matching->collectives.items;
    for (size_t first = 0, end = 0; first < matching->collectives.count; first = end) {
        while (end < matching->collectives.count && !compare_channels(&sides[first], &sides[end]))
            end++;
        match_collective(run, &sides[first], end - first);
    }
    return match_messages(matching, run);
}

void hl_matching_free(hl_matching *matching)
{
    free(matching->sends.items);
    free(matching->receives.items);
    free(matching->collectives.items);
    hl_numbering_free(&matching->request_numbers);
    free(matching->requests.items);
    free(matching->blocking_receives.items);
    hl_numbering_free(&matching->communicators);
    free(matching->collective_counts.items);
}
