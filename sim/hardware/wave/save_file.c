/* Writes the rows of signals.c in the format of GTKWave 3.3. */
#include "sim/hardware/wave/save_file.h"

#include <inttypes.h>
#include <string.h>

#include "sim/hardware/wave/signals.h"
#include "sim/hardware/wave/tracer.h"

#define SCOPE "TOP.hl_detector."

/* A line "@flags" applies to the rows that follow it. */
enum {
    HEXADECIMAL = 1 << 1,
    DECIMAL = 1 << 2,
    BINARY = 1 << 3,
    RIGHT_JUSTIFIED = 1 << 5,
    COMMENT = 1 << 9,
    TRANSLATED = 1 << 13,
    GROUP_BEGIN = 1 << 23,
    GROUP_END = 1 << 24,
};

enum {
    YELLOW = 3,
    CYCLES_BEFORE_MARK = 12, /* of some 36 that the window shows at this zoom */
    NAME_SIZE = sizeof((hl_wave_signal){0}).name,
};
#define ZOOM "-12.6"

/*
 * GTKWave takes a file's place relative to the save file's own recorded name, and applies that to
 * where the save file is now. So all are written as if their folder were the root.
 */
static void write_heading(const hl_save_file *save, FILE *stream)
{
    uint64_t mark = save->marked_cycle * HL_TICKS_PER_CYCLE;
    uint64_t left = save->marked_cycle > save->first_cycle + CYCLES_BEFORE_MARK
                        ? save->marked_cycle - CYCLES_BEFORE_MARK
                        : save->first_cycle;
    fputs(HL_SAVE_FILE_HEADING, stream);
    fprintf(stream, "[dumpfile] \"/%s\"\n[savefile] \"/%s\"\n", save->wave, save->own_name);
    fprintf(stream, "[timestart] %" PRIu64 "\n", left * HL_TICKS_PER_CYCLE);
    fputs("[size] 1600 1000\n[sst_expanded] 0\n[signals_width] 390\n", stream);
    fprintf(stream, "*" ZOOM " %" PRIu64, mark);
    if (save->mark)
        fprintf(stream, " %" PRIu64 "\n[markername] A%s", mark, save->mark);
    fputs("\n[treeopen] TOP.\n[treeopen] " SCOPE "\n", stream);
}

static const char *for_way(char result[NAME_SIZE], const char *text, uint32_t way)
{
    const char *place = strchr(text, '#');
    if (!place)
        return text;
    snprintf(result, NAME_SIZE, "%.*s%u%s", (int)(place - text), text, way, place + 1);
    return result;
}

static const hl_wave_signal *find(const hl_save_file *save, const char *name)
{
    for (size_t i = 0; i < save->signals.count; i++) {
        const char *known = save->signals.items[i].name;
        if (strncmp(known, SCOPE, strlen(SCOPE)) == 0 && strcmp(known + strlen(SCOPE), name) == 0)
            return &save->signals.items[i];
    }
    return NULL;
}

static void put_signal(const hl_wave_signal *signal, FILE *stream)
{
    fputs(signal->name, stream);
    if (signal->width > 1)
        fprintf(stream, "[%u:0]", signal->width - 1);
    else if (signal->is_vector)
        fputs("[0]", stream);
}

/* GTKWave numbers a vector's bits from the left. */
static void put_bits(const hl_wave_signal *signal, unsigned low, unsigned count, FILE *stream)
{
    for (unsigned bit = low + count; bit-- > low;) {
        fputc(' ', stream);
        if (signal->width > 1)
            fprintf(stream, "(%u)", signal->width - 1 - bit);
        put_signal(signal, stream);
    }
}

static void put_style(const hl_save_file *save, const hl_wave_row *row, FILE *stream)
{
    static const unsigned radixes[] = {
        [HL_BINARY] = BINARY, [HL_DECIMAL] = DECIMAL, [HL_HEXADECIMAL] = HEXADECIMAL};
    fprintf(stream, "@%x\n",
            radixes[row->radix] | RIGHT_JUSTIFIED | (row->filter ? TRANSLATED : 0));
    if (row->filter)
        fprintf(stream, "^%d /%s/%s\n", row->filter, save->filters,
                hl_wave_filter_file(row->filter));
    if (row->stands_out)
        fprintf(stream, "[color] %d\n", YELLOW);
}

/* Each of these writers is false if the waveform lacks a signal. */
static bool write_row(const hl_save_file *save, const hl_wave_row *row, uint32_t way, FILE *stream)
{
    char name[NAME_SIZE];
    const hl_wave_signal *signal = find(save, for_way(name, row->signal, way));
    const hl_wave_signal *top = row->top_bit ? find(save, row->top_bit) : NULL;
    if (!signal || (row->top_bit && !top))
        return false;
    unsigned low = row->part == HL_OUTCOME_BITS ? save->config->address_bits : 0;
    unsigned count = row->part == HL_OUTCOME_BITS ? save->config->signature_bits + 1
                     : row->part == HL_HEAD_BITS  ? save->config->address_bits
                                                  : signal->width;
    if (low + count > signal->width)
        return false;
    put_style(save, row, stream);
    if (!top && count == signal->width) {
        fprintf(stream, "+{%s} ", for_way(name, row->label, way));
        put_signal(signal, stream);
    } else {
        fprintf(stream, "#{%s}", for_way(name, row->label, way));
        if (top)
            put_bits(top, 0, 1, stream);
        put_bits(signal, low, count, stream);
    }
    fputc('\n', stream);
    return true;
}

/* Way 0 is the rightmost bit. */
static bool write_bit_each(const hl_save_file *save, const hl_wave_row *row, FILE *stream)
{
    char name[NAME_SIZE];
    uint32_t ways = hl_config_ways(save->config);
    for (uint32_t way = 0; way < ways; way++)
        if (!find(save, for_way(name, row->signal, way)))
            return false;
    put_style(save, row, stream);
    fprintf(stream, "#{%s}", row->label);
    for (uint32_t way = ways; way--;)
        put_bits(find(save, for_way(name, row->signal, way)), 0, 1, stream);
    fputc('\n', stream);
    return true;
}

static bool write_rows(const hl_save_file *save, const hl_wave_row *row, FILE *stream)
{
    if (row->ways == HL_BIT_EACH)
        return write_bit_each(save, row, stream);
    uint32_t count = row->ways == HL_ROW_EACH        ? hl_config_ways(save->config)
                     : row->ways == HL_ROW_EACH_LANE ? save->config->retire_width
                                                     : 1;
    for (uint32_t way = 0; way < count; way++)
        if (!write_row(save, row, way, stream))
            return false;
    return true;
}

static void write_border(const hl_wave_row *group, unsigned flag, FILE *stream)
{
    if (group)
        fprintf(stream, "@%x\n-%s\n", flag | COMMENT, group->label);
}

const char *hl_save_file_write(const hl_save_file *save, FILE *stream)
{
    const hl_wave_row *group = NULL;
    const char *missing = NULL;
    write_heading(save, stream);
    for (const hl_wave_row *row = hl_wave_rows; row->label; row++) {
        if (row->applies && !row->applies(save->config))
            continue;
        if (!row->signal) {
            write_border(group, GROUP_END, stream);
            write_border(group = row, GROUP_BEGIN, stream);
        } else if (!write_rows(save, row, stream) && !missing) {
            missing = row->signal;
        }
    }
    write_border(group, GROUP_END, stream);
    return missing;
}
