/*
 * A line of ours runs from "@hl" to its checksum. All else is the console's: other output,
 * timestamps, colours, and the stray bytes that a serial line makes at reset.
 */
#include "sim/hardware/table_dump.h"

#include <ctype.h>
#include <elf.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/array.h"
#include "common/text.h"
#include "models/config/check.h"
#include "models/config/keys.h"
#include "models/config/preset.h"
#include "models/config/storage.h"
#include "models/detector/record.h"
#include "rtl/driver/hl_block_regs.h"
#include "traces/import/input.h"

enum {
    CHECK_TAPS = 0x1021,
    CHECK_DIGITS = 4,
    MAX_NUMBERS = 8,
    MAX_SCALE = 31,
    REQUIRED_PARAMETERS = 18, /* those of the first block; any other has its default if absent */
};

#define NAME(key, offset) #key,
static const char *const parameters[] = {HL_BLOCK_PARAMETERS(NAME)};

typedef struct record {
    const char *word;
    uint64_t numbers[MAX_NUMBERS];
    size_t count;
} record;

/* A drained record. What its words mean is known only from the dump that follows it. */
typedef struct logged {
    uint64_t line;
    uint32_t number, word_count, words[HL_MAX_RECORD_WORDS];
} logged;

typedef struct reading {
    hl_table_dump *chosen;
    uint64_t wanted, line;
    hl_error flaw; /* of the latest dump that was wanted, if it is not whole */

    enum {
        BETWEEN,
        INSIDE,
        SKIPPING, /* the rest of a dump that is damaged or not wanted */
    } state;
    hl_table_dump open;
    uint32_t check, parameters_seen;

    HL_ARRAY(logged) records;
    size_t run_start;                /* the first since the block was last cleared or reset */
    size_t chosen_start, chosen_end; /* those that belong to the chosen dump */
    size_t chosen_recent;            /* the first after the dump before the chosen one */
    size_t recent, next_recent;      /* the same for the open dump, and for the next */
} reading;

uint32_t hl_dump_checksum(uint32_t check, const char *text, const char *end)
{
    for (; text < end; text++) {
        if (isspace((unsigned char)*text))
            continue;
        check ^= (uint32_t)(unsigned char)*text << 8;
        for (int bit = 0; bit < 8; bit++)
            check = (check << 1 ^ (check & 0x8000 ? CHECK_TAPS : 0)) & 0xffff;
    }
    return check;
}

/* Cuts the text up. Numbers beyond those that this release knows of are left out. */
static hl_status parse(uint32_t *running, char *text, record *out, hl_error *err)
{
    char *star = strchr(text, '*'), digits[CHECK_DIGITS + 1], *rest;
    uint64_t check;
    snprintf(digits, sizeof digits, "%s", star ? star + 1 : "");
    if (!star || strlen(digits) < CHECK_DIGITS || !hl_text_digits(digits, 16, &check))
        return hl_fail(err, "the line is cut short or broken up");
    *running = hl_dump_checksum(*running, text, star);
    if (check != *running)
        return hl_fail(err, "wrong checksum: this line is damaged, or the one before is missing");
    *star = '\0';
    *out = (record){.word = strtok_r(text + strlen(HL_DUMP_MARK), " \t", &rest)};
    for (const char *word; out->count < MAX_NUMBERS && (word = strtok_r(NULL, " \t", &rest));)
        if (!hl_text_count(word, &out->numbers[out->count++]))
            return hl_fail(err, "expected a number, not '%.20s'", word);
    return out->word ? HL_OK : hl_fail(err, "the line is empty");
}

static hl_status take_parameter(reading *log, size_t which, uint64_t value, hl_error *err)
{
    const hl_config_key *key;
    HL_TRY(hl_config_key_find(&key, parameters[which], err));
    char number[24];
    snprintf(number, sizeof number, "%" PRIu64, value);
    const char *name = key->choice && value <= UINT32_MAX ? key->choice((uint32_t)value) : NULL;
    if (key->type == HL_CONFIG_FLAG && value <= 1)
        name = value ? "true" : "false";
    if (log->open.entries)
        return hl_fail(err, "%s comes after the table", key->name);
    log->parameters_seen |= 1U << which;
    return hl_config_key_parse(key, name ? name : number, &log->open.config, err);
}

