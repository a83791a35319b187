/*
 * A profile for BOLT. Its own converter makes it, from ranges and branches in the form that it
 * calls pre-aggregated, since only BOLT knows its blocks and its names for functions:
 *
 *     B 1148 1130 999 0     a branch, its count, and how often it was mispredicted
 *     F 1130 1148 1000      a range
 *     f 1154 1160 7         a range that a return led to; the call fell through to it
 */
#include <elf.h>
#include <inttypes.h>
#include <string.h>

#include "common/scratch.h"
#include "common/text.h"
#include "sim/optimisers/bolt_needs.h"
#include "sim/optimisers/bolt_tool.h"
#include "sim/report/export/export.h"

/* The linker's stubs have no blocks to lay out, and BOLT refuses any range in them. */
static bool is_stub(hl_training *training, uint64_t address)
{
    const hl_function *function = hl_functions_find(&training->image.functions, address);
    return function && function->symbol && strcmp(function->symbol, HL_PLT_SYMBOL) == 0;
}

/* Returns the sum of their counts. */
static uint64_t write_ranges(hl_training *training, FILE *stream)
{
    uint64_t total = 0;
    for (size_t i = 0; i < training->counts.ranges.count; i++) {
        const hl_counted_range *range = &training->counts.ranges.items[i];
        if (is_stub(training, range->first))
            continue;
        fprintf(stream, "%c %" PRIx64 " %" PRIx64 " %" PRIu64 "\n", range->after_return ? 'f' : 'F',
                range->first, range->last, range->count);
        total += range->count;
    }
    return total;
}

/*
 * A return is no edge of a graph, and BOLT could take one within a function for a jump. It would
 * also distrust a function in which a branch starts at some other instruction, as a trap does.
 */
static void write_branches(const hl_training *training, FILE *stream)
{
    for (size_t i = 0; i < training->counts.branches.count; i++) {
        const hl_taken_branch *branch = &training->counts.branches.items[i];
        bool from_outside = branch->from == HL_IN_OTHER_MODULE || branch->kind == HL_TRAP;
        if (!hl_kind_returns(branch->kind) && branch->to != HL_UNKNOWN_TARGET)
            fprintf(stream, "B %" PRIx64 " %" PRIx64 " %" PRIu64 " 0\n",
                    from_outside ? 0 : branch->from,
                    branch->to == HL_IN_OTHER_MODULE ? 0 : branch->to, branch->count);
    }
}

static hl_status write_input(hl_training *training, const char *path, uint64_t *total,
                             hl_error *err)
{
    FILE *stream = fopen(path, "we");
    if (!stream)
        return hl_fail_errno(err, "%s", path);
    *total = write_ranges(training, stream);
    write_branches(training, stream);
    bool failed = ferror(stream);
    return fclose(stream) != 0 || failed ? hl_fail_errno(err, "%s", path) : HL_OK;
}

static hl_status copy_file(const char *path, FILE *stream, hl_error *err)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return hl_fail_errno(err, "BOLT wrote no profile");
    char bytes[BUFSIZ];
    while (!feof(file) && !ferror(file))
        fwrite(bytes, 1, fread(bytes, 1, sizeof bytes, file), stream);
    hl_status status = ferror(file) ? hl_fail_errno(err, "%s", path) : HL_OK;
    fclose(file);
    return status;
}

/* BOLT makes no graph of a function for AArch64 that has an indirect jump. */
static hl_status tell_of_rejected(hl_training *training, uint64_t rejected, uint64_t total,
                                  hl_error *err)
{
    const double noticeable = 0.5;
    double percent = total ? 100.0 * (double)rejected / (double)total : 0;
    const char *advice = training->code.machine == EM_AARCH64 && percent >= noticeable
                             ? "; on AArch64, compile with -fno-jump-tables"
                             : "";
    return hl_training_remark(training,
                              hl_text_format("BOLT rejected %s of the %s that ran (%.2f%%)%s",
                                             hl_grouped(rejected).text,
                                             hl_counted(total, "range").text, percent, advice),
                              err);
}

static hl_status convert_in(const char *folder, hl_training *training, FILE *stream, hl_error *err)
{
    char input[PATH_MAX], output[PATH_MAX];
    uint64_t total, rejected;
    HL_TRY(hl_path_join(input, folder, "ranges", err));
    HL_TRY(hl_path_join(output, folder, "profile.fdata", err));
    HL_TRY(write_input(training, input, &total, err));
    HL_TRY(hl_bolt_tool_convert(training->module.path, input, output, &rejected, err));
    HL_TRY(copy_file(output, stream, err));
    return tell_of_rejected(training, rejected, total, err);
}

static hl_status train(hl_training *training, FILE *stream, hl_error *err)
{
    char folder[PATH_MAX];
    HL_TRY(hl_scratch_make(folder, err));
    hl_status status = convert_in(folder, training, stream, err);
    hl_scratch_remove(folder);
    return status;
}

const hl_exporter hl_bolt_exporter = {.name = "bolt", .check = hl_bolt_needs_check, .train = train};
