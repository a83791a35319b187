/*
 * docs/block.md has the format. A detection keeps only the sum of each key's drained records, so
 * that goes out in as few records as hold it.
 */
#include "sim/hardware/dump_writer.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/output.h"
#include "models/config/keys.h"
#include "models/detector/front_end.h"
#include "models/detector/record.h"
#include "sim/hardware/table_dump.h"

enum {
    LINE_SIZE = 256,
    RUNS_AT_ONCE = 4096,
};

/* What a dump tells of the run, besides the detection. */
typedef struct run_facts {
    uint64_t branches, paths;
    const hl_module_map *modules;
} run_facts;

typedef struct writer {
    FILE *stream;
    uint32_t check;
    uint64_t records; /* written so far */
} writer;

static void put_line(writer *out, const char *word, const uint64_t *numbers, size_t count)
{
    char line[LINE_SIZE];
    char *end = line + snprintf(line, sizeof line, HL_DUMP_MARK " %s", word);
    for (size_t i = 0; i < count; i++)
        end += snprintf(end, (size_t)(line + sizeof line - end), " 0x%" PRIx64, numbers[i]);
    out->check = hl_dump_checksum(out->check, line, end);
    fprintf(out->stream, "%s *%04" PRIx32 "\n", line, out->check);
}

static void put_value(writer *out, const char *word, uint64_t value)
{
    put_line(out, word, &value, 1);
}

static void put_entries(writer *out, const hl_detection *table)
{
    put_value(out, "scale", table->scale);
    for (size_t i = 0; i < table->entry_count; i++) {
        const hl_entry *entry = &table->entries[i];
        uint64_t numbers[] = {i, entry->key.head, entry->key.signature, entry->key.folded,
                              entry->count};
        if (entry->count)
            put_line(out, "entry", numbers, HL_LENGTH(numbers));
    }
}

static void put_records(writer *out, const hl_config *config, hl_entry sum)
{
    uint64_t most = hl_low_bits(config->counter_bits);
    for (uint64_t left = sum.count; left; left -= sum.count) {
        uint32_t words[HL_MAX_RECORD_WORDS];
        uint64_t numbers[1 + HL_MAX_RECORD_WORDS] = {out->records++};
        sum.count = left < most ? left : most;
        hl_record_pack(words, &sum, config);
        for (size_t i = 0; i < hl_record_words(config); i++)
            numbers[1 + i] = words[i];
        out->check = HL_DUMP_CHECK_START;
        put_line(out, "record", numbers, 1 + hl_record_words(config));
    }
}

/* What has drained is each key's sum, less what the table still holds of it. */
static hl_status put_drained(writer *out, const hl_config *config, const hl_detection *found,
                             hl_error *err)
{
    hl_detection table = hl_detection_table(found);
    hl_index held = {0};
    bool fits = true;
    for (size_t i = 0; fits && i < table.entry_count; i++)
        fits =
            !table.entries[i].count || hl_index_add(&held, hl_key_hash(&table.entries[i].key), i);
    for (size_t i = 0; fits && i < found->entry_count; i++) {
        hl_entry sum = found->entries[i];
        uint32_t place;
        for (hl_probe probe = hl_index_probe(&held, hl_key_hash(&sum.key));
             hl_probe_next(&probe, &place);)
            if (hl_key_equals(&table.entries[place].key, &sum.key))
                sum.count -= table.entries[place].count;
        put_records(out, config, sum);
    }
    hl_index_free(&held);
    return fits ? HL_OK : hl_fail_memory(err);
}

static void put_counts(writer *out, const hl_config *config, const hl_detection *found,
                       const run_facts *run)
{
    put_value(out, "branches", run->branches);
    put_value(out, "paths", run->paths);
    put_value(out, "drops", found->dropped);
    if (config->drain_period)
        put_value(out, "taken", out->records);
}

static hl_status put_loads(writer *out, const hl_module_map *modules, hl_error *err)
{
    hl_load_map loads = {0};
    hl_status status = hl_load_map_add_modules(&loads, modules, err);
    for (size_t i = 0; i < loads.count; i++) {
        const hl_load *load = &loads.items[i];
        uint64_t numbers[] = {load->start, load->end, load->offset, load->build};
        put_line(out, "load", numbers, HL_LENGTH(numbers));
    }
    free(loads.items);
    return status;
}

static hl_status put_dump(writer *out, const hl_config *config, const hl_detection *found,
                          const run_facts *run, hl_error *err)
{
    if (config->drain_period)
        HL_TRY(put_drained(out, config, found, err));
    out->check = HL_DUMP_CHECK_START;
    put_value(out, "begin", config->drain_period ? HL_DUMP_DRAINED_FORMAT : HL_DUMP_FORMAT);
    for (const hl_config_key *key = hl_config_keys; key->name; key++)
        if (key->parameter)
            put_value(out, key->name, hl_config_key_value(key, config));
    put_counts(out, config, found, run);
    HL_TRY(put_loads(out, run->modules, err));
    hl_detection table = hl_detection_table(found);
    put_entries(out, &table);
    put_line(out, "end", NULL, 0);
    return HL_OK;
}

static hl_status write_file(const char *path, const hl_config *config, const hl_detection *found,
                            const run_facts *run, hl_error *err)
{
    hl_output output;
    HL_TRY(hl_output_open(&output, path, err));
    hl_status status = put_dump(&(writer){.stream = output.stream}, config, found, run, err);
    if (status == HL_OK)
        status = hl_output_commit(&output, err);
    hl_output_discard(&output);
    return status;
}

hl_status hl_dump_check(const char *path, const hl_config *config, hl_error *err)
{
    for (const hl_config_key *key = hl_config_keys; key->name; key++)
        if (!hl_config_key_is_in_rtl(key, config))
            return hl_misuse(err, "a dump is of the block, which cannot have %s=%s", key->name,
                             hl_config_key_text(key, config).text);
    return hl_output_check(path, err);
}

static hl_status count_through(hl_front_end *front_end, hl_reader *reader, run_facts *run,
                               hl_error *err)
{
    for (hl_batch rest = {0};;) {
        if (!rest.length)
            HL_TRY(hl_reader_next(reader, &rest, err));
        hl_batch slice = hl_batch_take(&rest, RUNS_AT_ONCE);
        hl_path_batch finished;
        HL_TRY(hl_front_end_take(front_end, &slice, &finished, err));
        run->paths += finished.count;
        for (size_t i = 0; i < slice.length; i++)
            run->branches += slice.runs[slice.order[i]].count;
    }
}

/* The block counts paths as they are formed: after the lanes' losses, and before the filter. */
static hl_status find_facts(run_facts *run, hl_reader *reader, hl_config config, hl_error *err)
{
    *run = (run_facts){.modules = &hl_reader_meta(reader)->modules};
    config.filter_entries = 0;
    hl_front_end *front_end;
    HL_TRY(hl_front_end_create(&front_end, &config, err));
    hl_status status = count_through(front_end, reader, run, err);
    hl_front_end_free(front_end);
    return status == HL_END ? HL_OK : status;
}

hl_status hl_dump_write(const char *path, const hl_config *config, const hl_detection *found,
                        const char *trace, const hl_window *window, hl_error *err)
{
    hl_reader *reader;
    HL_TRY(hl_reader_open(&reader, trace, window, err));
    run_facts run;
    hl_status status = find_facts(&run, reader, *config, err);
    if (status == HL_OK)
        status = write_file(path, config, found, &run, err);
    hl_reader_close(reader);
    return status;
}
