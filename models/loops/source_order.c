/* Debug information is slow to search, so each address is looked up once. */
#include "models/loops/source_order.h"

#include <elf.h>
#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include "common/search.h"
#include "traces/isa/arm.h"

typedef struct span {
    size_t first, end; /* in `levels`; empty if the line is unknown */
} span;

/* 0, which has a condition and sets no flags, if the code is not there. */
static uint32_t arm_bits(hl_symbols *symbols, uint64_t address, uint64_t time)
{
    uint32_t bits = 0;
    const uint8_t *code = hl_symbols_code(symbols, address, sizeof bits, time);
    if (code)
        memcpy(&bits, code, sizeof bits);
    return le32toh(bits);
}

/*
 * In Arm code, GCC moves the first instructions of a branch's target before the branch, under its
 * condition, and the branch gets their line. The comparison keeps the test's own.
 */
static uint64_t test_address(hl_symbols *symbols, const hl_basic_block *block)
{
    const uint64_t size = 4, time = block->seen_at;
    if (!symbols || block->end != HL_ENDS_IN_TEST || block->last - block->start < 2 * size)
        return block->last;
    hl_machine machine = hl_symbols_machine(symbols, block->last, time);
    if (machine.number != EM_ARM || machine.is_thumb ||
        !hl_arm_has_condition(arm_bits(symbols, block->last - size, time)))
        return block->last;
    for (uint64_t back = size; back <= block->last - block->start; back += size)
        if (hl_arm_sets_flags(arm_bits(symbols, block->last - back, time)))
            return block->last - back;
    return block->last;
}

uint64_t hl_source_order_test_address(hl_source_order *order, uint32_t block)
{
    pthread_mutex_lock(&order->cache->lock);
    uint64_t address = test_address(order->cache->symbols, &order->graph->blocks.items[block]);
    pthread_mutex_unlock(&order->cache->lock);
    return address;
}

static bool look_up(hl_source_cache *cache, const hl_basic_block *block, uint64_t address)
{
    uint64_t time = block->seen_at;
    address = address == block->last ? test_address(cache->symbols, block) : address;
    hl_frames frames;
    frames.count = 0;
    if (hl_symbols_source(cache->symbols, address, time).line)
        hl_symbols_frames(cache->symbols, address, time, &frames);
    for (size_t i = 0; i < frames.count; i++)
        if (!hl_array_push(&cache->levels, frames.items[i].at))
            return false;
    return hl_array_push(&cache->ends, cache->levels.count);
}

static span levels_of(hl_source_order *order, uint32_t number, uint64_t address)
{
    const hl_basic_block *block = &order->graph->blocks.items[number];
    hl_triple key = {.a = block->location + (address - block->start)};
    hl_source_cache *cache = order->cache;
    uint32_t known;
    if (!cache->symbols || order->out_of_memory)
        return (span){0};
    if (hl_numbering_get(&cache->locations, key, &known) &&
        (known < cache->ends.count ||
         (known == cache->ends.count && look_up(cache, block, address))))
        return (span){known ? cache->ends.items[known - 1] : 0, cache->ends.items[known]};
    order->out_of_memory = true;
    return (span){0};
}

static hl_source_relation compare(hl_source_order *order, uint32_t block, uint64_t address,
                                  uint32_t from)
{
    const hl_source_cache *cache = order->cache;
    span b = levels_of(order, from, order->graph->blocks.items[from].last);
    span a = b.first < b.end ? levels_of(order, block, address) : b;
    if (a.first == a.end)
        return HL_UNKNOWN_PLACE;
    for (; a.first < a.end && b.first < b.end; a.first++, b.first++) {
        hl_source_line here = cache->levels.items[a.first], there = cache->levels.items[b.first];
        if (here.line != there.line)
            return here.line < there.line ? HL_EARLIER_LINE : HL_LATER_LINE;
        if (here.column != there.column)
            return here.column < there.column ? HL_EARLIER_COLUMN : HL_LATER_COLUMN;
    }
    return HL_SAME_PLACE;
}

hl_source_relation hl_source_order_of_code(hl_source_order *order, uint32_t block, uint64_t address,
                                           uint32_t from)
{
    pthread_mutex_lock(&order->cache->lock);
    hl_source_relation relation = compare(order, block, address, from);
    pthread_mutex_unlock(&order->cache->lock);
    return relation;
}

void hl_source_cache_free(hl_source_cache *cache)
{
    pthread_mutex_destroy(&cache->lock);
    hl_numbering_free(&cache->locations);
    free(cache->ends.items);
    free(cache->levels.items);
}
