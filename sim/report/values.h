/*
 * The values of which results are made. sim/report/ describes results once, for the commands and
 * the viewer alike. Nothing in it fails for want of memory in Jansson: the program makes that
 * fatal.
 */
#ifndef HL_SIM_REPORT_VALUES_H
#define HL_SIM_REPORT_VALUES_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

/* Each of these returns a new value, which the caller owns. */
json_t *hl_json_text(const char *text); /* NULL is null; bytes that are not UTF-8 become U+FFFD */
json_t *hl_json_owned_text(char *text); /* the same, and frees the text */
json_t *hl_json_count(uint64_t count);  /* an integer; past INT64_MAX, the nearest real */
json_t *hl_json_address(uint64_t address);            /* text, such as "0x1f" */
json_t *hl_json_id(uint64_t id);                      /* text of 16 hexadecimal digits */
json_t *hl_json_flag(bool flag);                      /* true or false */
json_t *hl_json_real(double real);                    /* null unless it is finite */
json_t *hl_json_share(uint64_t part, uint64_t whole); /* part / whole; 0 if the whole is 0 */

/* Appends an empty object to an array, and returns it; the array owns it. */
json_t *hl_json_new_row(json_t *rows);

/* How many of `count` rows a bound of `top` lets through; a bound of 0 lets all. */
static inline size_t hl_json_bound(size_t count, size_t top)
{
    return top && top < count ? top : count;
}

/*
 * A new array of all that lies at a path of keys, such as "locks.holders", in an object or in each
 * of an array's. Arrays on the way are joined; the rows are shared, not copied.
 */
json_t *hl_json_flatten(const json_t *from, const char *path);

#endif
