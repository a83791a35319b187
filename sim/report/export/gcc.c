/*
 * A profile for gcc -fauto-profile, in version 2 of its format, as GCC 12 reads it. After a header
 * come the names, the functions and an empty list of modules. Each of those sections opens with a
 * tag, and a length that the reader skips. Words have 32 bits, and counts two words, low one first.
 */
#include <string.h>

#include "sim/optimisers/line_counter.h"
#include "sim/report/export/export.h"

#define MAGIC UINT32_C(0x67636461) /* "gcda" */
#define NAMES_TAG UINT32_C(0xaa000000)
#define FUNCTIONS_TAG UINT32_C(0xac000000)
#define MODULES_TAG UINT32_C(0xae000000)

enum {
    VERSION = 2,
    INDIRECT_CALL_HISTOGRAM = 3,
};

/* GCC 12 looks up lines alone. */
static const hl_source_dialect dialect = {"gcc", "GNU ", "-g", "rename those that are hot", NULL};

static void put_word(uint32_t word, FILE *stream)
{
    fwrite(&word, sizeof word, 1, stream);
}

static void put_count(uint64_t count, FILE *stream)
{
    put_word((uint32_t)count, stream);
    put_word((uint32_t)(count >> 32), stream);
}

static void put_place(hl_line_place place, FILE *stream)
{
    put_word((uint32_t)place.offset << 16, stream);
}

static void open_section(uint32_t tag, uint32_t items, FILE *stream)
{
    put_word(tag, stream);
    put_word(0, stream);
    put_word(items, stream);
}

/* The reader takes every callee that a line lists for a target of an indirect call. */
static void put_line(const hl_source_profile *profile, const hl_counted_line *line, FILE *stream)
{
    const hl_line_callee *callees = profile->callees.items;
    uint32_t targets = 0;
    for (uint32_t i = line->first_callee; i; i = callees[i].next)
        targets += callees[i].is_indirect;
    put_place(line->place, stream);
    put_word(targets, stream);
    put_count(line->count, stream);
    for (uint32_t i = line->first_callee; i; i = callees[i].next) {
        if (!callees[i].is_indirect)
            continue;
        put_word(INDIRECT_CALL_HISTOGRAM, stream);
        put_count(callees[i].name, stream);
        put_count(callees[i].count, stream);
    }
}

static uint32_t count_children(const hl_source_profile *profile, uint32_t parent)
{
    const hl_source_instance *instances = profile->instances.items;
    uint32_t count = 0;
    for (uint32_t i = instances[parent].first_child; i; i = instances[i].next)
        count++;
    return count;
}

// NOLINTNEXTLINE(misc-no-recursion)
static void put_children(const hl_source_profile *profile, uint32_t parent, FILE *stream)
{
    const hl_source_instance *instances = profile->instances.items;
    const hl_counted_line *lines = profile->lines.items;
    for (uint32_t i = instances[parent].first_child; i; i = instances[i].next) {
        uint32_t line_count = 0;
        for (uint32_t j = instances[i].first_line; j; j = lines[j].next)
            line_count++;
        if (parent)
            put_place(instances[i].call, stream);
        else
            put_count(instances[i].entries, stream);
        put_word(instances[i].name, stream);
        put_word(line_count, stream);
        put_word(count_children(profile, i), stream);
        for (uint32_t j = instances[i].first_line; j; j = lines[j].next)
            put_line(profile, &lines[j], stream);
        put_children(profile, i, stream);
    }
}

/* The reader will not give out name 0, which is why ours is the empty one. */
static void put_profile(const hl_source_profile *profile, FILE *stream)
{
    put_word(MAGIC, stream);
    put_word(VERSION, stream);
    put_word(0, stream);
    open_section(NAMES_TAG, (uint32_t)profile->names.count, stream);
    for (size_t i = 0; i < profile->names.count; i++) {
        size_t size = strlen(profile->names.items[i]) + 1;
        put_word((uint32_t)size, stream);
        fwrite(profile->names.items[i], 1, size, stream);
    }
    open_section(FUNCTIONS_TAG, count_children(profile, 0), stream);
    put_children(profile, 0, stream);
    open_section(MODULES_TAG, 0, stream);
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
        put_profile(&profile, stream);
    hl_source_profile_free(&profile);
    return status;
}

const hl_exporter hl_gcc_exporter = {
    .name = "gcc", .check = check, .train = train, .is_binary = true};
