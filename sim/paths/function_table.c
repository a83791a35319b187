/*
 * A function is identified by its module and its label, so a part that the compiler split off as
 * cold belongs to it.
 */
#include "sim/paths/function_table.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "common/text.h"

static bool is_same(const hl_function_info *a, const hl_function_info *b)
{
    return hl_place_same_function(&(hl_place){.module = a->module, .label = a->label},
                                  &(hl_place){.module = b->module, .label = b->label});
}

/* Takes ownership of the label. False if that is NULL, or memory runs out. */
static bool number_function(hl_function_table *table, hl_function_info function, uint32_t *number)
{
    if (!function.label)
        return false;
    uint64_t hash = XXH64(function.label, strlen(function.label), 0);
    for (hl_probe probe = hl_index_probe(&table->by_label, hash); hl_probe_next(&probe, number);) {
        if (is_same(&table->functions.items[*number], &function)) {
            free(function.label);
            return true;
        }
    }
    *number = (uint32_t)table->functions.count;
    if (hl_array_push(&table->functions, function))
        return hl_index_add(&table->by_label, hash, *number);
    free(function.label);
    return false;
}

bool hl_function_table_start(hl_function_table *table)
{
    uint32_t number;
    return number_function(table, (hl_function_info){.label = strdup(HL_UNKNOWN_CODE)}, &number);
}

static bool look_up(hl_function_table *table, uint64_t address, uint64_t time, bool called,
                    hl_address_info *found)
{
    hl_place place = hl_symbols_place(table->symbols, address, time);
    hl_function_info function = {NULL, place.function, place.module, place.entry, time};
    *found = (hl_address_info){HL_NO_FUNCTION, address == place.entry, place.is_stub, !place.entry};
    if (place.entry) {
        function.label = strdup(place.label);
    } else if (called) {
        function.entry = address;
        function.label = hl_text_format("%s%s0x%" PRIx64, place.module ? place.label : "",
                                        place.module ? "+" : "", place.offset);
        found->is_entry = true;
    } else {
        return true;
    }
    return number_function(table, function, &found->function);
}

bool hl_function_table_locate(hl_function_table *table, uint64_t address, uint32_t layer,
                              uint64_t time, bool called, uint32_t *number)
{
    if (!hl_numbering_get(&table->addresses, (hl_triple){address, layer, 0}, number))
        return false;
    bool is_new = *number == table->address_info.count;
    if (!hl_array_extend(&table->address_info, (size_t)*number + 1))
        return false;
    hl_address_info *found = &table->address_info.items[*number];
    return !(is_new || (called && found->is_guess && !found->is_entry)) ||
           look_up(table, address, time, called, found);
}

void hl_function_table_free(hl_function_table *table)
{
    for (size_t i = 0; i < table->functions.count; i++)
        free(table->functions.items[i].label);
    free(table->functions.items);
    hl_index_free(&table->by_label);
    hl_numbering_free(&table->addresses);
    free(table->address_info.items);
}
