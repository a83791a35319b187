/* Each thread gets a lane. Its whole life is one span, "running", and each wait a span within that.
 */
#include "sim/report/export/thread_timeline.h"

#include <stdlib.h>

#include "sim/threads/load.h"
#include "sim/threads/names.h"
#include "sim/threads/sync_edges.h"

typedef struct builder {
    hl_timeline *timeline;
    hl_thread_run *run;
    const hl_selection *selection;
    uint32_t *lanes; /* by row, of those that are selected */
    uint32_t pairs;
} builder;

static uint32_t intern_text(const builder *c, const char *text)
{
    return hl_timeline_intern(c->timeline, text, HL_ROLE_TEXT);
}

static uint32_t place_of(const builder *c, uint32_t stack)
{
    return intern_text(c, hl_run_site(c->run, stack)->where);
}

static bool add_process(const builder *c, const hl_run_process *process)
{
    const char *program = hl_program_name(process->meta, process->path);
    const char *host = process->process->host;
    hl_timeline_process added = {
        .name = c->run->ranks ? hl_timeline_intern_format(c->timeline, HL_ROLE_TEXT, "%s rank %u",
                                                          program, process->process->rank)
                              : intern_text(c, program),
        .host = intern_text(c, host && *host ? host : "machine"),
    };
    return hl_array_push(&c->timeline->processes, added);
}

static uint32_t name_wait(const builder *c, const hl_wait *wait)
{
    const char *state = hl_thread_state_name(wait->state);
    const char *object = hl_run_object_label(c->run, wait->object);
    if (wait->state == HL_STATE_MPI)
        return hl_timeline_intern(c->timeline, object, HL_ROLE_MPI);
    if (wait->state == HL_STATE_ASLEEP || wait->state == HL_STATE_IDLE)
        return hl_timeline_intern(c->timeline, state, HL_ROLE_STATE);
    return hl_timeline_intern_format(
        c->timeline, wait->state == HL_STATE_BARRIER ? HL_ROLE_BARRIER : HL_ROLE_WAIT, "%s: %s",
        state, object);
}

static uint64_t clamp(const builder *c, uint64_t time)
{
    return hl_least(hl_most(time, c->selection->start), c->selection->end);
}

static bool is_in_range(const builder *c, uint64_t start, uint64_t end)
{
    return start < c->selection->end && end >= c->selection->start;
}

static bool add_lane(const builder *c, uint32_t number, uint32_t process, uint32_t name)
{
    hl_timeline *timeline = c->timeline;
    const hl_thread *row = &c->run->threads.items[number];
    c->lanes[number] = (uint32_t)timeline->lanes.count;
    if (!hl_array_push(&timeline->lanes, (hl_timeline_lane){.process = process, .name = name}))
        return false;
    hl_timeline_lane *lane = &timeline->lanes.items[timeline->lanes.count - 1];
    if (!hl_array_reserve(&lane->spans, row->waits.count + 1))
        return false;
    uint32_t running = hl_timeline_intern(timeline, "running", HL_ROLE_STATE);
    lane->spans.items[lane->spans.count++] =
        (hl_timeline_span){clamp(c, row->start), clamp(c, row->end), running, .serial = UINT32_MAX};
    for (size_t i = 0; i < row->waits.count; i++) {
        const hl_wait *wait = &row->waits.items[i];
        if (is_in_range(c, wait->start, wait->end))
            lane->spans.items[lane->spans.count++] =
                (hl_timeline_span){clamp(c, wait->start), clamp(c, wait->end), name_wait(c, wait),
                                   .place = place_of(c, wait->stack)};
    }
    return true;
}

/* Clocks of different hosts may disagree, but nothing may end before it starts. */
static bool add_pair(builder *c, uint32_t from, hl_timeline_event first, uint32_t to,
                     hl_timeline_event second)
{
    hl_timeline_lane *lanes = c->timeline->lanes.items;
    first.pair = second.pair = ++c->pairs;
    first.time = clamp(c, first.time);
    second.time = hl_most(first.time, clamp(c, second.time));
    return hl_array_push(&lanes[c->lanes[from]].events, first) &&
           hl_array_push(&lanes[c->lanes[to]].events, second);
}

/* `turns` counts the acquisitions of each lock so far. */
static bool add_hold(builder *c, const hl_hold *hold, uint32_t *turns)
{
    if (!hl_object_is_lock(c->run->objects.items[hold->object].type) ||
        (hold->flags & HL_HOLD_NESTED) || !hl_selects_thread(c->selection, hold->thread) ||
        !is_in_range(c, hold->start, hold->end))
        return true;
    hl_timeline_event acquire = {
        .time = hold->start,
        .kind = HL_TIMELINE_ACQUIRE,
        .name = intern_text(c, hl_run_object_label(c->run, hold->object)),
        .place = place_of(c, hold->stack),
        .other = hold->object,
        .order = ++turns[hold->object],
    };
    hl_timeline_event release = acquire;
    release.time = hold->end;
    release.kind = HL_TIMELINE_RELEASE;
    return add_pair(c, hold->thread, acquire, hold->thread, release);
}

