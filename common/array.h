/* Growable arrays of any type. A zeroed array is empty; free(array.items) releases it. */
#ifndef HL_COMMON_ARRAY_H
#define HL_COMMON_ARRAY_H

#include <stdbool.h>
#include <stddef.h>

#define HL_LENGTH(fixed_array) (sizeof(fixed_array) / sizeof((fixed_array)[0]))

#define HL_ARRAY(type)                                                                             \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        size_t count, capacity;                                                                    \
    }

/* These three are false when memory runs out, and then leave the array as it was. Items may move.
 */

/* Makes room for `extra` more items. */
#define hl_array_reserve(array, extra)                                                             \
    (((array)->items && (array)->capacity - (array)->count >= (extra)) ||                          \
     (hl_array_grow(&(array)->items, &(array)->capacity, (array)->count + (extra),                 \
                    sizeof((array)->items[0]) /* NOLINT(bugprone-sizeof-expression) */) &&         \
      (array)->items))

/* Appends one item. */
#define hl_array_push(array, ...)                                                                  \
    (hl_array_reserve(array, 1) && ((array)->items[(array)->count++] = (__VA_ARGS__), true))

/* Lengthens the array to at least `length` items; the new ones are zero. */
#define hl_array_extend(array, length)                                                             \
    ((array)->count >= (length) ||                                                                 \
     (hl_array_reserve(array, (length) - (array)->count) &&                                        \
      hl_array_zero((array)->items, &(array)->count, length,                                       \
                    sizeof((array)->items[0]) /* NOLINT(bugprone-sizeof-expression) */)))

/* For the macros above only. */
bool hl_array_grow(void *items_pointer, size_t *capacity, size_t needed, size_t item_size);
bool hl_array_zero(void *items, size_t *count, size_t length, size_t item_size);

#endif
