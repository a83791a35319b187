/* Printing on the console. */
#ifndef LIBC_STDIO_H
#define LIBC_STDIO_H

#include <stdarg.h>
#include <stddef.h>

#define EOF (-1)

int putchar(int c);
int puts(const char *text);

/*
 * Knows %d, %i, %u, %o, %x, %X, %p, %c, %s and %%, with any flag, width, precision or size. At any
 * other conversion, such as %f, it prints the rest of the format as it stands.
 */
__attribute__((format(printf, 1, 2))) int printf(const char *format, ...);

#endif
