/* Sums bins into the cells of a chart, one for each column and thread. */
#include "sim/viewer/timeline/chart.h"

#include <stdlib.h>

#include "sim/report/values.h"
#include "traces/format/per_thread.h"

enum {
    FINEST_SHARE = 400 /* a key with less of its cell than one in so many would not be seen */
};

typedef struct cell {
    uint32_t thread;
    uint64_t all, by_key[HL_KEY_LIMIT];
} cell;

typedef struct builder {
    const hl_bins *bins;
    hl_time_grid grid;
    const hl_chart_filter *filter;
    hl_legend legend;
    HL_PER_THREAD(cell) cells; /* of the current column */
} builder;

/* The number of the first amount of a column. */
static size_t start_of(const builder *b, size_t column)
{
    hl_time_grid fine = b->bins->grid;
    uint64_t bin = (hl_time_grid_edge(b->grid, column) - fine.from) / fine.step;
    return b->bins->starts.items[bin < fine.columns ? bin : fine.columns];
}

static bool is_wanted(const builder *b, const hl_bin_amount *amount)
{
    return !b->filter->thread || amount->thread == b->filter->thread;
}

static hl_status choose_legend(builder *b, const hl_chart_style *style, hl_error *err)
{
    size_t paths;
    hl_profile_paths(b->bins->profile, &paths);
    uint64_t *weights = calloc(HL_BIN_FIRST_PATH + paths, sizeof *weights);
    if (!weights)
        return hl_fail_memory(err);
    const hl_bin_amount *amounts = b->bins->amounts.items;
    for (size_t i = start_of(b, 0), end = start_of(b, b->grid.columns); i < end; i++)
        weights[amounts[i].of] += is_wanted(b, &amounts[i]) ? amounts[i].instructions : 0;
    hl_status status =
        hl_legend_choose(&b->legend, b->bins->profile, weights + HL_BIN_FIRST_PATH, style, err);
    free(weights);
    return status;
}

/* Nothing is known of rare paths, so no filter can be said to pass them. */
static int key_of(const builder *b, const hl_bin_amount *amount)
{
    if (amount->of >= HL_BIN_FIRST_PATH)
        return b->legend.key_of[amount->of - HL_BIN_FIRST_PATH];
    return hl_code_filter_is_set(&b->filter->code) ? HL_KEY_HIDDEN : HL_KEY_OTHER;
}

static bool sum_column(builder *b, size_t column)
{
    cell *to = NULL;
    for (size_t i = start_of(b, column), end = start_of(b, column + 1); i < end; i++) {
        const hl_bin_amount *amount = &b->bins->amounts.items[i];
        if (!is_wanted(b, amount))
            continue;
        if ((!to || to->thread != amount->thread) &&
            !(to = hl_per_thread_get(&b->cells, amount->thread)))
            return false;
        to->thread = amount->thread;
        *(amount->of == HL_BIN_ALL ? &to->all : &to->by_key[key_of(b, amount)]) +=
            amount->instructions;
    }
    return true;
}

static void append_amount(json_t *numbers, int key, uint64_t amount)
{
    if (!amount)
        return;
    json_array_append_new(numbers, json_integer(key - HL_FIRST_KEY));
    json_array_append_new(numbers, hl_json_count(amount));
}

static json_t *describe_cell(const cell *c, size_t column)
{
    json_t *numbers = json_pack("[oioo]", hl_json_count(column), 1, hl_json_count(c->thread),
                                hl_json_count(c->all));
    uint64_t other = c->by_key[HL_KEY_OTHER], shown = 0;
    for (int key = HL_KEY_OTHER; key < HL_KEY_LIMIT; key++)
        shown += c->by_key[key];
    for (int key = HL_FIRST_KEY; key < HL_KEY_LIMIT; key++) {
        if (c->by_key[key] < shown / FINEST_SHARE)
            other += c->by_key[key];
        else
            append_amount(numbers, key, c->by_key[key]);
    }
    append_amount(numbers, HL_KEY_OTHER, other);
    return numbers;
}

static hl_status add_cells(builder *b, json_t *cells, hl_error *err)
{
    for (size_t column = 0; column < b->grid.columns; column++) {
        if (!sum_column(b, column))
            return hl_fail_memory(err);
        for (size_t i = 0; i < b->cells.count; i++)
            json_array_append_new(cells, describe_cell(&b->cells.items[i], column));
        hl_per_thread_free(&b->cells);
    }
    return HL_OK;
}

/* How much of a bin lies in the range, from 0 to 1. The trace's last bin is not full. */
static double part_within(const hl_bins *bins, size_t bin, const hl_key_times *range)
{
    uint64_t start = hl_time_grid_edge(bins->grid, bin), time = 0;
    if (start >= range->from && start + bins->grid.step <= range->to)
        return 1;
    for (size_t i = bins->starts.items[bin]; i < bins->starts.items[bin + 1]; i++)
        time += bins->amounts.items[i].of == HL_BIN_ALL ? bins->amounts.items[i].instructions : 0;
    return time ? (double)hl_key_times_overlap(range, start, start + time) / (double)time : 0;
}

static json_t *describe_shares(const builder *b, const hl_chart_style *style)
{
    const hl_bins *bins = b->bins;
    hl_key_times times = {.from = style->from, .to = style->to};
    for (size_t bin = (times.from - bins->grid.from) / bins->grid.step;
         bin < bins->grid.columns && hl_time_grid_edge(bins->grid, bin) < times.to; bin++) {
        double part = part_within(bins, bin, &times);
        for (size_t i = bins->starts.items[bin]; i < bins->starts.items[bin + 1]; i++) {
            const hl_bin_amount *amount = &bins->amounts.items[i];
            if (is_wanted(b, amount))
                *(amount->of == HL_BIN_ALL ? &times.all : &times.by_key[key_of(b, amount)]) +=
                    part * (double)amount->instructions;
        }
    }
    return hl_json_shares(&times, HL_CHART_COLOURS);
}

bool hl_chart_count_cells(const hl_bins *bins, hl_time_grid grid, size_t *cells)
{
    builder b = {.bins = bins, .grid = grid};
    HL_PER_THREAD(size_t) seen_before = {0}; /* the last column that has the thread, plus one */
    bool fits = true;
    *cells = 0;
    for (size_t column = 0, i = start_of(&b, 0); column < grid.columns; column++) {
        for (size_t end = start_of(&b, column + 1); fits && i < end; i++) {
            if (bins->amounts.items[i].of != HL_BIN_ALL)
                continue;
            size_t *seen = hl_per_thread_get(&seen_before, bins->amounts.items[i].thread);
            if ((fits = seen != NULL) && *seen <= column) {
                *seen = column + 1;
                ++*cells;
            }
        }
    }
    hl_per_thread_free(&seen_before);
    return fits;
}

hl_status hl_chart_bins(const hl_bins *bins, hl_time_grid grid, const hl_chart_style *style,
                        json_t **chart, hl_error *err)
{
    builder b = {.bins = bins, .grid = grid, .filter = &style->filter};
    json_t *cells = json_array();
    hl_status status = choose_legend(&b, style, err);
    if (status == HL_OK)
        status = add_cells(&b, cells, err);
    json_t *shares = status == HL_OK ? describe_shares(&b, style) : json_null();
    *chart = hl_json_chart(
        &(hl_chart){grid, json_incref(b.legend.keys), .cells = cells, .shares = shares});
    hl_legend_free(&b.legend);
    hl_per_thread_free(&b.cells);
    return status;
}
