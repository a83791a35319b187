/* Drives hotloop's hardware block. 64-bit values are only ever shifted by constants. */
#include "hl_block.h"

enum {
    DUMP_FORMAT = 1,
    DRAINED_FORMAT = 2, /* a reader that knows only format 1 would leave the records out */
    LINE_SIZE = 128,    /* the longest record takes 106 */
    CHECK_START = 0xffff,
    CHECK_TAPS = 0x1021, /* CRC-16/CCITT */
};

static uint32_t load(void *context, uint32_t offset)
{
    return *(volatile uint32_t *)(void *)((char *)context + offset);
}

static void store(void *context, uint32_t offset, uint32_t value)
{
    *(volatile uint32_t *)(void *)((char *)context + offset) = value;
}

uint32_t hl_block_read(const hl_block *block, uint32_t offset)
{
    return block->bus.read(block->bus.context, offset);
}

static void put(hl_block *block, uint32_t offset, uint32_t value)
{
    block->bus.write(block->bus.context, offset, value);
}

static uint64_t read_wide(const hl_block *block, uint32_t offset, uint32_t bits)
{
    uint32_t low = hl_block_read(block, offset);
    return bits > 32 ? (uint64_t)hl_block_read(block, offset + 4) << 32 | low : low;
}

static void put_wide(hl_block *block, uint32_t offset, uint64_t value)
{
    put(block, offset, (uint32_t)value);
    put(block, offset + 4, (uint32_t)(value >> 32));
}

/* Returns what CONTROL was. Reading it back keeps later code behind a posted write. */
static uint32_t control(hl_block *block, uint32_t clear, uint32_t set)
{
    uint32_t before = hl_block_read(block, HL_BLOCK_CONTROL);
    put(block, HL_BLOCK_CONTROL, (before & ~clear) | set);
    hl_block_read(block, HL_BLOCK_CONTROL);
    return before;
}

/* This ends only if the block is frozen or stopped: the loop is a stream of branches itself. */
static void await_idle(const hl_block *block)
{
    while (!(hl_block_read(block, HL_BLOCK_STATUS) & HL_BLOCK_STATUS_IDLE))
        continue;
}

/* Freezes, and returns what to write to CONTROL to undo that. */
static uint32_t hold(hl_block *block)
{
    uint32_t before = control(block, 0, HL_BLOCK_CONTROL_FREEZE);
    await_idle(block);
    return before;
}

/* Blocks of version 1 have no parameter after UPDATE_CYCLES. */
static bool has_parameter(const hl_block *block, uint32_t offset)
{
    return block->version > 1 || offset <= HL_BLOCK_UPDATE_CYCLES;
}

static void read_widths(hl_block *block)
{
    uint32_t short_key = hl_block_read(block, HL_BLOCK_KEY_BITS);
    block->head_bits = short_key ? short_key : hl_block_read(block, HL_BLOCK_ADDRESS_BITS);
    block->signature_bits = hl_block_read(block, HL_BLOCK_SIGNATURE_BITS);
    block->counter_bits = hl_block_read(block, HL_BLOCK_COUNTER_BITS);
    block->record_words = 0;
    if (!has_parameter(block, HL_BLOCK_DRAIN_PERIOD) ||
        !hl_block_read(block, HL_BLOCK_DRAIN_PERIOD))
        return;
    uint32_t key = short_key ? short_key : block->head_bits + block->signature_bits + 1;
    uint32_t count = block->counter_bits;
    if (hl_block_read(block, HL_BLOCK_WEIGHT) && count < 32)
        count = 32;
    block->record_words = (key + count + 32) >> 5;
}

bool hl_block_open_bus(hl_block *block, const hl_block_bus *bus)
{
    /* Field by field, or compilers call memcpy. */
    block->bus.read = bus->read;
    block->bus.write = bus->write;
    block->bus.context = bus->context;
    block->first = 1;
    block->last = 0;
    if (hl_block_read(block, HL_BLOCK_ID) != HL_BLOCK_ID_VALUE)
        return false;
    block->version = hl_block_read(block, HL_BLOCK_VERSION);
    block->features = block->version > 1 ? hl_block_read(block, HL_BLOCK_FEATURES) : 0;
    block->entries = hl_block_read(block, HL_BLOCK_ENTRIES);
    block->ways = hl_block_read(block, HL_BLOCK_WAYS);
    read_widths(block);
    return true;
}

bool hl_block_open(hl_block *block, uintptr_t address)
{
    hl_block_bus bus = {load, store, (void *)address}; /* NOLINT(performance-no-int-to-ptr) */
    return hl_block_open_bus(block, &bus);
}

