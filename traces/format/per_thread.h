/*
 * An item of any type for each thread that occurs. An imported trace may number its threads as the
 * operating system did, in the millions, so a thread's number must never index an array.
 */
#ifndef HL_TRACES_FORMAT_PER_THREAD_H
#define HL_TRACES_FORMAT_PER_THREAD_H

#include "common/numbering.h"

/* An HL_ARRAY, in the order in which the threads first occurred. Zeroed, it is empty. */
#define HL_PER_THREAD(type)                                                                        \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        size_t count, capacity;                                                                    \
        hl_numbering threads;                                                                      \
        uint32_t latest; /* the index of the item that was asked for last */                       \
    }

/* Points to the thread's item, which starts as zero; NULL when memory runs out. Items may move. */
#define hl_per_thread_get(table, thread)                                                           \
    (hl_array_reserve(table, 1) &&                                                                 \
             hl_numbering_get(&(table)->threads, (hl_triple){.a = (thread)}, &(table)->latest) &&  \
             hl_array_extend(table, (size_t)(table)->latest + 1)                                   \
         ? hl_per_thread_item((table)->items, (table)->latest, sizeof((table)->items[0]))          \
         : NULL)

/* The number of the thread whose item has this index. */
#define hl_per_thread_owner(table, index) ((uint32_t)(table)->threads.keys.items[index].a)

/* Puts the items in the order of their threads' numbers. False when memory runs out. */
#define hl_per_thread_sort(table)                                                                  \
    hl_per_thread_sort_items(&(table)->threads, (table)->items, sizeof((table)->items[0]))

/* Empties the table, and frees its memory, but nothing that the items point to. */
#define hl_per_thread_free(table)                                                                  \
    ((table)->items = hl_per_thread_free_items(&(table)->threads, (table)->items),                 \
     (void)((table)->count = (table)->capacity = 0))

/* For the macros above only. */
static inline void *hl_per_thread_item(void *items, size_t index, size_t item_size)
{
    return (char *)items + index * item_size;
}

bool hl_per_thread_sort_items(hl_numbering *threads, void *items, size_t item_size);
void *hl_per_thread_free_items(hl_numbering *threads, void *items);

#endif
