/* Arrows are not stored: each is a message, or the end of a wait that another thread ended. */
#include "sim/threads/run.h"

static bool is_selected(const hl_selection *selection, const hl_arrow *arrow)
{
    return arrow->end >= selection->start && arrow->start < selection->end &&
           hl_selects_row(selection, arrow->from) && hl_selects_row(selection, arrow->to);
}

static bool visit_wake_ups(const hl_thread_row *row, uint32_t number, const hl_selection *selection,
                           hl_arrow_visitor *visit, void *visitor)
{
    for (size_t i = hl_first_wait_from(row, selection->start);
         i < row->waits.count && row->waits.items[i].start < selection->end; i++) {
        const hl_wait *wait = &row->waits.items[i];
        hl_arrow arrow = {wait->woken, wait->end, wait->by, number, wait->state, wait->object, 0};
        if (wait->by != HL_NO_ROW && wait->state != HL_STATE_MPI &&
            is_selected(selection, &arrow) && !visit(visitor, &arrow))
            return false;
    }
    return true;
}

void hl_thread_run_arrows(const hl_thread_run *run, const hl_selection *selection,
                          hl_arrow_visitor *visit, void *visitor)
{
    for (size_t i = 0; i < run->transfers.count && run->transfers.items[i].sent < selection->end;
         i++) {
        const hl_transfer *t = &run->transfers.items[i];
        hl_arrow arrow = {t->sent, t->received, t->from, t->to, HL_STATE_MPI, 0, t->bytes};
        if (is_selected(selection, &arrow) && !visit(visitor, &arrow))
            return;
    }
    for (uint32_t i = 0; i < run->rows.count; i++)
        if (!visit_wake_ups(&run->rows.items[i], i, selection, visit, visitor))
            return;
}
