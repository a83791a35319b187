/* Sums bins into columns. A cell is [column, width, row, all, key, amount, key, amount, ...]. */
#include "sim/viewer/timeline/chart.h"

#include <stdlib.h>

#include "sim/report/values.h"

enum {
    FINEST_SHARE = 400 /* a key with less of its cell than one in so many would not be seen */
};

typedef struct cell {
    uint32_t thread;
    uint64_t all, by_key[HL_KEY_LIMIT];
} cell;

typedef struct painter {
    const hl_bins *bins;
    hl_ruler ruler;
    const hl_focus *focus;
    hl_legend legend;
    HL_ARRAY(cell) cells;       /* of the current column */
    HL_ARRAY(uint32_t) cell_of; /* by thread, plus one */
} painter;

json_t *hl_chart_start(hl_ruler ruler)
{
    return json_pack("{so so so}", "from", hl_json_count(ruler.from), "step",
                     hl_json_count(ruler.step), "columns", hl_json_count(ruler.columns));
}

/* The number of the first amount of a column. */
static size_t start_of(const painter *p, size_t column)
{
    hl_ruler fine = p->bins->ruler;
    uint64_t bin = (hl_ruler_edge(p->ruler, column) - fine.from) / fine.step;
    return p->bins->starts.items[bin < fine.columns ? bin : fine.columns];
}

static bool is_wanted(const painter *p, const hl_amount *amount)
{
    return !p->focus->thread || amount->thread == p->focus->thread;
}

static hl_status choose_legend(painter *p, const hl_chart_style *style, hl_error *err)
{
    size_t paths;
    hl_profile_paths(p->bins->profile, &paths);
    uint64_t *weights = calloc(HL_BIN_FIRST_PATH + paths, sizeof *weights);
    if (!weights)
        return hl_fail_memory(err);
    const hl_amount *amounts = p->bins->amounts.items;
    for (size_t i = start_of(p, 0), end = start_of(p, p->ruler.columns); i < end; i++)
        weights[amounts[i].of] += is_wanted(p, &amounts[i]) ? amounts[i].instructions : 0;
    hl_status status =
        hl_legend_choose(&p->legend, p->bins->profile, weights + HL_BIN_FIRST_PATH, style, err);
    free(weights);
    return status;
}

static cell *cell_of(painter *p, uint32_t thread)
{
    if (!hl_array_extend(&p->cell_of, (size_t)thread + 1))
        return NULL;
    if (!p->cell_of.items[thread]) {
        if (!hl_array_push(&p->cells, (cell){.thread = thread}))
            return NULL;
        p->cell_of.items[thread] = (uint32_t)p->cells.count;
    }
    return &p->cells.items[p->cell_of.items[thread] - 1];
}

static bool sum_column(painter *p, size_t column)
{
    /* Nothing is known of rare paths, so no filter can be said to pass them. */
    bool filters = p->focus->loop || p->focus->code.function || p->focus->code.module;
    cell *to = NULL;
    for (size_t i = start_of(p, column), end = start_of(p, column + 1); i < end; i++) {
        const hl_amount *amount = &p->bins->amounts.items[i];
        if (!is_wanted(p, amount))
            continue;
        if ((!to || to->thread != amount->thread) && !(to = cell_of(p, amount->thread)))
            return false;
        if (amount->of >= HL_BIN_FIRST_PATH)
            to->by_key[p->legend.key_of[amount->of - HL_BIN_FIRST_PATH]] += amount->instructions;
        else if (amount->of == HL_BIN_RARE)
            to->by_key[filters ? HL_KEY_HIDDEN : HL_KEY_OTHER] += amount->instructions;
        else
            to->all += amount->instructions;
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

static hl_status paint(painter *p, json_t *cells, hl_error *err)
{
    for (size_t column = 0; column < p->ruler.columns; column++) {
        if (!sum_column(p, column))
            return hl_fail_memory(err);
        for (size_t i = 0; i < p->cells.count; i++) {
            json_array_append_new(cells, describe_cell(&p->cells.items[i], column));
            p->cell_of.items[p->cells.items[i].thread] = 0;
        }
        p->cells.count = 0;
    }
    return HL_OK;
}

hl_status hl_chart_bins(const hl_bins *bins, hl_ruler ruler, const hl_chart_style *style,
                        json_t **chart, hl_error *err)
{
    painter p = {.bins = bins, .ruler = ruler, .focus = &style->focus};
    json_t *cells = json_array();
    hl_status status = choose_legend(&p, style, err);
    if (status == HL_OK)
        status = paint(&p, cells, err);
    if (status == HL_OK) {
        *chart = hl_chart_start(ruler);
        json_object_set(*chart, "keys", p.legend.keys);
        json_object_set(*chart, "cells", cells);
    }
    json_decref(cells);
    hl_legend_free(&p.legend);
    free(p.cells.items);
    free(p.cell_of.items);
    return status;
}