static bool add_holds(builder *c)
{
    uint32_t *turns = calloc(c->run->objects.count + 1, sizeof *turns);
    bool added = turns;
    for (size_t i = 0; added && i < c->run->holds.count; i++)
        added = add_hold(c, &c->run->holds.items[i], turns);
    free(turns);
    return added;
}

static bool add_transfer(builder *c, const hl_matched_message *transfer)
{
    const hl_thread *rows = c->run->threads.items;
    hl_timeline_event send = {
        .time = transfer->sent,
        .kind = HL_TIMELINE_SEND,
        .name = intern_text(c, "send"),
        .place = place_of(c, transfer->send_stack),
        .other = rows[transfer->to].process,
        .order = (uint32_t)transfer->tag,
        .bytes = transfer->bytes,
    };
    hl_timeline_event receive = send;
    receive.time = transfer->received;
    receive.kind = HL_TIMELINE_RECEIVE;
    receive.name = intern_text(c, "receive");
    receive.place = place_of(c, transfer->receive_stack);
    receive.other = rows[transfer->from].process;
    return add_pair(c, transfer->from, send, transfer->to, receive);
}

static bool add_wake_up(void *context, const hl_sync_edge *arrow)
{
    builder *c = context;
    if (arrow->state == HL_STATE_MPI)
        return true;
    bool is_lock = arrow->state == HL_STATE_LOCK;
    hl_timeline_event wake = {arrow->start, HL_TIMELINE_WAKE,
                              .name = intern_text(c, is_lock ? "hand over" : "wake")};
    hl_timeline_event woken = {arrow->end, HL_TIMELINE_WOKEN,
                               .name = intern_text(c, is_lock ? "take over" : "woken")};
    c->timeline->out_of_memory |= !add_pair(c, arrow->from, wake, arrow->to, woken);
    return !c->timeline->out_of_memory;
}

static void note_blind_spots(const builder *c)
{
    for (uint32_t bit = 1; bit; bit <<= 1)
        if (c->run->blind_spots & bit)
            hl_timeline_note(c->timeline, "Not observable", hl_blind_spot_text(bit));
}

/* Adds holds, wake-ups and notes, and frees `lanes`. `added` is false if memory has run out. */
static hl_status finish(builder *c, bool added, hl_error *err)
{
    added = added && add_holds(c);
    if (added)
        hl_sync_edges_visit(c->run, c->selection, add_wake_up, c);
    free(c->lanes);
    note_blind_spots(c);
    return added ? hl_timeline_finish(c->timeline, err) : hl_fail_memory(err);
}

hl_status hl_timeline_of_threads(hl_timeline *timeline, hl_thread_run *run, hl_error *err)
{
    builder c = {timeline, run, &HL_WHOLE_RUN, calloc(run->threads.count + 1, sizeof *c.lanes), 0};
    bool added = c.lanes;
    timeline->is_mpi = run->ranks;
    for (size_t i = 0; added && i < run->processes.count; i++)
        added = add_process(&c, &run->processes.items[i]);
    for (uint32_t i = 0; added && i < run->threads.count; i++)
        added = add_lane(&c, i, run->threads.items[i].process,
                         intern_text(&c, run->threads.items[i].label));
    for (size_t i = 0; added && i < run->transfers.count; i++)
        added = add_transfer(&c, &run->transfers.items[i]);
    if (run->flaw)
        hl_timeline_note(timeline, "Incomplete", run->flaw);
    if (run->unmatched)
        hl_timeline_note(timeline, "Left out", "messages whose other end is missing");
    return finish(&c, added, err);
}

/* Other processes have clocks of their own, so their rows and messages stay out. */
static hl_status add_own_rows(builder c, const hl_meta *meta, uint32_t thread, bool *chosen,
                              hl_error *err)
{
    c.lanes = calloc(c.run->threads.count + 1, sizeof *c.lanes);
    bool added = c.lanes && chosen;
    for (uint32_t i = 0; added && i < c.run->threads.count; i++) {
        const hl_thread *row = &c.run->threads.items[i];
        chosen[i] =
            c.run->processes.items[row->process].meta->origin.process == meta->origin.process &&
            (!thread || thread == row->id) && is_in_range(&c, row->start, row->end);
        if (chosen[i])
            added = add_lane(
                &c, i, 0,
                hl_timeline_intern_format(c.timeline, HL_ROLE_TEXT, "thread %u waits", row->id));
    }
    return finish(&c, added, err);
}

hl_status hl_timeline_add_waits(hl_timeline *timeline, const char *trace, hl_binaries *binaries,
                                const hl_meta *meta, uint32_t thread, hl_selection range,
                                hl_error *err)
{
    hl_thread_run *run;
    HL_TRY(hl_thread_run_load(&run, (const char *[]){trace, NULL}, binaries,
                              HL_KEEP_LOCKS | HL_KEEP_ONE_TRACE, err));
    bool *chosen = calloc(run->threads.count + 1, sizeof *chosen);
    range.threads = chosen;
    hl_status status =
        add_own_rows((builder){timeline, run, .selection = &range}, meta, thread, chosen, err);
    free(chosen);
    hl_thread_run_free(run);
    return status;
}