/* The scale is the last record before the entries. */
static hl_status start_table(reading *log, uint64_t scale, hl_error *err)
{
    hl_table_dump *dump = &log->open;
    for (size_t i = 0; i < REQUIRED_PARAMETERS; i++)
        if (!(log->parameters_seen >> i & 1))
            return hl_fail(err, "the dump does not give %s", parameters[i]);
    HL_TRY(hl_config_check(&dump->config, err));
    if (dump->entries || scale > MAX_SCALE)
        return hl_fail(err, "not a scale that the block can have");
    dump->scale = (unsigned)scale;
    dump->entries = calloc(dump->config.entries, sizeof *dump->entries);
    return dump->entries ? HL_OK : hl_fail_memory(err);
}

static hl_status take_entry(hl_table_dump *dump, const record *line, hl_error *err)
{
    const hl_config *config = &dump->config;
    const uint64_t *number = line->numbers;
    hl_entry entry = {{number[1], number[2], number[3] != 0}, .count = number[4]};
    if (!dump->entries || line->count < 5 || number[0] >= config->entries ||
        entry.key.head > hl_low_bits(config->key_bits ? config->key_bits : config->address_bits) ||
        entry.key.signature > hl_low_bits(config->signature_bits) ||
        entry.count > hl_low_bits(config->counter_bits))
        return hl_fail(err, "not an entry that this block can have");
    dump->entries[number[0]] = entry;
    return HL_OK;
}

static hl_status take_load(hl_table_dump *dump, const record *line, hl_error *err)
{
    const uint64_t *number = line->numbers;
    if (line->count < 4 || number[0] >= number[1] || dump->loads.count == HL_MAX_MODULES)
        return hl_fail(err, "not a mapping that a program can have");
    hl_load load = {number[0], number[1], number[2], number[3]};
    return hl_array_push(&dump->loads, load) ? HL_OK : hl_fail_memory(err);
}

static hl_status finish(reading *log, hl_error *err)
{
    if (!log->open.entries)
        return hl_fail(err, "the dump has no table");
    hl_table_dump_free(log->chosen);
    *log->chosen = log->open;
    log->chosen_start = log->run_start;
    log->chosen_end = log->records.count;
    log->chosen_recent = log->recent;
    log->open.entries = NULL;
    log->open.loads = (hl_load_map){0};
    log->flaw = (hl_error){0};
    log->state = BETWEEN;
    return HL_OK;
}

/* A word that is not known here is from a later driver. */
static hl_status take_record(reading *log, const record *line, hl_error *err)
{
    hl_table_dump *dump = &log->open;
    uint64_t value = line->numbers[0];
    for (size_t i = 0; i < HL_LENGTH(parameters); i++)
        if (strcmp(line->word, parameters[i]) == 0)
            return take_parameter(log, i, value, err);
    if (strcmp(line->word, "begin") == 0 && value != HL_DUMP_FORMAT &&
        value != HL_DUMP_DRAINED_FORMAT)
        return hl_fail(err, "dump format %" PRIu64 " needs a newer hotloop", value);
    if (strcmp(line->word, "scale") == 0)
        return start_table(log, value, err);
    if (strcmp(line->word, "entry") == 0)
        return take_entry(dump, line, err);
    if (strcmp(line->word, "load") == 0)
        return take_load(dump, line, err);
    if (strcmp(line->word, "end") == 0)
        return finish(log, err);
    if (strcmp(line->word, "branches") == 0) {
        dump->branches = value;
    } else if (strcmp(line->word, "paths") == 0) {
        dump->paths = value;
    } else if (strcmp(line->word, "drops") == 0) {
        dump->drops = value;
    } else if (strcmp(line->word, "status") == 0) {
        dump->wrapped = value & HL_BLOCK_STATUS_WRAPPED;
        dump->waiting = value & HL_BLOCK_STATUS_RECORD;
    } else if (strcmp(line->word, "taken") == 0) {
        dump->taken = value;
    } else if (strcmp(line->word, "lost") == 0) {
        dump->lost = value;
    } else if (strcmp(line->word, "range") == 0) {
        dump->ranged = true;
        dump->first = value;
        dump->last = line->numbers[1];
    }
    return HL_OK;
}

