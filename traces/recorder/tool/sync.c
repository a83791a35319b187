/*
 * The library numbers a thread when it is asked for, and the recorder when it comes to be. Those
 * orders can differ, so events get the recorder's numbers, and a CREATE waits for its thread.
 */
#include "traces/recorder/tool/sync.h"

#include <stddef.h>

#include "traces/recorder/requests.h"
#include "traces/recorder/tool/channel.h"
#include "traces/recorder/tool/threads.h"

static ULong library_device, library_inode;
static XArray *numbers;              /* the recorder's, by the library's; NULL without --sync */
static hl_event_message **creations; /* by ThreadId: a CREATE that waits, or NULL */

void hl_sync_start(const HChar *library)
{
    struct vg_stat status;
    if (sr_isError(VG_(stat)(library, &status)))
        return;
    library_device = status.dev;
    library_inode = status.ino;
    numbers = VG_(newXA)(VG_(malloc), "hotloop.numbers", VG_(free), sizeof(UInt));
    creations = VG_(calloc)("hotloop.creations", VG_N_THREADS, sizeof(hl_event_message *));
}

/* A module's message would be too late: it comes after the first branch into the library. */
void hl_sync_note_mapping(Addr start, SizeT size)
{
    const NSegment *segment = numbers ? VG_(am_find_nsegment)(start) : NULL;
    if (segment && segment->hasX && segment->dev == library_device && segment->ino == library_inode)
        hl_channel_send_short(HL_MSG_LIBRARY, 0, start, size);
}

static void pair(uint64_t theirs, UInt ours)
{
    if (theirs > HL_MAX_LIBRARY_THREAD)
        return;
    while ((uint64_t)VG_(sizeXA)(numbers) <= theirs)
        VG_(addToXA)(numbers, &(UInt){0});
    *(UInt *)VG_(indexXA)(numbers, (Word)theirs) = ours;
}

static UInt ours_for(uint64_t theirs)
{
    Bool known = theirs < (uint64_t)VG_(sizeXA)(numbers);
    return known ? *(UInt *)VG_(indexXA)(numbers, (Word)theirs) : 0;
}

static void send_event(const hl_event_message *message)
{
    SizeT size = offsetof(hl_event_message, frames) + message->depth * sizeof(uint64_t);
    hl_channel_send(HL_MSG_EVENT, message, size, message->text, VG_(strlen)(message->text));
    hl_channel_publish();
}

static void forget_creation(ThreadId id)
{
    if (creations[id])
        VG_(free)(creations[id]);
    creations[id] = NULL;
}

void hl_sync_note_thread(ThreadId parent, ThreadId child)
{
    if (!numbers)
        return;
    forget_creation(child);
    hl_event_message *creation = creations[parent];
    if (!creation)
        return;
    pair(creation->object, hl_threads_number(child));
    creation->object = hl_threads_number(child);
    send_event(creation);
    forget_creation(parent);
}

static Bool readable(const void *address, SizeT size)
{
    return !size || VG_(am_is_valid_for_client)((Addr)address, size, VKI_PROT_READ);
}

static void copy_event(hl_event_message *message, const hl_event *event)
{
    UInt depth = event->stack.depth;
    if (depth > HL_MAX_STACK || !readable(event->stack.frames, depth * sizeof(uint64_t)))
        depth = 0;
    message->kind = event->kind;
    message->type = event->type;
    message->flags = event->flags;
    message->object = event->object;
    message->value = event->value;
    message->extra = event->extra;
    message->message = event->message;
    message->depth = depth;
    VG_(memcpy)(message->frames, event->stack.frames, depth * sizeof(uint64_t));
    UInt length = 0;
    for (const HChar *at = event->text; at && length < HL_MAX_EVENT_TEXT && readable(at, 1) && *at;)
        message->text[length++] = *at++;
    message->text[length] = '\0';
}

static void take_event(ThreadId id, const hl_event *event, UWord library_number)
{
    if (!readable(event, sizeof *event))
        return;
    hl_event_message message;
    copy_event(&message, event);
    message.thread = hl_threads_number(id);
    if (event->kind == HL_EVENT_START)
        pair(library_number, hl_threads_number(id));
    if (event->kind == HL_EVENT_START || event->kind == HL_EVENT_NAME ||
        event->type == HL_OBJECT_THREAD)
        message.object = ours_for(event->object);
    if (event->kind == HL_EVENT_CREATE) {
        forget_creation(id);
        creations[id] = VG_(malloc)("hotloop.creation", sizeof message);
        *creations[id] = message;
    } else {
        send_event(&message);
    }
}

Bool hl_sync_take_request(ThreadId id, const UWord *args, UWord *result)
{
    if (args[0] < HL_REQUEST_LISTENING || args[0] > HL_REQUEST_RANK)
        return False;
    *result = numbers != NULL;
    if (numbers && args[0] == HL_REQUEST_EVENT)
        take_event(id, (const hl_event *)args[1], args[2]);
    else if (numbers && args[0] == HL_REQUEST_BLIND_SPOT)
        hl_channel_send_short(HL_MSG_BLIND_SPOT, 0, 0, args[1]);
    else if (numbers && args[0] == HL_REQUEST_RANK)
        hl_channel_send_short(HL_MSG_RANK, 0, args[1], args[2]);
    return True;
}

static Bool is_in_known_library(Addr pc)
{
    const NSegment *segment = VG_(am_find_nsegment)(pc);
    const HChar *path = segment ? VG_(am_get_filename)(segment) : NULL;
    return path && (VG_(strstr)(path, "/libc.so") || VG_(strstr)(path, "/ld-linux") ||
                    VG_(strstr)(path, "/libgomp"));
}

/* The library cannot see a futex that the program waits on with its own `syscall` instruction. */
void hl_sync_note_syscall(ThreadId id, UInt number, const UWord *args, SysRes result)
{
    if (!numbers || number != __NR_futex || sr_isError(result))
        return;
    UWord operation = args[1] & ~(UWord)(VKI_FUTEX_PRIVATE_FLAG | VKI_FUTEX_CLOCK_REALTIME);
    if ((operation == VKI_FUTEX_WAIT || operation == VKI_FUTEX_WAIT_BITSET) &&
        !is_in_known_library(VG_(get_IP)(id)))
        hl_channel_send_short(HL_MSG_FUTEX, 0, 0, 0);
}
