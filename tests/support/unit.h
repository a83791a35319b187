/* What every C test starts with: cmocka, scratch files and seeded randomness. */
#ifndef HL_TESTS_SUPPORT_UNIT_H
#define HL_TESTS_SUPPORT_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "common/error.h"

/* Both need an `hl_error err` in scope. */
#define assert_ok(call) check_ok(call, &err, __FILE__, __LINE__)
#define assert_fails(call, part) check_fails(call, &err, part, __FILE__, __LINE__)

void check_ok(hl_status status, const hl_error *err, const char *file, int line);
void check_fails(hl_status status, const hl_error *err, const char *part, const char *file,
                 int line);

/* A path in a folder that is removed at exit. The same name gives the same path. */
const char *scratch_path(const char *name);

void write_file(const char *path, const void *data, size_t size);
uint8_t *read_file(const char *path, size_t *size); /* the caller frees it */

/* From 0 to bound - 1; a bound of 0 gives all 64 bits. */
uint64_t random_below(uint64_t *seed, uint64_t bound);

/* `quick` under make test, `full` under make test-full. */
unsigned test_rounds(unsigned quick, unsigned full);

/* Ends the test, as skipped, unless this is make test-full. */
void full_only(void);

#endif
