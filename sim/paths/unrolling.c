/*
 * Plain code uses vector registers too, to copy a structure or to hold one number; so a loop must
 * both compute on vectors and move whole ones. And plain code comes back to a source position, or
 * spends several instructions on one; so an operator counts as copied only if each of those is.
 */
#include "sim/paths/unrolling.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "common/search.h"

enum {
    LEAST_COPIES = 3 /* a complex or double-word operation takes two of an instruction */
};

static bool is_like(const hl_listing_row *row, const char *pattern)
{
    return row->instruction && fnmatch(pattern, row->instruction, FNM_EXTMATCH) == 0;
}

/* x86's packed integers and reals, RISC-V's V extension, and Arm's Neon and SVE. */
#define VECTOR_ARITHMETIC                                                                          \
    "@(?(v)p@(add|sub|mul|madd|min|max|avg|sad|abs)*|?(v)@(add|sub|mul|div|min|max|sqrt)p[sd] *|"  \
    "vf?(n)m@(add|sub)+([0-9])p[sd] *|v+([a-z]).v[vxifs] *|"                                       \
    "?([fsu])@(add|sub|mul|ml[as]|div|min|max|abd|abs|dot)* [vz]+([0-9]).*|"                       \
    "v@(add|sub|mul|ml[as]|fm[as]|min|max|abd|abs)*.[fisu]+([0-9]) q*)"

#define VECTOR_MOVE "@(?(v)mov@(dq[au]*([0-9])|[au]p[sd]|ntdq|ntp[sd])|?(v)pmov[sz]x*|v[ls]e*.v) *"

#define ARM_VECTOR_MOVE "@(@(ld|st)@(r|ur|p) q*|?(v)@(ld|st)[1-4]*([a-z0-9.]) {*)"

/* Constants and spilt registers are left out. */
static bool moves_vectors(const hl_listing *body)
{
    for (size_t i = 0; i < body->rows.count; i++) {
        const hl_listing_row *row = &body->rows.items[i];
        if ((is_like(row, VECTOR_MOVE) || is_like(row, VECTOR_ARITHMETIC)) &&
            strchr(row->instruction, '(') && !is_like(row, "*[(]%[re][is]p[)]*"))
            return true;
        if (is_like(row, ARM_VECTOR_MOVE) && !is_like(row, "*[[]@(sp|x29)*"))
            return true;
    }
    return false;
}

/* An intrinsic is a vector operation in the source too. */
#define INTRINSICS "*@(intrin|arm_neon|arm_sve).h"

static const hl_listing_row *find_vector(const hl_listing *body)
{
    for (size_t i = 0; i < body->rows.count; i++) {
        const hl_listing_row *row = &body->rows.items[i];
        if (is_like(row, VECTOR_ARITHMETIC) &&
            !(row->source.file && fnmatch(INTRINSICS, row->source.file, FNM_EXTMATCH) == 0))
            return moves_vectors(body) ? row : NULL;
    }
    return NULL;
}

/* One assignment or call may take any number of these. */
#define MOVE                                                                                       \
    "@(?(v)mov*|lea*|nop*|push*|pop*|mv *|li *|lui *|?(f)[ls][bhwd]?(u) *|"                        \
    "?(v)@(ld|st)@(r|ur|p|m)*|adr*|fmov *|it*)"

/* The character at the row's position, if that is an operator. All of a macro stands at its name.
 */
static char operator_of(const hl_listing *body, const hl_listing_row *row)
{
    const char *text = hl_sources_line(body->sources, row->source);
    if (!text || !row->source.column || row->source.column > strlen(text))
        return 0;
    char at = text[row->source.column - 1];
    return (char)(strchr("+-*/%&|^<>=![", at) ? at : 0);
}

static bool is_in(const hl_iteration *iteration, uint64_t address)
{
    for (size_t i = 0; i < iteration->steps.count; i++) {
        const hl_iteration_step *step = &iteration->steps.items[i];
        if (!step->inner && step->start <= address && address <= step->last)
            return true;
    }
    return false;
}

static int compare_positions(const hl_listing_row *a, const hl_listing_row *b)
{
    if (a->source.line != b->source.line)
        return hl_compare(a->source.line, b->source.line);
    return a->source.column != b->source.column ? hl_compare(a->source.column, b->source.column)
                                                : strcmp(a->source.file, b->source.file);
}

static int compare_mnemonics(const hl_listing_row *a, const hl_listing_row *b)
{
    size_t length = strcspn(a->instruction, " "), other = strcspn(b->instruction, " ");
    return length != other ? hl_compare(length, other)
                           : strncmp(a->instruction, b->instruction, length);
}

static int compare_rows(const void *left, const void *right)
{
    const hl_listing_row *a = *(const hl_listing_row *const *)left;
    const hl_listing_row *b = *(const hl_listing_row *const *)right;
    int order = compare_positions(a, b);
    order = order ? order : compare_mnemonics(a, b);
    return order ? order : hl_compare(a->address, b->address);
}

/* Of one position's sorted instructions. Shifts and additions may stand for one multiplication. */
static size_t count_copies(const hl_listing *body, const hl_listing_row *const *rows, size_t count)
{
    size_t copies = count, start = 0;
    bool is_plain = !strchr("*/%", operator_of(body, rows[0]));
    for (size_t i = 1; i <= count; i++) {
        if (i < count && compare_mnemonics(rows[start], rows[i]) == 0)
            continue;
        is_plain |= is_like(rows[start], "*([a-z])@(mul|div|rem)*");
        copies = hl_least(copies, i - start);
        start = i;
    }
    return is_plain ? copies : 0;
}

/* Code that is inlined into the loop repeats with every call, so it is left out. */
hl_status hl_find_unrolling(hl_unrolling *found, const hl_listing *body,
                            const hl_iteration *iteration, hl_error *err)
{
    *found = (hl_unrolling){.vector = find_vector(body)};
    const hl_listing_row *rows = body->rows.items, *end = rows + body->rows.count;
    size_t depth = SIZE_MAX;
    for (const hl_listing_row *row = rows; row < end; row++)
        depth = row->instruction && row->source.line ? hl_least(depth, row->depth) : depth;
    HL_ARRAY(const hl_listing_row *) sorted = {0};
    if (!hl_array_reserve(&sorted, body->rows.count))
        return hl_fail_memory(err);
    for (const hl_listing_row *row = rows; row < end; row++)
        if (row->instruction && row->depth == depth && operator_of(body, row) &&
            !is_like(row, MOVE) && is_in(iteration, row->address))
            sorted.items[sorted.count++] = row;
    qsort(sorted.items, sorted.count, sizeof(hl_listing_row *), compare_rows);
    for (size_t i = 1, start = 0; i <= sorted.count; i++) {
        if (i < sorted.count && compare_positions(sorted.items[start], sorted.items[i]) == 0)
            continue;
        size_t copies = count_copies(body, sorted.items + start, i - start);
        if (copies >= LEAST_COPIES && copies > found->copies)
            *found = (hl_unrolling){found->vector, sorted.items[start], copies};
        start = i;
    }
    free(sorted.items);
    return HL_OK;
}
