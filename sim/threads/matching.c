/*
 * MPI's messages do not overtake each other: for one communicator, sender, receiver and tag, the
 * nth send goes to the nth receive to be posted. Collectives come in one order on all ranks.
 */
#include <stdlib.h>
#include <string.h>

#include "common/search.h"
#include "sim/threads/loader.h"

/* Stands for a communicator in MPI_Init and MPI_Finalize, which wait for all ranks. */
#define LIFETIME UINT64_MAX

static hl_mpi_side present_side(const hl_loader *loader)
{
    bool waiting = loader->threads.items[loader->row].waiting;
    return (hl_mpi_side){
        .posting = {loader->time, loader->sequence, loader->row, loader->stack},
        .done = loader->time,
        .bytes = loader->event->message.bytes,
        .row = loader->row,
        .stack = waiting ? hl_last_wait(loader->run, loader->row)->stack : loader->stack,
        .wait = waiting ? (uint32_t)loader->run->rows.items[loader->row].waits.count : 0,
        .root = HL_ANY,
    };
}

static hl_triple channel_of(const hl_loader *loader, bool sending)
{
    const hl_message *message = &loader->event->message;
    uint64_t self = loader->run->processes.items[loader->process].process->rank;
    uint64_t peer = (uint32_t)message->peer;
    return (hl_triple){message->communicator, sending ? self << 32 | peer : peer << 32 | self,
                       (uint32_t)message->tag};
}

static hl_mpi_request *request_of(hl_loader *loader)
{
    hl_matching *matching = &loader->matching;
    uint32_t number;
    if (!hl_numbering_get(&matching->request_numbers,
                          (hl_triple){loader->process, loader->event->object, 0}, &number) ||
        !hl_array_extend(&matching->requests, (size_t)number + 1))
        return NULL;
    return &matching->requests.items[number];
}

static bool add_collective(hl_loader *loader, uint64_t communicator, int32_t root)
{
    hl_matching *matching = &loader->matching;
    uint32_t number;
    if (!hl_numbering_get(&matching->communicators, (hl_triple){loader->process, communicator, 0},
                          &number) ||
        !hl_array_extend(&matching->turns, (size_t)number + 1))
        return false;
    hl_mpi_side side = present_side(loader);
    side.channel = (hl_triple){communicator, matching->turns.items[number]++, 0};
    side.root = root;
    return hl_array_push(&matching->collectives, side);
}

static bool add_point_to_point(hl_loader *loader, hl_mpi_request *request, hl_posting *posting)
{
    hl_matching *matching = &loader->matching;
    hl_mpi_side side = present_side(loader);
    side.channel = channel_of(loader, loader->event->kind == HL_EVENT_SEND);
    switch (loader->event->kind) {
    case HL_EVENT_SEND:
        request->send = matching->sends.count + 1;
        return hl_array_push(&matching->sends, side);
    case HL_EVENT_SENT:
        if (request->send) {
            matching->sends.items[request->send - 1].row = side.row;
            matching->sends.items[request->send - 1].wait = side.wait;
        }
        return true;
    case HL_EVENT_POST:
        *posting = side.posting;
        return true;
    default:
        side.posting = posting->sequence ? *posting : side.posting;
        *posting = (hl_posting){0};
        return hl_array_push(&matching->receives, side);
    }
}

bool hl_matching_add(hl_loader *loader)
{
    const hl_event *event = loader->event;
    if (event->kind == HL_EVENT_WAIT) {
        bool all_ranks =
            event->text && (strncmp(event->text, "MPI_Init", strlen("MPI_Init")) == 0 ||
                            strcmp(event->text, "MPI_Finalize") == 0);
        return !all_ranks || add_collective(loader, LIFETIME, HL_ANY);
    }
    if (event->kind == HL_EVENT_COLLECTIVE)
        return add_collective(loader, event->message.communicator, event->message.peer);
    if (event->message.peer < 0 &&
        (event->kind == HL_EVENT_SEND || event->kind == HL_EVENT_RECEIVE))
        return true; /* MPI_PROC_NULL */
    hl_mpi_request *request = request_of(loader);
    return request &&
           add_point_to_point(loader, request,
                              event->object ? &request->posting
                                            : &loader->threads.items[loader->row].posting);
}

static int compare_channels(const hl_mpi_side *a, const hl_mpi_side *b)
{
    return memcmp(&a->channel, &b->channel, sizeof a->channel);
}

static int compare_sides(const void *left, const void *right)
{
    const hl_mpi_side *a = left, *b = right;
    int order = compare_channels(a, b);
    return order ? order : hl_compare(a->posting.sequence, b->posting.sequence);
}

static void sort_sides(hl_mpi_sides *sides)
{
    if (sides->count)
        qsort(sides->items, sides->count, sizeof *sides->items, compare_sides);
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
    return side->wait ? &run->rows.items[side->row].waits.items[side->wait - 1] : NULL;
}

static void wake(const hl_thread_run *run, const hl_mpi_side *side, const hl_mpi_side *by)
{
    if (side->wait)
        hl_wait_wake(wait_of(run, side), side->row,
                     (hl_waker){by->posting.time, by->posting.row, by->posting.stack});
}

/* A receiver that probes first does its waiting there. */
static hl_mpi_side awaiting_side(const hl_thread_run *run, const hl_mpi_side *send,
                                 hl_mpi_side receive)
{
    const hl_thread_row *row = &run->rows.items[receive.row];
    size_t number = hl_first_wait_from(row, send->posting.time);
    if (number >= receive.wait || row->waits.items[number].start > send->posting.time)
        return receive;
    const char *function = run->objects.items[row->waits.items[number].object].function;
    if (function && strcmp(function, "MPI_Probe") == 0) {
        receive.wait = (uint32_t)number + 1;
        receive.stack = row->waits.items[number].stack;
    }
    return receive;
}

/* A call that awaits several messages loses its time to the last one sent. */
static hl_transfer transfer_of(const hl_thread_run *run, const hl_mpi_side *send,
                               const hl_mpi_side *receive)
{
    const hl_wait *wait = wait_of(run, receive);
    uint64_t sent = send->posting.time;
    bool late = wait && wait->by == send->posting.row && wait->woken == sent;
    return (hl_transfer){
        .sent = sent,
        .received = hl_most(sent, wait ? wait->end : receive->done),
        .bytes = send->bytes,
        .awaited = late ? wait->start : sent,
        .from = send->posting.row,
        .to = receive->row,
        .send_stack = send->posting.stack ? send->posting.stack : send->stack,
        .receive_stack = receive->stack,
        .tag = (int32_t)send->channel.c,
    };
}

static int compare_transfers(const void *left, const void *right)
{
    const hl_transfer *a = left, *b = right;
    int order = hl_compare(a->sent, b->sent);
    return order ? order : hl_compare(a->from, b->from);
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
    qsort(run->transfers.items, count, sizeof(hl_transfer), compare_transfers);
    return true;
}

/* Each waits for the last to come, unless it left before that; then perhaps for the root. */
static void match_collective(const hl_thread_run *run, const hl_mpi_side *sides, size_t count)
{
    const hl_mpi_side *last = sides, *root = NULL;
    for (const hl_mpi_side *side = sides; side < sides + count; side++) {
        last = side->posting.time > last->posting.time ? side : last;
        if (side->root >= 0 && (uint32_t)side->root == hl_row_process(run, side->row)->rank)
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
    sort_sides(&matching->sends);
    sort_sides(&matching->receives);
    sort_sides(&matching->collectives);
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
    hl_numbering_free(&matching->communicators);
    free(matching->turns.items);
}
