/* The progress line is the one piece of state, as there is one terminal. */
#include "sim/cli/support/terminal.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "traces/symbols/names.h"

enum {
    FIRST_SHOWN_MS = 500,
    SHOWN_EVERY_MS = 100
};

static int64_t progress_due; /* 0 while no work is under way */
static bool progress_shown;

void cli_notify(const char *message)
{
    cli_say("%s", message);
}

void cli_put_safely(const char *text, FILE *stream)
{
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        bool eight_bit_control = c[0] == 0xc2 && c[1] >= 0x80 && c[1] <= 0x9f;
        c += eight_bit_control;
        fputc(*c < ' ' || *c == 0x7f || eight_bit_control ? '?' : *c, stream);
    }
}

void cli_say(const char *format, ...)
{
    char line[2 * sizeof(hl_error)];
    va_list args;
    va_start(args, format);
    vsnprintf(line, sizeof line, format, args);
    va_end(args);
    cli_progress_end();
    fflush(stdout);
    fputs("hotloop: ", stderr);
    cli_put_safely(line, stderr);
    fputc('\n', stderr);
    fflush(stderr);
}

void cli_progress(const char *format, ...)
{
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &clock);
    int64_t now = clock.tv_sec * 1000 + clock.tv_nsec / 1000000;
    if (!progress_due)
        progress_due = now + FIRST_SHOWN_MS;
    if (now < progress_due)
        return;
    progress_due = now + SHOWN_EVERY_MS;
    if (!isatty(STDERR_FILENO))
        return;
    va_list args;
    va_start(args, format);
    fputs("\r\033[K", stderr);
    vfprintf(stderr, format, args);
    va_end(args);
    fflush(stderr);
    progress_shown = true;
}

void cli_progress_end(void)
{
    if (progress_shown)
        fputs("\r\033[K", stderr);
    fflush(stderr);
    progress_shown = false;
    progress_due = 0;
}

void cli_put_name(const char *name, FILE *stream)
{
    char *shortened = hl_name_shorten(name);
    cli_put_safely(shortened ? shortened : name, stream);
    free(shortened);
}

hl_digits cli_duration(double seconds)
{
    static const char *const units[] = {"s", "ms", "us", "ns"};
    hl_digits digits = {"0"};
    size_t unit = 0;
    for (; unit < 3 && seconds < 0.9995; unit++)
        seconds *= 1000;
    int decimals = unit == 3 || seconds >= 99.95 ? 0 : seconds >= 9.995 ? 1 : 2;
    if (seconds > 0)
        snprintf(digits.text, sizeof digits.text, "%.*f %s", decimals, seconds, units[unit]);
    return digits;
}