void hl_block_start(hl_block *block)
{
    control(block, 0, HL_BLOCK_CONTROL_ENABLE);
}

void hl_block_stop(hl_block *block)
{
    control(block, HL_BLOCK_CONTROL_ENABLE, 0);
    await_idle(block);
}

void hl_block_freeze(hl_block *block)
{
    hold(block);
}

void hl_block_thaw(hl_block *block)
{
    control(block, HL_BLOCK_CONTROL_FREEZE, 0);
}

/* Paths that came while the table was being emptied could overflow the queue. */
void hl_block_clear(hl_block *block)
{
    uint32_t before = hold(block);
    put(block, HL_BLOCK_CLEAR, HL_BLOCK_CLEAR_ALL);
    await_idle(block);
    put(block, HL_BLOCK_CONTROL, before);
}

/* The block ignores the bits of a bound that its addresses lack, so larger bounds must saturate. */
static uint64_t highest_address(const hl_block *block)
{
    uint64_t highest = 0;
    for (uint32_t bits = hl_block_read(block, HL_BLOCK_PC_BITS); bits; bits--)
        highest = highest << 1 | 1;
    return highest;
}

void hl_block_set_range(hl_block *block, uint64_t first, uint64_t last)
{
    uint64_t highest = highest_address(block);
    uint32_t before = hold(block);
    block->first = first < highest ? first : highest;
    block->last = last < highest ? last : highest;
    put_wide(block, HL_BLOCK_RANGE_FIRST, block->first);
    put_wide(block, HL_BLOCK_RANGE_LAST, block->last);
    put(block, HL_BLOCK_CONTROL, before | HL_BLOCK_CONTROL_RANGE);
}

void hl_block_unset_range(hl_block *block)
{
    put(block, HL_BLOCK_CONTROL, hold(block) & ~HL_BLOCK_CONTROL_RANGE);
}

void hl_block_set_threshold(hl_block *block, unsigned log2, uint32_t actions)
{
    const uint32_t known = HL_BLOCK_CONTROL_INTERRUPT | HL_BLOCK_CONTROL_FREEZE_ON_HOT |
                           HL_BLOCK_CONTROL_HOT_FIFO_INTERRUPT;
    put(block, HL_BLOCK_THRESHOLD, log2 < HL_BLOCK_THRESHOLD_LOG2 ? log2 : HL_BLOCK_THRESHOLD_LOG2);
    hl_block_acknowledge(block);
    control(block, known, actions & known);
}

bool hl_block_is_hot(const hl_block *block)
{
    return hl_block_read(block, HL_BLOCK_STATUS) & HL_BLOCK_STATUS_HOT;
}

/* The read makes sure that the write has had its effect before a handler returns. */
static void clear_now(hl_block *block, uint32_t what)
{
    put(block, HL_BLOCK_CLEAR, what);
    hl_block_read(block, HL_BLOCK_STATUS);
}

void hl_block_acknowledge(hl_block *block)
{
    clear_now(block, HL_BLOCK_CLEAR_HOT);
}

static uint32_t sets(const hl_block *block)
{
    uint32_t count = 1;
    for (uint32_t entries = block->ways; entries < block->entries; entries *= 2)
        count *= 2;
    return count;
}

static uint32_t place_of(uint32_t set, uint32_t way)
{
    return set << HL_BLOCK_SELECT_SET_SHIFT | way << HL_BLOCK_SELECT_WAY_SHIFT;
}

bool hl_block_read_entry(hl_block *block, uint32_t set, uint32_t way, hl_block_entry *entry)
{
    if (set >= sets(block) || way >= block->ways)
        return false;
    put(block, HL_BLOCK_SELECT, place_of(set, way));
    uint32_t info = hl_block_read(block, HL_BLOCK_ENTRY_INFO);
    entry->head = read_wide(block, HL_BLOCK_ENTRY_HEAD, block->head_bits);
    entry->signature = read_wide(block, HL_BLOCK_ENTRY_SIGNATURE, block->signature_bits);
    entry->count = read_wide(block, HL_BLOCK_ENTRY_COUNT, block->counter_bits);
    entry->scale = (info & HL_BLOCK_ENTRY_INFO_SCALE) >> HL_BLOCK_ENTRY_INFO_SCALE_SHIFT;
    entry->folded = info & HL_BLOCK_ENTRY_INFO_FOLDED;
    entry->set = set;
    entry->way = way;
    return true;
}

bool hl_block_has(const hl_block *block, uint32_t feature)
{
    return block->features & feature;
}

