/* Copies from a path only what the code would tell as well. */
#include "models/naming/spelled_table.h"

#include <stdlib.h>

bool hl_spelled_table_add(hl_spelled_table *table, const hl_profile *profile, const hl_path *path,
                          uint64_t estimate)
{
    hl_spelled_entry entry = {path->head, path->latch,        path->seen_at,
                              estimate,   table->steps.count, path->length};
    if (!hl_array_reserve(&table->steps, path->length))
        return false;
    for (size_t i = 0; i < path->length; i++)
        table->steps.items[table->steps.count++] = *hl_profile_step(profile, path, i);
    return hl_array_push(&table->entries, entry);
}

void hl_spelled_table_free(hl_spelled_table *table)
{
    free(table->entries.items);
    free(table->steps.items);
}
