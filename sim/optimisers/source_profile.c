/* An item's number in its array is one more than its key's number. */
#include "sim/optimisers/source_profile.h"

#include <stdlib.h>
#include <string.h>

static bool add_name(hl_source_profile *profile, const char *name)
{
    char *copy = hl_array_reserve(&profile->names, 1) ? strdup(name) : NULL;
    if (copy)
        profile->names.items[profile->names.count++] = copy;
    return copy;
}

bool hl_source_profile_init(hl_source_profile *profile)
{
    *profile = (hl_source_profile){0};
    return add_name(profile, "") && hl_array_extend(&profile->instances, 1) &&
           hl_array_extend(&profile->lines, 1) && hl_array_extend(&profile->callees, 1);
}

static uint32_t number_name(hl_source_profile *profile, const char *name)
{
    uint64_t hash = 0;
    for (const char *letter = name; *letter; letter++)
        hash = hl_hash(hash, (uint8_t)*letter);
    uint32_t number;
    for (hl_probe probe = hl_index_probe(&profile->name_index, hash);
         hl_probe_next(&probe, &number);)
        if (strcmp(profile->names.items[number], name) == 0)
            return number;
    number = (uint32_t)profile->names.count;
    return add_name(profile, name) && hl_index_add(&profile->name_index, hash, number) ? number : 0;
}

static uint32_t number_key(hl_numbering *numbering, hl_triple key)
{
    uint32_t number;
    return hl_numbering_get(numbering, key, &number) ? number + 1 : 0;
}

static uint64_t word_of(hl_line_place place)
{
    return (uint64_t)place.offset << 32 | place.discriminator;
}

uint32_t hl_source_profile_instance(hl_source_profile *profile, uint32_t parent, hl_line_place call,
                                    const char *name)
{
    hl_source_instance added = {.name = number_name(profile, name), .parent = parent, .call = call};
    if (!added.name || !hl_array_reserve(&profile->instances, 1))
        return 0;
    uint32_t number =
        number_key(&profile->instance_numbers, (hl_triple){parent, word_of(call), added.name});
    if (number == profile->instances.count) {
        added.next = profile->instances.items[parent].first_child;
        profile->instances.items[parent].first_child = number;
        profile->instances.items[profile->instances.count++] = added;
    }
    return number;
}

uint32_t hl_source_profile_line(hl_source_profile *profile, uint32_t instance, hl_line_place place)
{
    if (!hl_array_reserve(&profile->lines, 1))
        return 0;
    uint32_t number = number_key(&profile->line_numbers, (hl_triple){instance, word_of(place), 0});
    if (number == profile->lines.count) {
        uint32_t *first = &profile->instances.items[instance].first_line;
        profile->lines.items[profile->lines.count++] =
            (hl_counted_line){.place = place, .next = *first};
        *first = number;
    }
    return number;
}

uint32_t hl_source_profile_callee(hl_source_profile *profile, uint32_t line, uint32_t name)
{
    if (!hl_array_reserve(&profile->callees, 1))
        return 0;
    uint32_t number = number_key(&profile->callee_numbers, (hl_triple){line, name, 0});
    if (number == profile->callees.count) {
        uint32_t *first = &profile->lines.items[line].first_callee;
        profile->callees.items[profile->callees.count++] =
            (hl_line_callee){.name = name, .next = *first};
        *first = number;
    }
    return number;
}

void hl_source_profile_free(hl_source_profile *profile)
{
    for (size_t i = 0; i < profile->names.count; i++)
        free(profile->names.items[i]);
    free(profile->names.items);
    free(profile->instances.items);
    free(profile->lines.items);
    free(profile->callees.items);
    hl_index_free(&profile->name_index);
    hl_numbering_free(&profile->instance_numbers);
    hl_numbering_free(&profile->line_numbers);
    hl_numbering_free(&profile->callee_numbers);
    *profile = (hl_source_profile){0};
}
