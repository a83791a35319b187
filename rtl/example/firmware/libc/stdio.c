/* A small printf, for integers and text. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "system.h"

enum {
    NUMBER_SIZE = 21 /* 2^64 has 20 digits */
};

typedef struct field {
    bool left;        /* the padding goes after the text */
    bool zeros;       /* it is of zeros, and goes after the prefix */
    int width, longs; /* longs counts the l's */
    const char *prefix, *text;
    int length; /* of the text */
} field;

int putchar(int c)
{
    SYSTEM_CONSOLE = (uint8_t)c;
    return (unsigned char)c;
}

int puts(const char *text)
{
    return printf("%s\n", text);
}

/* Divides in pieces, as the compiler's 64-bit division is bigger than all of this file. */
static unsigned take_digit(uint64_t *n, unsigned base)
{
    uint32_t high = (uint32_t)(*n >> 32), low = (uint32_t)*n;
    uint32_t middle = high % base << 16 | low >> 16;
    uint32_t last = middle % base << 16 | (low & 0xffff);
    *n = (uint64_t)(high / base) << 32 | middle / base << 16 | last / base;
    return last % base;
}

static void spell(field *f, char digits[NUMBER_SIZE], uint64_t n, char conversion)
{
    unsigned base = strchr("xXp", conversion) ? 16 : 10;
    char *at = digits + NUMBER_SIZE;
    do {
        unsigned digit = take_digit(&n, base);
        *--at = (char)(digit < 10 ? '0' + digit : (conversion == 'X' ? 'A' : 'a') + digit - 10);
    } while (n);
    f->text = at;
    f->length = (int)(digits + NUMBER_SIZE - at);
}

/* Takes the conversion's argument. False if the conversion is not known. */
static bool convert(field *f, char conversion, va_list *arguments, char digits[NUMBER_SIZE])
{
    if (conversion == 's') {
        f->text = va_arg(*arguments, const char *);
        f->length = (int)strlen(f->text);
    } else if (conversion == 'c' || conversion == '%') {
        digits[0] = (char)(conversion == 'c' ? va_arg(*arguments, int) : '%');
        f->text = digits;
        f->length = 1;
    } else if (conversion == 'd' || conversion == 'i') {
        int64_t n = f->longs > 1 ? va_arg(*arguments, int64_t) : va_arg(*arguments, int32_t);
        f->prefix = n < 0 ? "-" : "";
        spell(f, digits, n < 0 ? -(uint64_t)n : (uint64_t)n, conversion);
    } else if (conversion && strchr("uxXp", conversion)) {
        uint64_t n = f->longs > 1 ? va_arg(*arguments, uint64_t) : va_arg(*arguments, uint32_t);
        f->prefix = conversion == 'p' ? "0x" : "";
        spell(f, digits, n, conversion);
    } else {
        return false;
    }
    return true;
}

/* Reads what lies between a % and its conversion, and returns where that is. */
static const char *parse(field *f, const char *at)
{
    for (; *at == '-' || *at == '0'; at++)
        *(*at == '-' ? &f->left : &f->zeros) = true;
    for (; *at >= '0' && *at <= '9'; at++)
        f->width = 10 * f->width + *at - '0';
    for (; *at == 'l' || *at == 'z'; at++)
        f->longs++;
    return at;
}

static int put(const char *text, int length)
{
    for (int i = 0; i < length; i++)
        putchar(text[i]);
    return length;
}

static int repeat(char c, int times)
{
    for (int i = 0; i < times; i++)
        putchar(c);
    return times > 0 ? times : 0;
}

static int put_field(const field *f)
{
    int prefix = (int)strlen(f->prefix), padding = f->width - prefix - f->length;
    int printed = repeat(' ', f->left || f->zeros ? 0 : padding);
    printed += put(f->prefix, prefix);
    printed += repeat('0', f->zeros && !f->left ? padding : 0);
    printed += put(f->text, f->length);
    return printed + repeat(' ', f->left ? padding : 0);
}

int printf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int printed = 0;
    for (; *format; format++) {
        if (*format != '%') {
            printed += put(format, 1);
            continue;
        }
        field f = {.prefix = ""};
        char digits[NUMBER_SIZE];
        const char *conversion = parse(&f, format + 1);
        if (!convert(&f, *conversion, &arguments, digits)) {
            printed += put(format, (int)strlen(format));
            break;
        }
        printed += put_field(&f);
        format = conversion;
    }
    va_end(arguments);
    return printed;
}
