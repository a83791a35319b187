/*
 * A sample profile for clang, in LLVM's text form. It is written here because the llvm-profgen of
 * LLVM 14 takes only x86 code; the tests compare the two on that.
 *
 *     main:5200:1              a function, its total and its entries
 *      2.1: 1000 parse:1000    line 2, discriminator 1: its count, and what it called
 *      3: sum:4000             an inlined call and its total, with its lines one level deeper
 *       1: 1000
 */
#include <inttypes.h>

#include "sim/optimisers/line_counter.h"
#include "sim/report/export/export.h"

/*
 * A discriminator is a row of numbers, from its low bits up. A set bit is a 0. After a clear one
 * come five bits of the number and a bit that says whether seven more follow.
 */
static uint32_t take_component(uint32_t *rest)
{
    uint32_t bits = *rest;
    if (bits & 1) {
        *rest >>= 1;
        return 0;
    }
    bool is_long = bits >> 6 & 1;
    *rest >>= is_long ? 14 : 7;
    return (bits >> 1 & 0x1f) | (is_long ? (bits >> 7 & 0x7f) << 5 : 0);
}

/* The first number is the block's. The second says how often unrolling or vectorising copied it. */
static uint32_t decode(uint32_t *discriminator)
{
    uint32_t rest = *discriminator;
    *discriminator = take_component(&rest);
    uint32_t copies = take_component(&rest);
    return copies ? copies : 1;
}

static const hl_source_dialect dialect = {
    "clang", "clang", "-g -fdebug-info-for-profiling",
    "compile both builds with -funique-internal-linkage-names", decode};

static void write_place(hl_line_place place, int depth, FILE *stream)
{
    fprintf(stream, "%*s%u", depth, "", place.offset);
    if (place.discriminator)
        fprintf(stream, ".%" PRIu32, place.discriminator);
    fputs(": ", stream);
}

static void write_line(const hl_source_profile *profile, const hl_counted_line *line, int depth,
                       FILE *stream)
{
    write_place(line->place, depth, stream);
    fprintf(stream, "%" PRIu64, line->count);
    for (uint32_t i = line->first_callee; i; i = profile->callees.items[i].next)
        fprintf(stream, " %s:%" PRIu64, profile->names.items[profile->callees.items[i].name],
                profile->callees.items[i].count);
    fputc('\n', stream);
}

// NOLINTNEXTLINE(misc-no-recursion)
static void write_children(const hl_source_profile *profile, uint32_t parent, int depth,
                           FILE *stream)
{
    const hl_source_instance *instances = profile->instances.items;
    for (uint32_t i = instances[parent].first_child; i; i = instances[i].next) {
        if (parent)
            write_place(instances[i].call, depth, stream);
        fprintf(stream, "%s:%" PRIu64, profile->names.items[instances[i].name], instances[i].total);
        if (!parent)
            fprintf(stream, ":%" PRIu64, instances[i].entries);
        fputc('\n', stream);
        for (uint32_t j = instances[i].first_line; j; j = profile->lines.items[j].next)
            write_line(profile, &profile->lines.items[j], depth + 1, stream);
        write_children(profile, i, depth + 1, stream);
    }
}

static hl_status check(hl_training *training, hl_error *err)
{
    return hl_line_counter_check(training, &dialect, err);
}

static hl_status train(hl_training *training, FILE *stream, hl_error *err)
{
    hl_source_profile profile;
    hl_status status = hl_line_counter_run(&profile, training, &dialect, err);
    if (status == HL_OK)
        write_children(&profile, 0, 0, stream);
    hl_source_profile_free(&profile);
    return status;
}

const hl_exporter hl_llvm_exporter = {.name = "llvm", .check = check, .train = train};
