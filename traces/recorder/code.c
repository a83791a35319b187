/* Blocks are looked up only when a thread stops within one, which takes a fault. */
#include "traces/recorder/code.h"

#include <stdlib.h>
#include <string.h>

static hl_code_block *find_block(const hl_code *code, uint64_t start)
{
    uint32_t item;
    for (hl_probe probe = hl_index_probe(&code->by_start, hl_hash(0, start));
         hl_probe_next(&probe, &item);)
        if (code->blocks.items[item].start == start)
            return &code->blocks.items[item];
    return NULL;
}

bool hl_code_add_block(hl_code *code, uint64_t start, const uint8_t *sizes, size_t insns)
{
    if (!hl_array_reserve(&code->sizes, insns))
        return false;
    hl_code_block block = {start, code->sizes.count, insns};
    memcpy(code->sizes.items + code->sizes.count, sizes, insns);
    code->sizes.count += insns;

    hl_code_block *old = find_block(code, start);
    if (old)
        *old = block;
    return old || (hl_array_push(&code->blocks, block) &&
                   hl_index_add(&code->by_start, hl_hash(0, start), code->blocks.count - 1));
}

bool hl_code_copy(hl_code *empty, const hl_code *from)
{
    if (!hl_array_extend(&empty->edges, from->edges.count))
        return false;
    for (size_t i = 0; i < from->edges.count; i++)
        empty->edges.items[i] = from->edges.items[i];
    for (size_t i = 0; i < from->blocks.count; i++) {
        const hl_code_block *block = &from->blocks.items[i];
        if (!hl_code_add_block(empty, block->start, from->sizes.items + block->first_size,
                               block->insns))
            return false;
    }
    return true;
}

uint32_t hl_code_count_to(const hl_code *code, uint64_t start, uint64_t pc)
{
    const hl_code_block *block = start == pc ? NULL : find_block(code, start);
    for (uint32_t i = 0; block && i < block->insns; i++) {
        if (start == pc)
            return i;
        start += code->sizes.items[block->first_size + i];
    }
    return 0;
}

void hl_code_free(hl_code *code)
{
    free(code->edges.items);
    free(code->blocks.items);
    free(code->sizes.items);
    hl_index_free(&code->by_start);
}
