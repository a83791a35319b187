/* Each member is a block, so that a later version may add to it. */
#include "traces/format/members.h"

#include <stdlib.h>
#include <string.h>

void hl_run_place_put(hl_bytes *fields, const hl_run_place *place)
{
    const uint64_t numbers[] = {place->run,   place->recorder, place->rank,
                                place->ranks, place->number,   place->parent};
    for (size_t i = 0; i < HL_LENGTH(numbers); i++)
        hl_bytes_put_number(fields, numbers[i]);
}

hl_run_place hl_run_place_read(hl_cursor *fields)
{
    hl_run_place place;
    place.run = hl_cursor_number(fields);
    place.recorder = hl_cursor_number(fields);
    place.rank = hl_cursor_at_most(fields, INT32_MAX);
    place.ranks = hl_cursor_at_most(fields, UINT32_MAX);
    place.number = hl_cursor_at_most(fields, UINT32_MAX);
    place.parent = hl_cursor_at_most(fields, UINT32_MAX);
    if (place.rank && place.rank >= place.ranks)
        hl_cursor_fail(fields);
    return place;
}

void hl_member_list_put(hl_bytes *fields, const hl_member_list *member_list)
{
    hl_bytes_put_number(fields, member_list->unrecorded);
    hl_bytes_put_number(fields, member_list->members.count);
    for (size_t i = 0; i < member_list->members.count; i++) {
        const hl_run_member *member = &member_list->members.items[i];
        hl_bytes rest = {0};
        hl_bytes_put_number(&rest, member->process);
        hl_bytes_put_number(&rest, member->insns);
        hl_bytes_put_string(&rest, member->program);
        hl_bytes_put_record(fields, member->number, &rest);
    }
}

void hl_member_list_read(hl_member_list *member_list, hl_cursor *fields)
{
    hl_member_list_free(member_list);
    member_list->unrecorded = hl_cursor_at_most(fields, UINT32_MAX);
    for (size_t left = hl_cursor_at_most(fields, hl_cursor_left(fields)); left; left--) {
        hl_run_member member = {.number = hl_cursor_at_most(fields, UINT32_MAX)};
        hl_cursor rest = hl_cursor_block(fields);
        member.process = hl_cursor_number(&rest);
        member.insns = hl_cursor_number(&rest);
        member.program = hl_cursor_string(&rest);
        if (rest.failed || !member.number || !hl_array_push(&member_list->members, member)) {
            free(member.program);
            hl_cursor_fail(fields);
            return;
        }
    }
}

bool hl_member_list_add(hl_member_list *member_list, hl_run_member member)
{
    member.program = strdup(member.program);
    if (member.program && hl_array_push(&member_list->members, member))
        return true;
    free(member.program);
    return false;
}

void hl_member_list_free(hl_member_list *member_list)
{
    for (size_t i = 0; i < member_list->members.count; i++)
        free(member_list->members.items[i].program);
    free(member_list->members.items);
    *member_list = (hl_member_list){0};
}