/* A handler's time counts, so this goes straight to the bus: with -Os, the helpers double it. */
bool hl_block_take_hot(hl_block *block, hl_block_entry *entry)
{
    uint32_t (*const read)(void *, uint32_t) = block->bus.read;
    void *const context = block->bus.context;
    if (!(block->features & HL_BLOCK_FEATURES_HOT_FIFO))
        return false;
    uint32_t info = read(context, HL_BLOCK_HOT_INFO);
    if (!(info & HL_BLOCK_HOT_INFO_VALID))
        return false;
    entry->folded = info & HL_BLOCK_HOT_INFO_FOLDED;
    entry->count = entry->scale = 0;
    entry->head = read(context, HL_BLOCK_HOT_HEAD);
    if (block->head_bits > 32)
        entry->head |= (uint64_t)read(context, HL_BLOCK_HOT_HEAD_HI) << 32;
    entry->signature = read(context, HL_BLOCK_HOT_SIGNATURE);
    if (block->signature_bits > 32)
        entry->signature |= (uint64_t)read(context, HL_BLOCK_HOT_SIGNATURE_HI) << 32;
    uint32_t place = read(context, HL_BLOCK_HOT_PLACE);
    entry->set = (place & HL_BLOCK_SELECT_SET) >> HL_BLOCK_SELECT_SET_SHIFT;
    entry->way = (place & HL_BLOCK_SELECT_WAY) >> HL_BLOCK_SELECT_WAY_SHIFT;
    block->bus.write(context, HL_BLOCK_CLEAR, HL_BLOCK_CLEAR_HOT_ENTRY);
    read(context, HL_BLOCK_STATUS); /* as in clear_now */
    return true;
}

bool hl_block_take_loss(hl_block *block)
{
    if (!hl_block_has(block, HL_BLOCK_FEATURES_HOT_FIFO) ||
        !(hl_block_read(block, HL_BLOCK_HOT_INFO) & HL_BLOCK_HOT_INFO_LOST))
        return false;
    put(block, HL_BLOCK_CLEAR, HL_BLOCK_CLEAR_HOT_LOST);
    return true;
}

bool hl_block_forget(hl_block *block, const hl_block_entry *entry)
{
    hl_block_entry now;
    if (!hl_block_has(block, HL_BLOCK_FEATURES_HOT_FIFO) ||
        !hl_block_read_entry(block, entry->set, entry->way, &now) || !now.count ||
        now.head != entry->head || now.signature != entry->signature || now.folded != entry->folded)
        return false;
    put(block, HL_BLOCK_FORGET, place_of(entry->set, entry->way));
    return true;
}

bool hl_block_set_modes(hl_block *block, uint32_t modes)
{
    uint32_t ignored =
        ~modes << HL_BLOCK_CONTROL_IGNORED_MODES_SHIFT & HL_BLOCK_CONTROL_IGNORED_MODES;
    if (!hl_block_has(block, HL_BLOCK_FEATURES_MULTITASKING))
        return !ignored;
    put(block, HL_BLOCK_CONTROL, (hold(block) & ~HL_BLOCK_CONTROL_IGNORED_MODES) | ignored);
    return true;
}

bool hl_block_flush(hl_block *block)
{
    if (!hl_block_has(block, HL_BLOCK_FEATURES_MULTITASKING))
        return false;
    clear_now(block, HL_BLOCK_CLEAR_FLUSH);
    return true;
}

void hl_block_set_fifo(hl_block *block, uint32_t how)
{
    const uint32_t known = HL_BLOCK_CONTROL_STREAM | HL_BLOCK_CONTROL_FIFO_INTERRUPT;
    control(block, known, how & known);
}

unsigned hl_block_pop(hl_block *block, uint32_t *words)
{
    uint32_t first = block->record_words ? hl_block_read(block, HL_BLOCK_RECORD) : 0;
    if (!first)
        return 0;
    words[0] = first;
    for (uint32_t i = 1; i < block->record_words; i++)
        words[i] = hl_block_read(block, HL_BLOCK_RECORD + 4 * i);
    put(block, HL_BLOCK_CLEAR, HL_BLOCK_CLEAR_RECORD);
    return block->record_words;
}

/* ---- The dump. Each line ends in a CRC of all words so far, since serial lines lose bytes. */

typedef struct printer {
    void (*print)(void *context, const char *line);
    void *context;
    uint32_t check;
    char *end, line[LINE_SIZE];
} printer;

static void append(printer *out, const char *text)
{
    while (*text)
        *out->end++ = *text++;
}

