/*
 * Writes suppressions for a race, in Valgrind's format. Valgrind's own suggestions name functions,
 * and so hide every other race in them. These name lines. A suppression sees only the access that
 * is caught, which in another run may be either, so each side gets one.
 */
#include "sim/threads/races/suppression.h"

#include <string.h>

/* A file's name is data: it must not end a line of the suppression. */
static const char *one_line(hl_races *races, const char *text)
{
    char *copy = hl_races_own(races, strdup(text));
    for (char *at = copy; at && *at; at++)
        if ((unsigned char)*at < ' ')
            *at = '?';
    return copy ? copy : "";
}

/* NULL for a C++ function without lines: its mangled name is needed. */
static const char *pattern_of(hl_races *races, hl_race_frame frame)
{
    if (frame.file && frame.line)
        return hl_races_format(races, "src:%s:%u", hl_race_file_name(frame.file), frame.line);
    if (frame.function)
        return strpbrk(frame.function, "(:<") ? NULL
                                              : hl_races_format(races, "fun:%s", frame.function);
    return frame.module ? hl_races_format(races, "obj:*/%s", hl_race_file_name(frame.module))
                        : NULL;
}

/* The innermost frame, and then the program's own if that is another. "" if it cannot be named. */
static const char *frames_of(hl_races *races, const hl_race_access *access)
{
    if (!access->exact || !access->stack.depth)
        return "";
    const char *top = pattern_of(races, access->stack.frames[0]);
    top = top ? top : access->pattern;
    if (!top)
        return "";
    const char *site = pattern_of(races, hl_race_site(access->stack));
    if (!site || strcmp(site, top) == 0)
        return hl_races_format(races, "   %s\n", one_line(races, top));
    return hl_races_format(races, "   %s\n   ...\n   %s\n", one_line(races, top),
                           one_line(races, site));
}

static const char *entry(hl_races *races, const hl_race *race, const char *frames)
{
    bool is_drd = races->tool && strcmp(races->tool, "drd") == 0;
    if (!*frames)
        return "";
    return hl_races_format(races, "{\n   race on %s\n   %s\n%s}\n",
                           one_line(races, race->variable.name),
                           is_drd ? "drd:ConflictingAccess" : "Helgrind:Race", frames);
}

const char *hl_race_suppression(hl_races *races, const hl_race *race)
{
    const char *caught = frames_of(races, &race->accesses[0]);
    const char *earlier = frames_of(races, &race->accesses[1]);
    const char *text =
        hl_races_format(races, "%s%s", entry(races, race, caught),
                        strcmp(caught, earlier) != 0 ? entry(races, race, earlier) : "");
    return *text ? text : NULL;
}
