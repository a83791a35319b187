/*
 * A name is read as a row of pieces: an operator, a bracketed group, or else one character.
 *
 *     int geo::total<int, 3>(std::vector<geo::Vec<int, 3>, std::allocator<...> > const&)
 *     short:  geo::total<int, 3>(std::vector<...> const&)
 *     bare:   geo::total(std::vector const&)
 */
#include "traces/symbols/names.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/text.h"

enum {
    LONGEST_ARGUMENTS = 16, /* that a short name keeps, with their brackets */
    LONGEST_PARAMETERS = 28,
    DEEPEST_GROUP = 8,
};

typedef enum form {
    SHORT,
    BARE
} form;

static const char anonymous[] = "(anonymous namespace)::";

static bool is_in_word(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

/* Past the word at `at`, and past its symbol if it is "operator", whose brackets pair with none. */
static const char *word_end(const char *at)
{
    static const char *const symbols[] = {
        "<=>", "<<=", ">>=", "->*", "<<", ">>", "<=", ">=", "->", "()", "[]", "<", ">", NULL};
    const char *end = at;
    while (is_in_word(*end))
        end++;
    if (end - at != sizeof "operator" - 1 || !hl_text_starts(at, "operator"))
        return end;
    for (const char *const *symbol = symbols; *symbol; symbol++)
        if (hl_text_starts(end, *symbol))
            return end + strlen(*symbol) + hl_text_starts(end + strlen(*symbol), " <");
    return end;
}

/* Within other brackets, '<' and '>' may be comparisons. A group that is never closed is all. */
static const char *piece_end(const char *at)
{
    size_t angles = 0, others = 0;
    do {
        if (is_in_word(*at) || hl_text_starts(at, "->")) {
            at = *at == '-' ? at + 2 : word_end(at);
            continue;
        }
        others += *at == '(' || *at == '[' || *at == '{';
        others -= others && (*at == ')' || *at == ']' || *at == '}');
        angles += !others && *at == '<';
        angles -= !others && angles && *at == '>';
        at++;
    } while (*at && (angles || others));
    return at;
}

/* The first list of parameters, or else the name's end. */
static const char *find_parameters(const char *name)
{
    const char *at = name;
    while (*at && (*at != '(' || at == name || at[-1] == ' ' || hl_text_starts(at, anonymous)))
        at = piece_end(at);
    return at;
}

/* Only a function template's name has one. "operator new" has a space of its own. */
static const char *skip_return_type(const char *name)
{
    const char *parameters = find_parameters(name), *start = name;
    if (!*parameters || parameters[-1] != '>')
        return name;
    for (const char *at = name; at < parameters && !hl_text_starts(at, "operator ");
         at = piece_end(at))
        start = *at == ' ' ? at + 1 : start;
    return start;
}

/* What nobody types: the libraries' inline namespaces, and the compiler's tags. */
static size_t noise_at(const char *at, form wanted)
{
    if (hl_text_starts(at, "__cxx11::") || hl_text_starts(at, "__1::"))
        return strcspn(at, ":") + 2;
    if (hl_text_starts(at, "[abi:"))
        return (size_t)(piece_end(at) - at);
    if (hl_text_starts(at, " [clone ") || (wanted == BARE && hl_text_starts(at, "::<")))
        return (size_t)(piece_end(at + strcspn(at, "[<")) - at);
    return hl_text_starts(at, anonymous) ? strlen(anonymous) : 0;
}

/* Writes the text from `at` to `end` in that form, which is no longer. Returns where it stopped. */
// NOLINTNEXTLINE(misc-no-recursion)
static char *rewrite(char *out, const char *at, const char *end, form wanted, unsigned depth)
{
    for (const char *start = at, *next; at < end; at = next) {
        size_t noise = noise_at(at, wanted);
        next = noise ? at + noise : piece_end(at);
        next = next < end ? next : end;
        size_t length = (size_t)(next - at);
        bool opens = length >= 2 && depth < DEEPEST_GROUP && strchr(">)}", next[-1]);
        if (noise)
            continue;
        if (depth && hl_text_starts(at, " as "))
            break;
        if (opens && *at == '<' && at == start) { /* Rust's <Type as Trait>::method */
            out = rewrite(out, at + 1, next - 1, wanted, depth + 1);
        } else if (opens && *at == '<' && (wanted == BARE || length > LONGEST_ARGUMENTS)) {
            bool is_spaced = at - start >= 2 && hl_text_starts(at - 2, "< "); /* operator< <T> */
            out = wanted == BARE ? out - is_spaced : stpcpy(out, "<...>");
        } else if (opens && (*at == '(' || *at == '{')) {
            char *group = out;
            *out++ = *at;
            out = rewrite(out, at + 1, next - 1, wanted, depth + 1);
            *out++ = next[-1];
            if (wanted == SHORT && *at == '(' && out - group > LONGEST_PARAMETERS)
                out = stpcpy(group, "(...)");
        } else {
            out = mempcpy(out, at, length);
        }
    }
    return out;
}

static char *in_form(const char *name, form wanted)
{
    name = skip_return_type(name);
    size_t length = strlen(name);
    char *text = malloc(length + 1);
    if (text)
        *rewrite(text, name, name + length, wanted, 0) = '\0';
    return text;
}

/* A symbol may be any text, but a demangled name starts with a word or a bracket. */
static bool is_of_template(const char *name)
{
    return (is_in_word(*name) || *name == '(' || *name == '<') && strchr(name, '<');
}

char *hl_name_shorten(const char *name)
{
    return is_of_template(name) ? in_form(name, SHORT) : strdup(name);
}

bool hl_name_is(const char *typed, const char *name)
{
    char *bare = in_form(name, BARE);
    bool same = strcmp(typed, name) == 0 || strcmp(typed, skip_return_type(name)) == 0 ||
                (bare && strcmp(typed, bare) == 0);
    free(bare);
    return same;
}

/* Compilers call their specialised copies name.constprop.0 and the like. */
static bool fits(const char *pattern, const char *text)
{
    size_t length = strlen(pattern);
    return text && ((strncmp(text, pattern, length) == 0 && strchr("(.", text[length])) ||
                    fnmatch(pattern, text, 0) == 0);
}

static char *cut_parameters(char *name)
{
    if (name)
        name[find_parameters(name) - name] = '\0';
    return name;
}

void hl_name_squeeze(char *name, size_t room)
{
    static const char gap[] = "...";
    if (strlen(name) <= room)
        return;
    if (!strstr(find_parameters(name), ")::")) /* or else a lambda's own name follows */
        cut_parameters(name);
    const char *kept = name;
    size_t left = strlen(name);
    for (const char *at = name; *at && left > room; at = piece_end(at)) {
        if (hl_text_starts(at, "::") && at[2] != '<' && (size_t)(at - name) > strlen(gap)) {
            kept = at;
            left = strlen(gap) + strlen(kept);
        }
    }
    if (kept > name)
        memmove(mempcpy(name, gap, strlen(gap)), kept, strlen(kept) + 1);
}

bool hl_name_matches(const char *pattern, const char *name)
{
    if (fits(pattern, name) || fits(pattern, skip_return_type(name)))
        return true;
    char *bare = in_form(name, BARE), *shortened = hl_name_shorten(name);
    bool matches =
        fits(pattern, shortened) || fits(pattern, bare) || fits(pattern, cut_parameters(bare));
    free(shortened);
    free(bare);
    return matches;
}

/* A name that lacks only its namespace or class is the nearest of all. */
void hl_near_name_offer(hl_near_name *near, const char *typed, const char *candidate)
{
    char *bare = cut_parameters(in_form(candidate, BARE));
    if (!bare)
        return;
    const char *colon = strrchr(bare, ':');
    hl_suggestion suggestion = {.word = typed};
    hl_suggestion_offer(&suggestion, bare);
    hl_suggestion_offer(&suggestion, colon ? colon + 1 : bare);
    if (suggestion.nearest && strlen(bare) < sizeof near->text &&
        (!*near->text || suggestion.distance < near->distance)) {
        snprintf(near->text, sizeof near->text, "%s", bare);
        near->distance = suggestion.distance;
    }
    free(bare);
}
