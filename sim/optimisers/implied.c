/* Adds the direct calls first, since they explain most of what starts at functions' entries. */
#include "sim/optimisers/implied.h"

#include "common/search.h"
#include "sim/hardware/isa/instruction_set.h"

/* A call with a condition is left to the surplus: a range does not tell whether it was made. */
static bool add_direct_calls(hl_module_ranges *counts, const hl_elf_code *code)
{
    const hl_instruction_set *isa = hl_instruction_set_of(code->machine);
    for (size_t i = 0; isa && i < counts->ranges.count; i++) {
        const hl_counted_range *range = &counts->ranges.items[i];
        hl_insn insn;
        for (uint64_t pc = range->first; isa->fetch(code, pc, &insn) && insn.pc < range->last;
             pc = insn.after)
            if (insn.transfers && insn.kind == HL_CALL && !insn.may_skip &&
                insn.target != insn.after &&
                !hl_module_ranges_add_branch(
                    counts, (hl_taken_branch){insn.pc, insn.target, range->count, HL_CALL}))
                return false;
    }
    return true;
}

typedef struct balance {
    uint64_t address;
    int64_t surplus;
} balance;

typedef HL_ARRAY(balance) balances;

/* Sorted by address, which may occur many times. */
static bool list_balances(const hl_module_ranges *counts, balances *list)
{
    if (!hl_array_reserve(list, 2 * counts->ranges.count + counts->branches.count + 1))
        return false;
    for (size_t i = 0; i < counts->ranges.count; i++) {
        const hl_counted_range *range = &counts->ranges.items[i];
        list->items[list->count++] = (balance){range->first, (int64_t)range->count};
        if (range->stops_short)
            list->items[list->count++] = (balance){range->last, -(int64_t)range->count};
    }
    for (size_t i = 0; i < counts->branches.count; i++) {
        const hl_taken_branch *branch = &counts->branches.items[i];
        list->items[list->count++] = (balance){branch->to, -(int64_t)branch->count};
    }
    hl_array_sort_by_key(list);
    return true;
}

bool hl_implied_add(hl_module_ranges *counts, const hl_elf_code *code, hl_functions *functions)
{
    balances list = {0};
    bool fits = add_direct_calls(counts, code) && list_balances(counts, &list);
    for (size_t i = 0; fits && i < list.count;) {
        balance at = {list.items[i].address, 0};
        for (; i < list.count && list.items[i].address == at.address; i++)
            at.surplus += list.items[i].surplus;
        const hl_function *function = hl_functions_find(functions, at.address);
        hl_taken_branch call = {HL_IN_OTHER_MODULE, at.address, (uint64_t)at.surplus, HL_ICALL};
        if (at.surplus > 0 && function && function->start == at.address)
            fits = hl_module_ranges_add_branch(counts, call);
    }
    free(list.items);
    return fits;
}