static void append_digits(printer *out, uint64_t number, int at_least)
{
    for (int left = 16; left; left--, number <<= 4) {
        unsigned digit = (unsigned)(number >> 60);
        if (digit || left <= at_least) {
            *out->end++ = "0123456789abcdef"[digit];
            at_least = left;
        }
    }
}

static void begin_line(printer *out, const char *word)
{
    out->end = out->line;
    append(out, "@hl ");
    append(out, word);
}

static void add_number(printer *out, uint64_t number)
{
    append(out, " 0x");
    append_digits(out, number, 1);
}

static void end_line(printer *out)
{
    for (const char *at = out->line; at < out->end; at++) {
        if (*at == ' ')
            continue;
        out->check ^= (uint32_t)*at << 8;
        for (int bit = 0; bit < 8; bit++)
            out->check = (out->check << 1 ^ (out->check & 0x8000 ? CHECK_TAPS : 0)) & 0xffff;
    }
    append(out, " *");
    append_digits(out, out->check, 4);
    append(out, "\n");
    *out->end = '\0';
    out->print(out->context, out->line);
}

static void print_value(printer *out, const char *word, uint64_t value)
{
    begin_line(out, word);
    add_number(out, value);
    end_line(out);
}

static void print_settings(const hl_block *block, printer *out)
{
#define PRINT(key, offset) print_value(out, #key, hl_block_read(block, offset));
#define PRINT_IF_THERE(key, offset)                                                                \
    if (has_parameter(block, offset))                                                              \
    PRINT(key, offset)
    HL_BLOCK_PARAMETERS(PRINT_IF_THERE)
    PRINT(pc_bits, HL_BLOCK_PC_BITS)
    PRINT(branches, HL_BLOCK_BRANCHES)
    PRINT(paths, HL_BLOCK_PATHS)
    PRINT(drops, HL_BLOCK_DROPS)
    PRINT(status, HL_BLOCK_STATUS)
    if (block->record_words) {
        PRINT(taken, HL_BLOCK_TAKEN)
        PRINT(lost, HL_BLOCK_LOST)
    }
#undef PRINT_IF_THERE
#undef PRINT
    if (hl_block_read(block, HL_BLOCK_CONTROL) & HL_BLOCK_CONTROL_RANGE) {
        begin_line(out, "range");
        add_number(out, block->first);
        add_number(out, block->last);
        end_line(out);
    }
}

static void print_entries(hl_block *block, printer *out)
{
    hl_block_entry entry;
    uint32_t place = 0;
    for (uint32_t set = 0; place < block->entries; set++) {
        for (uint32_t way = 0; hl_block_read_entry(block, set, way, &entry); way++, place++) {
            if (!place)
                print_value(out, "scale", entry.scale);
            if (!entry.count)
                continue;
            begin_line(out, "entry");
            add_number(out, place);
            add_number(out, entry.head);
            add_number(out, entry.signature);
            add_number(out, entry.folded);
            add_number(out, entry.count);
            end_line(out);
        }
    }
}

/* Each line has a CRC of its own, and a number: one that is lost does not spoil the rest. */
static void print_records(hl_block *block, printer *out)
{
    uint32_t words[HL_BLOCK_MAX_RECORD_WORDS];
    uint32_t number = block->record_words ? hl_block_read(block, HL_BLOCK_TAKEN) : 0;
    for (unsigned count; (count = hl_block_pop(block, words)); number++) {
        out->check = CHECK_START;
        begin_line(out, "record");
        add_number(out, number);
        for (unsigned i = 0; i < count; i++)
            add_number(out, words[i]);
        end_line(out);
    }
}

void hl_block_drain(hl_block *block, void (*print)(void *context, const char *line), void *context)
{
    if (!block->record_words || !hl_block_read(block, HL_BLOCK_RECORD))
        return;
    uint32_t before = hold(block);
    printer out;
    out.print = print;
    out.context = context;
    print_records(block, &out);
    put(block, HL_BLOCK_CONTROL, before);
}

void hl_block_dump(hl_block *block, void (*print)(void *context, const char *line), void *context)
{
    uint32_t before = hold(block);
    printer out;
    out.print = print;
    out.context = context;
    print_records(block, &out);
    out.check = CHECK_START;
    print_value(&out, "begin", block->record_words ? DRAINED_FORMAT : DUMP_FORMAT);
    print_settings(block, &out);
    print_entries(block, &out);
    begin_line(&out, "end");
    end_line(&out);
    put(block, HL_BLOCK_CONTROL, before);
}
