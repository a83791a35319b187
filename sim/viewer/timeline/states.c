/*
 * Walks each thread's time in pieces: its waits, and the time between them, cut at each of the
 * kernel's samples. Few pieces are listed one by one, as spans; many are summed by column, as
 * cells.
 */
#include "sim/viewer/timeline/states.h"

#include <stdlib.h>
#include <string.h>

#include "common/search.h"
#include "sim/report/field_table.h"
#include "sim/threads/summary.h"
#include "sim/threads/sync_edges.h"
#include "sim/viewer/timeline/chart.h"
#include "sim/viewer/timeline/threads.h"

enum {
    HIDDEN = HL_KEY_HIDDEN - HL_FIRST_KEY
};

typedef struct builder {
    hl_thread_run *run;
    const hl_states_options *options;
    hl_selection selection;
    hl_numbering site_numbers; /* stack, object, the row that woke it */
    json_t *sites, *arrows;
    size_t arrow_count, arrow_stride;
} builder;

// clang-format off
#define SITE(F) \
    F(label,    TEXT, NULLABLE, site->function) \
    F(where,    TEXT, NULLABLE, site->where) \
    F(module,   TEXT, NULLABLE, site->module) \
    F(object,   TEXT, JSON,     hl_run_object_label(run, wait->object)) \
    F(woken_by, TEXT, JSON,     IF(wait->by != HL_NO_THREAD, run->threads.items[wait->by].label))
static HL_FIELDS(site_fields, SITE, .name = "WaitSite");
// clang-format on

typedef struct piece {
    uint64_t start, end;
    const hl_wait *wait; /* NULL while it runs */
} piece;

typedef struct walk {
    const hl_thread *row;
    size_t next_wait;
    uint64_t time, end;
} walk;

static walk walk_of(const hl_thread *row, const hl_selection *selection)
{
    return (walk){row, hl_first_wait_from(row, selection->start),
                  hl_most(row->start, selection->start), hl_least(row->end, selection->end)};
}

/* Pieces are cut to the selection, and never empty. */
static bool next_piece(walk *w, piece *next)
{
    const hl_wait *waits = w->row->waits.items;
    while (w->next_wait < w->row->waits.count && waits[w->next_wait].end <= w->time)
        w->next_wait++;
    *next = (piece){w->time, w->end, NULL};
    if (w->next_wait < w->row->waits.count) {
        const hl_wait *wait = &waits[w->next_wait];
        next->wait = wait->start <= w->time ? wait : NULL;
        next->end = hl_least(next->wait ? wait->end : wait->start, w->end);
    }
    size_t slice = next->wait ? SIZE_MAX : hl_array_count_up_to(&w->row->slices, w->time);
    if (slice < w->row->slices.count)
        next->end = hl_least(next->end, w->row->slices.items[slice].end);
    w->time = next->end;
    return next->start < next->end;
}

static bool filters(const builder *b)
{
    return b->options->code.function || b->options->code.module;
}

static int key_of(const builder *b, const piece *of)
{
    if (!filters(b))
        return of->wait ? of->wait->state : HL_STATE_RUNNING;
    const hl_code_site *site = of->wait ? hl_run_site(b->run, of->wait->stack) : NULL;
    return site && site->function &&
                   hl_code_filter_passes_names(&b->options->code, site->function, site->module)
               ? of->wait->state
               : HIDDEN;
}

typedef struct cell {
    uint64_t all, by_state[HL_STATES];
} cell;

static cell sum_range(const builder *b, const hl_thread *row, uint64_t start, uint64_t end)
{
    hl_selection range = {.start = start, .end = end};
    hl_thread_times times = hl_thread_times_of(row, range.start, range.end);
    cell sums = {.all = times.alive};
    if (!filters(b)) {
        memcpy(sums.by_state, times.in, sizeof sums.by_state);
        return sums;
    }
    walk w = walk_of(row, &range);
    for (piece each; next_piece(&w, &each);) {
        int key = key_of(b, &each);
        if (key != HIDDEN)
            sums.by_state[key] += each.end - each.start;
    }
    return sums;
}

static void append_amounts(json_t *numbers, const uint64_t *by_state, int first)
{
    for (int state = first; state < HL_STATES; state++) {
        if (by_state[state]) {
            json_array_append_new(numbers, json_integer(state));
            json_array_append_new(numbers, hl_json_count(by_state[state]));
        }
    }
}

static void append_cell(json_t *cells, size_t column, size_t width, uint32_t id, const cell *sums)
{
    if (!sums->all)
        return;
    json_t *numbers = json_pack("[oooo]", hl_json_count(column), hl_json_count(width),
                                hl_json_count(id), hl_json_count(sums->all));
    append_amounts(numbers, sums->by_state, HL_STATE_RUNNING);
    json_array_append_new(cells, numbers);
}

/* Columns that are alike make one wide cell. */
static void add_row_cells(const builder *b, uint32_t row, json_t *cells)
{
    hl_time_grid grid = b->options->grid;
    cell held = {0};
    size_t since = 0;
    for (size_t column = 0; column < grid.columns; column++) {
        cell sums = sum_range(b, &b->run->threads.items[row], hl_time_grid_edge(grid, column),
                              hl_time_grid_edge(grid, column + 1));
        if (memcmp(&sums, &held, sizeof sums) == 0)
            continue;
        append_cell(cells, since, column - since, hl_row_id(b->run, row), &held);
        held = sums;
        since = column;
    }
    append_cell(cells, since, grid.columns - since, hl_row_id(b->run, row), &held);
}

