/* A small printf, for integers and text. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "system.h"

enum {
    NUMBER_SIZE = 22 /* 2^64 has 22 octal digits */
};

typedef struct field {
    bool left;        /* the padding goes after the text */
    bool zeros;       /* it is of zeros, and goes after the prefix */
    bool shows_base;  /* the flag # */
    const char *plus; /* what a signed number has in place of a minus */
    int width;
    int precision; /* negative if there is none */
    int size;      /* how many l's, less how many h's */
    const char *prefix, *text;
    int length;        /* of the text */
    int leading_zeros; /* between the prefix and the text */
} field;

int putchar(int c)
{
    SYSTEM_CONSOLE = (uint8_t)c;
    system_in_line = c != '\n';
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
    unsigned base = strchr("xXp", conversion) ? 16 : conversion == 'o' ? 8 : 10;
    if (conversion == 'p' || (f->shows_base && base == 16 && n))
        f->prefix = conversion == 'X' ? "0X" : "0x";
    char *at = digits + NUMBER_SIZE;
    while (n) {
        unsigned digit = take_digit(&n, base);
        *--at = (char)(digit < 10 ? '0' + digit : (conversion == 'X' ? 'A' : 'a') + digit - 10);
    }
    f->text = at;
    f->length = (int)(digits + NUMBER_SIZE - at);
    int missing = (f->precision < 0 ? 1 : f->precision) - f->length;
    f->leading_zeros = missing > 0 ? missing : f->shows_base && base == 8;
    f->zeros &= f->precision < 0;
}

static int64_t take_signed(const field *f, va_list *arguments)
{
    if (f->size > 1)
        return va_arg(*arguments, int64_t);
    int32_t n = va_arg(*arguments, int32_t);
    return f->size < -1 ? (int8_t)n : f->size < 0 ? (int16_t)n : n;
}

static uint64_t take_unsigned(const field *f, va_list *arguments)
{
    if (f->size > 1)
        return va_arg(*arguments, uint64_t);
    uint32_t n = va_arg(*arguments, uint32_t);
    return f->size < -1 ? (uint8_t)n : f->size < 0 ? (uint16_t)n : n;
}

/* Takes the conversion's argument. False if the conversion is not known. */
static bool convert(field *f, char conversion, va_list *arguments, char digits[NUMBER_SIZE])
{
    if (conversion == 's') {
        f->text = va_arg(*arguments, const char *);
        while (f->length != f->precision && f->text[f->length])
            f->length++;
    } else if (conversion == 'c' || conversion == '%') {
        digits[0] = (char)(conversion == 'c' ? va_arg(*arguments, int) : '%');
        f->text = digits;
        f->length = 1;
    } else if (conversion == 'd' || conversion == 'i') {
        int64_t n = take_signed(f, arguments);
        f->prefix = n < 0 ? "-" : f->plus;
        spell(f, digits, n < 0 ? -(uint64_t)n : (uint64_t)n, conversion);
    } else if (conversion && strchr("uoxXp", conversion)) {
        spell(f, digits, take_unsigned(f, arguments), conversion);
    } else {
        return false;
    }
    return true;
}

/* Reads a width or a precision, for which a * takes an argument. */
static const char *parse_number(const char *at, va_list *arguments, int *number)
{
    if (*at == '*') {
        *number = va_arg(*arguments, int);
        return at + 1;
    }
    for (*number = 0; *at >= '0' && *at <= '9'; at++)
        *number = 10 * *number + *at - '0';
    return at;
}

/* Reads what lies between a % and its conversion, and returns where that is. */
static const char *parse(field *f, const char *at, va_list *arguments)
{
    for (; *at && strchr("-0#+ ", *at); at++) {
        f->left |= *at == '-';
        f->zeros |= *at == '0';
        f->shows_base |= *at == '#';
        if (*at == '+' || (*at == ' ' && !*f->plus))
            f->plus = *at == '+' ? "+" : " ";
    }
    at = parse_number(at, arguments, &f->width);
    if (f->width < 0) {
        f->left = true;
        f->width = -f->width;
    }
    if (*at == '.')
        at = parse_number(at + 1, arguments, &f->precision);
    for (; *at && strchr("hlztj", *at); at++)
        f->size += *at == 'h' ? -1 : *at == 'j' ? 2 : 1;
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
    int prefix = (int)strlen(f->prefix);
    int padding = f->width - prefix - f->leading_zeros - f->length;
    int printed = repeat(' ', f->left || f->zeros ? 0 : padding);
    printed += put(f->prefix, prefix);
    printed += repeat('0', f->zeros && !f->left ? padding : 0);
    printed += repeat('0', f->leading_zeros);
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
        field f = {.plus = "", .precision = -1, .prefix = ""};
        char digits[NUMBER_SIZE];
        const char *conversion = parse(&f, format + 1, &arguments);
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
