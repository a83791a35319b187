/* Valgrind reuses its thread ids, so threads get numbers of their own, in order of creation. */
#include "traces/recorder/tool/threads.h"

#include "traces/recorder/tool/channel.h"
#include "traces/recorder/tool/machine.h"

typedef struct thread {
    UInt number;
    Bool trapped; /* a signal is being delivered, and its handler is not yet known */
    Addr trapped_at;
} thread;

static thread *threads; /* by ThreadId */
static UInt created, running;
static void (*on_create)(ThreadId parent, ThreadId child);

static void create(ThreadId parent, ThreadId child)
{
    threads[child] = (thread){.number = ++created};
    on_create(parent, child);
}

UInt hl_threads_number(ThreadId id)
{
    return threads[id].number;
}

/* By now the core has pointed the thread at the handler. */
static void finish_trap(ThreadId id)
{
    if (threads[id].trapped)
        hl_channel_send_short(HL_MSG_TRAP, threads[id].number, threads[id].trapped_at,
                              VG_(get_IP)(id));
    threads[id].trapped = False;
}

static void start_running(ThreadId id, ULong blocks_done)
{
    if (running == threads[id].number && !threads[id].trapped)
        hl_machine_resume(id);
    finish_trap(id);
    if (running != threads[id].number)
        hl_channel_send_short(HL_MSG_RUN, threads[id].number, VG_(get_IP)(id), 0);
    running = threads[id].number;
    hl_channel_store_cursor(id);
}

static void stop_running(ThreadId id, ULong blocks_done)
{
    hl_channel_load_cursor(id);
    hl_machine_pause(id);
}

static void enter_handler(ThreadId id, Int signal, Bool on_alternate_stack)
{
    finish_trap(id);
    threads[id].trapped = True;
    threads[id].trapped_at = VG_(get_IP)(id);
}

static void leave_handler(ThreadId id, Int signal)
{
    hl_channel_send_short(HL_MSG_TRAP_RET, threads[id].number, VG_(get_IP)(id), 0);
}

static void end(ThreadId id)
{
    hl_channel_send_short(HL_MSG_THREAD_END, threads[id].number, VG_(get_IP)(id), 0);
}

void hl_threads_track(void (*created_hook)(ThreadId parent, ThreadId child))
{
    on_create = created_hook;
    threads = VG_(calloc)("hotloop.threads", VG_N_THREADS, sizeof *threads);
    VG_(track_pre_thread_ll_create)(create);
    VG_(track_pre_thread_ll_exit)(end);
    VG_(track_start_client_code)(start_running);
    VG_(track_stop_client_code)(stop_running);
    VG_(track_pre_deliver_signal)(enter_handler);
    VG_(track_post_deliver_signal)(leave_handler);
}

void hl_threads_restart(ThreadId survivor)
{
    created = running = 0;
    create(VG_INVALID_THREADID, survivor);
}
