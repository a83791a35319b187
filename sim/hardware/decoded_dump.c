/* Puts the files where they ran, decodes the table, and judges whether the two belong together. */
#include "sim/hardware/decoded_dump.h"

#include <elf.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/text.h"

#define WRONG_BUILD "; does --elf name the build that ran?"

static bool is_elf(const char *path)
{
    char start[SELFMAG];
    FILE *file = fopen(path, "rbe");
    bool is = file && fread(start, sizeof start, 1, file) && !memcmp(start, ELFMAG, sizeof start);
    if (file)
        fclose(file);
    return is;
}

/* Firmware holds the driver's strings, and so would pass for a damaged dump. */
hl_status hl_input_kind_or_dump(const char *path, hl_input_kind *kind, hl_error *err)
{
    struct stat about;
    hl_status status = hl_input_kind_of(path, kind, err);
    if (status == HL_OK || stat(path, &about) != 0 || !S_ISREG(about.st_mode) ||
        access(path, R_OK) != 0)
        return status;
    *kind = HL_INPUT_DUMP;
    bool is_program = is_elf(path);
    if (!is_program && hl_table_dump_is_in(path))
        return HL_OK;
    return hl_fail(err, "%s: not a trace, an event file or a results database, and %s", path,
                   is_program ? "a dump's program is named with --elf" : "it holds no table dump");
}

hl_status hl_decoded_dump_read(hl_decoded_dump *opened, const char *path,
                               const hl_dump_options *options, hl_error *err)
{
    *opened = (hl_decoded_dump){.decoding = {.dump = &opened->dump, .code = &opened->code}};
    HL_TRY(hl_table_dump_read(&opened->dump, path, options->number, err));
    return options->records ? hl_table_dump_add_records(&opened->dump, options->records, err)
                            : HL_OK;
}

static hl_status load_code(hl_decoded_dump *opened, const char *const *programs, hl_error *err)
{
    const hl_load_map *own = &opened->dump.loads;
    hl_symbols *trace = opened->decoding.trace_symbols;
    hl_load_map traced = {0};
    hl_status status =
        trace ? hl_load_map_add_modules(&traced, hl_symbols_modules(trace), err) : HL_OK;
    for (; status == HL_OK && programs && *programs; programs++)
        status = hl_load_map_place(own->count ? own : &traced, &opened->code, *programs, err);
    free(traced.items);
    return status == HL_OK ? hl_load_map_check(own, &opened->code, err) : status;
}

/* Takes over the text, which is NULL if memory ran out. */
static hl_status warn(hl_decoded_dump *opened, char *text, hl_error *err)
{
    if (text && hl_array_push(&opened->warnings, text))
        return HL_OK;
    free(text);
    return hl_fail_memory(err);
}

#define WARN(...) HL_TRY(warn(opened, hl_text_format(__VA_ARGS__), err))

/* Code that is not the firmware's would give names that look right and are not. */
static hl_status check_fit(hl_decoded_dump *opened, hl_error *err)
{
    const hl_decoding *decoding = &opened->decoding;
    const size_t *results = decoding->results;
    size_t misfits = results[HL_WALK_MISFIT], used = decoding->score.credit_count;
    if (!opened->code.segments.count || !used)
        return HL_OK;
    if (results[HL_WALK_OUTSIDE] == used)
        return hl_fail(err, "no entry's head lies in the code" WRONG_BUILD);
    if (misfits > decoding->confirmed + results[HL_WALK_AMBIGUOUS])
        return hl_fail(err, "most entries do not fit the code" WRONG_BUILD);
    if (misfits)
        WARN("the code does not fit %zu of %s" WRONG_BUILD, misfits,
             hl_counted(used, "entry").text);
    else if (results[HL_WALK_PATH] && !decoding->confirmed)
        WARN("no loop of the code starts at any head" WRONG_BUILD);
    return HL_OK;
}

static hl_status warn_of_log(hl_decoded_dump *opened, hl_error *err)
{
    const hl_table_dump *dump = &opened->dump;
    if (*dump->skipped.message)
        WARN("a later dump is not whole: %s", dump->skipped.message);
    if (dump->lost)
        WARN("the sum lacks %s that found the FIFO full; read it more often",
             hl_counted(dump->lost, "record").text);
    if (dump->records < dump->taken)
        WARN("the sum lacks %s of the %s that left the block; %s",
             hl_grouped(dump->taken - dump->records).text, hl_counted(dump->taken, "record").text,
             dump->records ? "was some of the output lost or damaged?"
                           : "if DMA stored them, name that file with --records");
    if (dump->surplus)
        WARN("--records holds more than the block gave out, and the last were left out; "
             "was the memory zeroed before this run?");
    if (dump->waiting)
        WARN("the sum lacks the records that were still waiting for DMA");
    return HL_OK;
}

static hl_status warn_of_names(hl_decoded_dump *opened, hl_error *err)
{
    const hl_decoding *decoding = &opened->decoding;
    if (opened->dump.config.key_bits && !decoding->profile)
        WARN("with key_bits the block keeps only hashes; decode --trace can name them");
    else if (!opened->code.segments.count && !decoding->profile && decoding->total)
        WARN("no names without --elf");
    if (decoding->profile && decoding->total && decoding->score.values.overlap == 0)
        WARN("no entry is a path of the trace; is it of the same program?");
    return HL_OK;
}

hl_status hl_decoded_dump_decode(hl_decoded_dump *opened, const hl_dump_options *options,
                                 hl_error *err)
{
    HL_TRY(load_code(opened, options->programs, err));
    HL_TRY(hl_decoding_run(&opened->decoding, err));
    HL_TRY(check_fit(opened, err));
    HL_TRY(warn_of_log(opened, err));
    return warn_of_names(opened, err);
}

hl_status hl_decoded_dump_open(hl_decoded_dump *opened, const char *path,
                               const hl_dump_options *options, hl_error *err)
{
    HL_TRY(hl_decoded_dump_read(opened, path, options, err));
    hl_status status = hl_decoded_dump_decode(opened, options, err);
    if (status != HL_OK)
        hl_error_prefix(err, "%s", path);
    return status;
}

static bool is_full(const hl_entry *set, size_t ways)
{
    for (size_t way = 0; way < ways; way++)
        if (!set[way].count)
            return false;
    return true;
}

hl_dump_coverage hl_decoded_dump_coverage(const hl_decoded_dump *opened)
{
    const hl_table_dump *dump = &opened->dump;
    const hl_config *config = &dump->config;
    const hl_decoding *decoding = &opened->decoding;
    hl_dump_coverage coverage = {.sets = config->entries / config->ways, .accounted = NAN};
    for (size_t set = 0; set < coverage.sets; set++)
        coverage.full_sets += is_full(dump->entries + set * config->ways, config->ways);
    for (size_t i = 0; i < decoding->score.credit_count; i++) {
        const hl_decoded *entry = &decoding->entries[i];
        coverage.weights[entry->path ? HL_WALK_PATH : entry->walk.result] +=
            entry->credit->estimate;
    }
    if (config->weight == HL_WEIGHT_COUNT && !config->ageing && !dump->wrapped && dump->paths)
        coverage.accounted = fmin(1, (double)decoding->total / (double)dump->paths);
    return coverage;
}

void hl_decoded_dump_free(hl_decoded_dump *opened)
{
    for (size_t i = 0; i < opened->warnings.count; i++)
        free(opened->warnings.items[i]);
    free(opened->warnings.items);
    hl_decoding_free(&opened->decoding);
    hl_elf_code_free(&opened->code);
    hl_table_dump_free(&opened->dump);
    *opened = (hl_decoded_dump){0};
}
