/*
 * Adds to a dump the drained records that went to memory. Unlike the log's they have no numbers, so
 * only their count can tell which of the log's records are of the same run.
 */
#include <endian.h>
#include <stdio.h>
#include <stdlib.h>

#include "models/detector/record.h"
#include "sim/hardware/table_dump.h"

typedef struct stored {
    HL_ARRAY(hl_entry) records;
    bool ends_badly; /* at words that are no record, rather than at a 0 or the end of the file */
} stored;

/* Reads at most one record more than the block gave out. */
static hl_status read_stored(stored *out, const hl_table_dump *dump, FILE *file, hl_error *err)
{
    uint32_t words[HL_MAX_RECORD_WORDS];
    size_t count = hl_record_words(&dump->config);
    while (!out->ends_badly && out->records.count <= dump->taken &&
           fread(words, sizeof *words, count, file) == count && words[0]) {
        for (size_t i = 0; i < count; i++)
            words[i] = le32toh(words[i]);
        hl_entry entry;
        out->ends_badly = !hl_record_unpack(&entry, words, &dump->config);
        if (!out->ends_badly && !hl_array_push(&out->records, entry))
            return hl_fail_memory(err);
    }
    return ferror(file) ? hl_fail_errno(err, "cannot read it") : HL_OK;
}

static void tally(hl_table_dump *dump, const hl_entry *records, size_t count)
{
    for (size_t i = 0; i < count; i++)
        hl_tally_add(dump->tally, &records[i]);
    dump->records += count;
}

static hl_status drop_earlier_runs(hl_table_dump *dump, hl_error *err)
{
    hl_tally_free(dump->tally);
    dump->tally = NULL;
    dump->records = 0;
    HL_TRY(hl_tally_create(&dump->tally, &dump->config, err));
    tally(dump, dump->recent.items, dump->recent.count);
    return HL_OK;
}

static hl_status add_stored(hl_table_dump *dump, const stored *file, hl_error *err)
{
    size_t count = file->records.count;
    if (dump->records > dump->recent.count && dump->recent.count + count == dump->taken)
        HL_TRY(drop_earlier_runs(dump, err));
    uint64_t missing = dump->taken - dump->records;
    if (file->ends_badly && count < missing)
        return hl_fail(err, "byte %zu: not a record that this block can make",
                       count * hl_record_words(&dump->config) * sizeof(uint32_t));
    dump->surplus = count > missing;
    tally(dump, file->records.items, dump->surplus ? (size_t)missing : count);
    return hl_tally_check(dump->tally, err);
}

hl_status hl_table_dump_add_records(hl_table_dump *dump, const char *path, hl_error *err)
{
    if (!dump->tally)
        return hl_fail(err, "the dump is of a block that does not drain, and so has no records");
    FILE *file = fopen(path, "rbe");
    if (!file)
        return hl_fail_errno(err, "cannot open %s", path);
    stored found = {0};
    hl_status status = read_stored(&found, dump, file, err);
    if (status == HL_OK)
        status = add_stored(dump, &found, err);
    if (status != HL_OK)
        hl_error_prefix(err, "%s", path);
    free(found.records.items);
    fclose(file);
    return status;
}
