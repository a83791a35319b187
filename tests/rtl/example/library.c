/* Ordinary C, which must print the same on the example system as on the host. */
#include <ctype.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static volatile int64_t big = -1234567890123456789;
static volatile double third = 1.0 / 3;
static int constructed;

__attribute__((constructor)) static void construct(void)
{
    constructed = 7;
}

static int sign(int n)
{
    return (n > 0) - (n < 0);
}

static void use_heap(void)
{
    unsigned char *zeros = calloc(5, 8);
    if (!zeros)
        abort();
    zeros[39] = 9;
    unsigned char *grown = realloc(zeros, 300);
    if (!grown)
        abort();
    printf("%d %d\n", grown[0], grown[39]);
    free(grown);
}

int main(void)
{
    char text[24] = "overlap";
    printf("%d %i %u %5d|%-5d|%05d %x %X\n", INT_MIN, 0, UINT_MAX, 42, 42, -42, 0xbeefU, 0xbeefU);
    printf("%lld %llu %zu %c%% %4s|%-4s|\n", (long long)(big / 1000), ULLONG_MAX, strlen(text), 'a',
           "b", "c");
    printf("%.3s|%5.2d|%+d|% d|%.0d|%*d|%*d|%.*s|\n", text, -3, 4, 5, 0, 4, 1, -4, 2, 2, text);
    printf("%hhx %hd %o %#o %#x %#06X %#x %llo %jd\n", (unsigned char)big, (short)big, 8U, 8U, 255U,
           255U, 0U, ULLONG_MAX, (intmax_t)big);
    memmove(text + 2, text, 8);
    puts(text);
    memmove(text, text + 1, 9);
    memset(text + 6, 'z', 2);
    strncpy(text + 8, "!", 4);
    printf("%s %s %d %d %d\n", text, strchr(text, 'r'), sign(strcmp(text, "vow")),
           sign(memcmp(text, "vov", 3)), sign(strncmp("\xff", text, 1)));
    for (int c = 0; c < 128; c += 9)
        putchar(isalpha(c) ? toupper(c) : isdigit(c) ? 'd' : ispunct(c) ? 'p' : '0' + !isspace(c));
    printf("\n%d %d %d\n", (int)(third * 3000.5), abs(-constructed), (int)(big % 1009));
    use_heap();
    return 0;
}