static void add_site(json_t *sites, hl_thread_run *run, const hl_wait *wait)
{
    const hl_code_site *site = hl_run_site(run, wait->stack);
    HL_SET_FIELDS(hl_json_new_row(sites), SITE);
}

/* A wait is listed whole, so that its length is true. False when memory runs out. */
static bool list_row(builder *b, uint32_t row, json_t *spans)
{
    const hl_thread *listed = &b->run->threads.items[row];
    walk w = walk_of(listed, &b->selection);
    for (piece each; next_piece(&w, &each);) {
        uint32_t site = 0;
        if (each.wait) {
            hl_triple identity = {each.wait->stack, each.wait->object, each.wait->by};
            if (!hl_numbering_get(&b->site_numbers, identity, &site))
                return false;
            if (site == json_array_size(b->sites))
                add_site(b->sites, b->run, each.wait);
            each = (piece){each.wait->start, each.wait->end, each.wait};
        }
        json_t *span = json_pack(
            "[oooii]", hl_json_count(each.end), hl_json_count(each.end - each.start),
            hl_json_count(hl_row_id(b->run, row)), key_of(b, &each), each.wait ? (int)site : -1);
        if (!each.wait && !filters(b)) {
            hl_thread_times times = hl_thread_times_of(listed, each.start, each.end);
            append_amounts(span, times.in, HL_STATE_READY);
        }
        json_array_append_new(spans, span);
    }
    return true;
}

/* A sample makes a piece as a wait does, so it counts as one. */
static size_t count_waits(const builder *b)
{
    size_t count = 0;
    for (uint32_t i = 0; i < b->run->threads.count; i++) {
        const hl_thread *row = &b->run->threads.items[i];
        if (!hl_selects_thread(&b->selection, i))
            continue;
        count += hl_first_wait_from(row, b->selection.end) +
                 hl_array_count_up_to(&row->slices, b->selection.end);
        count -= hl_first_wait_from(row, b->selection.start) +
                 hl_array_count_up_to(&row->slices, b->selection.start);
    }
    return count;
}

/* With a stride of 0, arrows are only counted. */
static bool visit_arrow(void *visitor, const hl_sync_edge *arrow)
{
    builder *b = visitor;
    if (b->arrow_stride && b->arrow_count % b->arrow_stride == 0)
        json_array_append_new(
            b->arrows,
            json_pack("[ooooio]", hl_json_count(arrow->start), hl_json_count(arrow->end),
                      hl_json_count(hl_row_id(b->run, arrow->from)),
                      hl_json_count(hl_row_id(b->run, arrow->to)), arrow->state,
                      arrow->object ? hl_json_text(hl_run_object_label(b->run, arrow->object))
                                    : hl_json_count(arrow->bytes)));
    b->arrow_count++;
    return true;
}

/* Returns how many there are, of which it lists every so many. */
static size_t list_arrows(builder *b)
{
    hl_sync_edges_visit(b->run, &b->selection, visit_arrow, b);
    b->arrow_stride = (b->arrow_count + b->options->most_arrows - 1) / b->options->most_arrows;
    b->arrow_count = 0;
    hl_sync_edges_visit(b->run, &b->selection, visit_arrow, b);
    return b->arrow_count;
}

static json_t *describe_states(void)
{
    json_t *keys = json_array();
    for (int state = 0; state < HL_STATES; state++)
        hl_legend_append_key(
            keys, (hl_legend_key){.state = hl_thread_state_name((hl_thread_state)state)});
    return keys;
}

static json_t *describe_shares(const builder *b)
{
    hl_key_times times = {.from = b->options->from, .to = b->options->to};
    for (uint32_t i = 0; i < b->run->threads.count; i++) {
        const hl_thread *row = &b->run->threads.items[i];
        if (!hl_selects_thread(&b->selection, i) || (row->runtime && !b->options->with_runtime))
            continue;
        cell sums = sum_range(b, row, times.from, times.to);
        times.all += (double)sums.all;
        for (int state = 0; state < HL_STATES; state++)
            times.by_key[HL_FIRST_KEY + state] += (double)sums.by_state[state];
    }
    return hl_json_shares(&times, HL_STATES);
}

hl_status hl_chart_states(hl_thread_run *run, const hl_states_options *options, json_t **chart,
                          hl_error *err)
{
    hl_time_grid grid = options->grid;
    builder b = {
        .run = run,
        .options = options,
        .selection = {grid.from, hl_time_grid_edge(grid, grid.columns), .threads = options->rows}};
    bool each_wait = count_waits(&b) <= options->most_waits, fits = true;
    json_t *marks = json_array();
    hl_chart made = {grid,
                     describe_states(),
                     each_wait ? NULL : marks,
                     each_wait ? marks : NULL,
                     .sites = b.sites = json_array(),
                     .arrows = b.arrows = json_array()};
    for (uint32_t row = 0; fits && row < run->threads.count; row++) {
        if (hl_selects_thread(&b.selection, row) && each_wait)
            fits = list_row(&b, row, marks);
        else if (hl_selects_thread(&b.selection, row))
            add_row_cells(&b, row, marks);
    }
    hl_numbering_free(&b.site_numbers);
    made.arrow_count = list_arrows(&b);
    made.shares = describe_shares(&b);
    *chart = hl_json_chart(&made);
    return fits ? HL_OK : hl_fail_memory(err);
}
