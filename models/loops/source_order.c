/* Debug information is slow to search, so each address is looked up once. */
#include "models/loops/source_order.h"

#include <stdlib.h>

#include "common/search.h"

typedef struct span {
    size_t first, end; /* in `levels`; empty if the line is unknown */
} span;

static bool look_up(hl_source_order *order, uint64_t address, uint64_t time)
{
    hl_frames frames;
    frames.count = 0;
    if (hl_symbols_source(order->symbols, address, time).line)
        hl_symbols_frames(order->symbols, address, time, &frames);
    for (size_t i = 0; i < frames.count; i++)
        if (!hl_array_push(&order->levels, frames.items[i].at))
            return false;
    return hl_array_push(&order->ends, order->levels.count);
}

static span levels_of(hl_source_order *order, uint32_t number, uint64_t address)
{
    const hl_basic_block *block = &order->graph->blocks.items[number];
    hl_triple key = {.a = block->location + (address - block->start)};
    uint32_t known;
    if (!order->symbols || order->out_of_memory)
        return (span){0};
    if (hl_numbering_get(&order->locations, key, &known) &&
        (known < order->ends.count || look_up(order, address, block->seen_at)))
        return (span){known ? order->ends.items[known - 1] : 0, order->ends.items[known]};
    order->out_of_memory = true;
    return (span){0};
}

hl_source_relation hl_source_order_of_code(hl_source_order *order, uint32_t block, uint64_t address,
                                           uint32_t from)
{
    span b = levels_of(order, from, order->graph->blocks.items[from].last);
    span a = b.first < b.end ? levels_of(order, block, address) : b;
    if (a.first == a.end)
        return HL_UNKNOWN_PLACE;
    for (; a.first < a.end && b.first < b.end; a.first++, b.first++) {
        hl_source_line here = order->levels.items[a.first], there = order->levels.items[b.first];
        if (here.line != there.line)
            return here.line < there.line ? HL_EARLIER_LINE : HL_LATER_LINE;
        if (here.column != there.column)
            return here.column < there.column ? HL_EARLIER_COLUMN : HL_LATER_COLUMN;
    }
    return HL_SAME_PLACE;
}

void hl_source_order_free(hl_source_order *order)
{
    hl_numbering_free(&order->locations);
    free(order->ends.items);
    free(order->levels.items);
}
