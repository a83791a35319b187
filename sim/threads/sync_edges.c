/* Edges are not stored: each is a message, or the end of a wait that another thread ended. */
#include "sim/threads/sync_edges.h"

static bool is_selected(const hl_selection *selection, const hl_sync_edge *edge)
{
    return edge->end >= selection->start && edge->start < selection->end &&
           hl_selects_thread(selection, edge->from) && hl_selects_thread(selection, edge->to);
}

static bool visit_wake_ups(const hl_thread *thread, uint32_t number, const hl_selection *selection,
                           hl_sync_edge_visitor *visit, void *visitor)
{
    for (size_t i = hl_first_wait_from(thread, selection->start);
         i < thread->waits.count && thread->waits.items[i].start < selection->end; i++) {
        const hl_wait *wait = &thread->waits.items[i];
        hl_sync_edge edge = {wait->woken, wait->end,    wait->by, number,
                             wait->state, wait->object, 0};
        if (wait->by != HL_NO_THREAD && wait->state != HL_STATE_MPI &&
            is_selected(selection, &edge) && !visit(visitor, &edge))
            return false;
    }
    return true;
}

void hl_sync_edges_visit(const hl_thread_run *run, const hl_selection *selection,
                         hl_sync_edge_visitor *visit, void *visitor)
{
    for (size_t i = 0; i < run->transfers.count && run->transfers.items[i].sent < selection->end;
         i++) {
        const hl_matched_message *t = &run->transfers.items[i];
        hl_sync_edge edge = {t->sent, t->received, t->from, t->to, HL_STATE_MPI, 0, t->bytes};
        if (is_selected(selection, &edge) && !visit(visitor, &edge))
            return;
    }
    for (uint32_t i = 0; i < run->threads.count; i++)
        if (!visit_wake_ups(&run->threads.items[i], i, selection, visit, visitor))
            return;
}