static bool has_word(const char *text, const char *word)
{
    text += strlen(HL_DUMP_MARK);
    return strncmp(text + strspn(text, " \t"), word, strlen(word)) == 0;
}

static void abandon(reading *log)
{
    if (log->state == INSIDE)
        hl_error_set(&log->flaw, "line %" PRIu64 ": the dump stops before its end", log->line);
}

static hl_status begin(reading *log, hl_error *err)
{
    abandon(log);
    uint64_t number = log->open.number + 1;
    hl_table_dump_free(&log->open);
    log->open.number = number;
    log->check = HL_DUMP_CHECK_START;
    log->parameters_seen = 0;
    log->recent = log->next_recent;
    log->next_recent = log->records.count;
    log->state = !log->wanted || log->wanted == number ? INSIDE : SKIPPING;
    return hl_config_preset(&log->open.config, "default", err);
}

/*
 * A damaged line is left out, and the dump's count then shows that it is missing. Numbers start
 * again when the block is cleared.
 */
static hl_status take_drained(reading *log, char *text, hl_error *err)
{
    record line;
    hl_error damage;
    if (parse(&(uint32_t){HL_DUMP_CHECK_START}, text, &line, &damage) != HL_OK || line.count < 2)
        return HL_OK;
    logged next = {log->line, (uint32_t)line.numbers[0], .word_count = (uint32_t)line.count - 1};
    for (size_t i = 1; i < line.count; i++)
        next.words[i - 1] = (uint32_t)line.numbers[i];
    const logged *last = log->records.count ? &log->records.items[log->records.count - 1] : NULL;
    if (last && next.number == last->number && !memcmp(next.words, last->words, sizeof next.words))
        return HL_OK; /* the console repeated it */
    if (last && next.number <= last->number)
        log->run_start = log->records.count;
    return hl_array_push(&log->records, next) ? HL_OK : hl_fail_memory(err);
}

static hl_status take_line(reading *log, char *line, hl_error *err)
{
    char *text = strstr(line, HL_DUMP_MARK);
    while (text && !isblank((unsigned char)text[strlen(HL_DUMP_MARK)]))
        text = strstr(text + 1, HL_DUMP_MARK);
    if (!text)
        return HL_OK;
    if (has_word(text, "record"))
        return take_drained(log, text, err);
    bool begins = has_word(text, "begin"), ends = has_word(text, "end");
    if (begins || log->state == BETWEEN)
        HL_TRY(begin(log, err));

    record parsed;
    hl_error *flaw = &log->flaw;
    if (log->state == INSIDE) {
        hl_status status = !begins && !log->parameters_seen && log->check == HL_DUMP_CHECK_START
                               ? hl_fail(flaw, "the dump's first line is missing")
                               : parse(&log->check, text, &parsed, flaw);
        if (status != HL_OK || take_record(log, &parsed, flaw) != HL_OK) {
            hl_error_prefix(flaw, "line %" PRIu64, log->line);
            log->state = SKIPPING;
        }
    }
    if (ends)
        log->state = BETWEEN;
    return HL_OK;
}

/*
 * hl_input_line would refuse the zero bytes and endless lines that consoles do produce. Without its
 * zero bytes UTF-16 is ASCII, so no byte-order mark is trusted: noise at reset can look like one.
 */
static hl_status take_lines(reading *log, hl_input *input, hl_error *err)
{
    HL_ARRAY(char) line = {0};
    hl_status status = HL_OK;
    bool after_return = false;
    for (size_t size = 1; status == HL_OK && size;) {
        const uint8_t *bytes;
        status = hl_input_peek(input, 1, &bytes, &size, err);
        for (size_t i = 0; status == HL_OK && i < (size ? size : line.count > 0); i++) {
            char byte = (char)(size ? bytes[i] : '\n');
            bool ends = byte == '\r' || (byte == '\n' && !after_return);
            if (byte)
                after_return = byte == '\r';
            if (!ends && (!byte || byte == '\n'))
                continue;
            if (!hl_array_push(&line, (char)(ends ? '\0' : byte))) {
                status = hl_fail_memory(err);
            } else if (ends) {
                log->line++;
                status = take_line(log, line.items, err);
                line.count = 0;
            }
        }
        if (status == HL_OK)
            hl_input_skip(input, size);
    }
    free(line.items);
    return status;
}

