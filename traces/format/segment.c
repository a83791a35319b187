/* What the encoder and the decoder of a segment must agree on. */
#include "traces/format/segment.h"

#include <stdlib.h>

#include "common/search.h"

uint32_t hl_segment_guess(const hl_branch *branch, const uint64_t *addresses, size_t count)
{
    if (branch->kind == HL_NOT_TAKEN) /* its `next` may be unknown */
        return (uint32_t)hl_count_up_to(branch->pc, addresses, count, sizeof *addresses);
    if (!branch->next)
        return 0;
    return (uint32_t)hl_count_up_to(branch->next - 1, addresses, count, sizeof *addresses);
}

uint64_t hl_segment_target_base(const hl_branch *branch, const hl_branch *previous)
{
    bool alike = previous && previous->pc == branch->pc && previous->kind == branch->kind;
    return alike ? previous->next : branch->pc;
}

void hl_segment_clear(hl_segment *segment)
{
    segment->branches.count = segment->runs.count = 0;
    segment->order.count = segment->slices.count = 0;
    segment->length = (hl_position){0};
}

void hl_segment_free(hl_segment *segment)
{
    free(segment->branches.items);
    free(segment->runs.items);
    free(segment->order.items);
    free(segment->slices.items);
    *segment = (hl_segment){0};
}