static hl_status tally_logged(const reading *log, hl_error *err)
{
    hl_table_dump *dump = log->chosen;
    HL_TRY(hl_tally_create(&dump->tally, &dump->config, err));
    /* If the numbers go beyond the block's count, it has been cleared since. */
    if (!dump->tally || !log->chosen_end ||
        log->records.items[log->chosen_end - 1].number >= dump->taken)
        return HL_OK;
    for (size_t i = log->chosen_start; i < log->chosen_end; i++, dump->records++) {
        const logged *line = &log->records.items[i];
        hl_entry entry;
        if (line->word_count != hl_record_words(&dump->config) ||
            !hl_record_unpack(&entry, line->words, &dump->config))
            return hl_fail(err, "line %" PRIu64 ": not a record that this block can make",
                           line->line);
        hl_tally_add(dump->tally, &entry);
        if (i >= log->chosen_recent && !hl_array_push(&dump->recent, entry))
            return hl_fail_memory(err);
    }
    return hl_tally_check(dump->tally, err);
}

static hl_status conclude(reading *log, hl_error *err)
{
    abandon(log);
    log->chosen->total = log->open.number;
    log->chosen->skipped = log->flaw;
    if (log->chosen->entries)
        return tally_logged(log, err);
    if (*log->flaw.message)
        return hl_fail(err, "%s", log->flaw.message);
    if (log->open.number)
        return hl_fail(err, "there is no dump %" PRIu64 "; the last is %" PRIu64, log->wanted,
                       log->open.number);
    if (log->records.count)
        return hl_fail(err, "holds records, but not the dump that must follow them; end the run "
                            "with hl_block_dump");
    return hl_fail(err,
                   "holds no dump: no line has the \"" HL_DUMP_MARK "\" that hl_block_dump prints");
}

/* Firmware holds the driver's "@hl" too, and would pass for a damaged dump. */
static hl_status refuse_program(hl_input *input, hl_error *err)
{
    const uint8_t *bytes;
    size_t size;
    HL_TRY(hl_input_peek(input, SELFMAG, &bytes, &size, err));
    if (size >= SELFMAG && memcmp(bytes, ELFMAG, SELFMAG) == 0)
        return hl_fail(err, "a program, and not a console's log; name programs with --elf");
    return HL_OK;
}

hl_status hl_table_dump_read(hl_table_dump *dump, const char *path, uint64_t number, hl_error *err)
{
    *dump = (hl_table_dump){0};
    reading log = {.chosen = dump, .wanted = number};
    hl_input *input = NULL;
    hl_status status = hl_input_open(&input, path, err);
    if (status == HL_OK)
        status = refuse_program(input, err);
    if (status == HL_OK)
        status = take_lines(&log, input, err);
    if (status == HL_OK)
        status = conclude(&log, err);
    if (status != HL_OK)
        hl_error_prefix(err, "%s", strcmp(path, "-") == 0 ? "standard input" : path);
    hl_input_close(input);
    hl_table_dump_free(&log.open);
    free(log.records.items);
    return status;
}

bool hl_table_dump_is_in(const char *path)
{
    hl_table_dump dump = {0};
    reading log = {.chosen = &dump};
    hl_input *input;
    hl_error unreadable;
    if (hl_input_open(&input, path, &unreadable) == HL_OK)
        take_lines(&log, input, &unreadable);
    bool found = log.open.number || log.records.count;
    hl_input_close(input);
    hl_table_dump_free(&dump);
    hl_table_dump_free(&log.open);
    free(log.records.items);
    return found;
}

hl_detection hl_table_dump_detection(const hl_table_dump *dump)
{
    hl_detection detection = {
        .entries = dump->entries,
        .entry_count = dump->config.entries,
        .scale = dump->scale,
        .unit = hl_config_unit(&dump->config),
        .storage_bits = hl_config_storage(&dump->config).total,
        .dropped = dump->drops,
    };
    hl_tally_read(dump->tally, &detection);
    return detection;
}

void hl_table_dump_free(hl_table_dump *dump)
{
    free(dump->entries);
    free(dump->loads.items);
    free(dump->recent.items);
    hl_tally_free(dump->tally);
    *dump = (hl_table_dump){0};
}
