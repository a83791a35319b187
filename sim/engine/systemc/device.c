/* The registers of rtl/bus/registers.txt, as rtl/bus/hl_registers.sv has them but with no delay. */
#include "sim/engine/systemc/device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "models/config/check.h"
#include "models/config/line.h"
#include "models/config/preset.h"
#include "rtl/driver/hl_block_regs.h"
#include "sim/engine/rtl_limits.h"
#include "sim/engine/systemc/hot_fifo.h"
#include "sim/engine/systemc/record_fifo.h"
#include "sim/engine/systemc/stepped_model.h"

_Static_assert((int)HOTLOOP_TRAP_RET == (int)HL_TRAP_RET, "kinds are numbered alike");
_Static_assert((int)HOTLOOP_MAX_RECORD_WORDS == (int)HL_MAX_RECORD_WORDS, "records are alike");

#define CONTROL_BITS                                                                               \
    (HL_BLOCK_CONTROL_ENABLE | HL_BLOCK_CONTROL_FREEZE | HL_BLOCK_CONTROL_RANGE |                  \
     HL_BLOCK_CONTROL_INTERRUPT | HL_BLOCK_CONTROL_FREEZE_ON_HOT)
#define FIFO_CONTROL_BITS (HL_BLOCK_CONTROL_STREAM | HL_BLOCK_CONTROL_FIFO_INTERRUPT)

typedef struct counts {
    uint64_t branches, paths, drops;
} counts;

struct hotloop_device {
    hl_config config;
    unsigned pc_bits;
    hl_stepped_model *model;
    uint64_t cycle;   /* of the latest branch */
    uint32_t lanes;   /* filled in that cycle */
    bool needs_flush; /* branches were missed, so the next one starts afresh */

    uint32_t control, threshold;
    uint64_t first, last;
    bool hot;
    counts counts;
    hl_record_fifo fifo;
    hl_hot_fifo hot_fifo; /* of depth 0 if there is none */
    bool multitasks;
    hl_entry selected;
    unsigned selected_scale;
};

static hl_status start(struct hotloop_device *d, const char *preset, const char *keys,
                       unsigned pc_bits, hl_error *err)
{
    *d = (struct hotloop_device){
        .pc_bits = pc_bits, .threshold = HL_BLOCK_THRESHOLD_LOG2, .last = UINT64_MAX};
    if (pc_bits < 1 || pc_bits > 64)
        return hl_misuse(err, "addresses have 1 to 64 bits, not %u", pc_bits);
    HL_TRY(hl_config_preset(&d->config, preset ? preset : "default", err));
    if (keys && *keys)
        HL_TRY(hl_config_assign(&d->config, keys, err));
    HL_TRY(hl_config_check(&d->config, err));
    HL_TRY(hl_rtl_check(&d->config, err));
    d->config.ways = hl_config_ways(&d->config);
    d->fifo.depth = d->config.fifo_depth;
    if (!(d->fifo.ring = calloc(d->fifo.depth, sizeof *d->fifo.ring)))
        return hl_fail_memory(err);
    return hl_stepped_model_create(&d->model, &d->config, err);
}

struct hotloop_device *hotloop_device_create(const char *preset, const char *keys, unsigned pc_bits,
                                             char *why, size_t why_size)
{
    hl_error err;
    struct hotloop_device *d = malloc(sizeof *d);
    if ((d ? start(d, preset, keys, pc_bits, &err) : hl_fail_memory(&err)) == HL_OK)
        return d;
    snprintf(why, why_size, "%s", err.message);
    hotloop_device_free(d);
    return NULL;
}

bool hotloop_device_set_features(struct hotloop_device *device, unsigned hot_depth,
                                 bool multitasking)
{
    hl_hot_entry *ring = hot_depth <= HL_MAX_HOT_DEPTH ? calloc(hot_depth + 1, sizeof *ring) : NULL;
    if (!ring)
        return false;
    free(device->hot_fifo.ring);
    device->hot_fifo = (hl_hot_fifo){.ring = ring, .depth = hot_depth};
    device->multitasks = multitasking;
    return true;
}

static bool is_in_mode(const struct hotloop_device *d, const struct hotloop_branch *branch)
{
    return branch->kind == HOTLOOP_TRAP || branch->kind == HOTLOOP_TRAP_RET ||
           !(d->control >> HL_BLOCK_CONTROL_IGNORED_MODES_SHIFT >> branch->mode % 4 & 1);
}

static void note_if_newly_hot(struct hotloop_device *d, const hl_branch_effect *effect)
{
    bool was_hot = !effect->admitted && effect->before >> d->threshold;
    if (!d->hot_fifo.depth || was_hot || !(effect->after >> d->threshold))
        return;
    uint32_t ways = d->config.ways;
    hl_key key = hl_stepped_model_read(d->model).entries[effect->place].key;
    hl_hot_fifo_push(&d->hot_fifo, (hl_hot_entry){key, effect->place / ways, effect->place % ways});
}

static bool is_watching(const struct hotloop_device *d)
{
    uint32_t freezing = HL_BLOCK_CONTROL_FREEZE | (d->hot ? HL_BLOCK_CONTROL_FREEZE_ON_HOT : 0);
    return (d->control & HL_BLOCK_CONTROL_ENABLE) && !(d->control & freezing);
}

static bool is_in_range(const struct hotloop_device *d, const hl_branch *branch)
{
    uint64_t mask = hl_low_bits(d->pc_bits);
    return !(d->control & HL_BLOCK_CONTROL_RANGE) || !hl_kind_stays_in_frame(branch->kind) ||
           (branch->pc >= (d->first & mask) && branch->pc <= (d->last & mask));
}

/* A flush comes before all the branches of its cycle, so a branch that asks for one starts one. */
static void give_lane(struct hotloop_device *d, uint64_t cycle, bool flush)
{
    uint64_t soonest = d->cycle + (!d->cycle || d->lanes == d->config.retire_width || flush);
    cycle = cycle > soonest ? cycle : soonest;
    d->lanes = cycle == d->cycle ? d->lanes + 1 : 1;
    d->cycle = cycle;
}

bool hotloop_device_retire(struct hotloop_device *device, const struct hotloop_branch *branch,
                           uint64_t cycle)
{
    if ((unsigned)branch->kind >= HL_KIND_COUNT)
        return false;
    uint64_t mask = hl_low_bits(device->pc_bits);
    hl_branch seen = {branch->pc & mask, branch->next & mask, branch->insns, (hl_kind)branch->kind};
    give_lane(device, cycle, branch->flush);
    device->needs_flush |= branch->flush;
    if (!is_watching(device) || !is_in_mode(device, branch) || !is_in_range(device, &seen))
        return true;

    hl_branch_effect effect;
    hl_error err;
    if (hl_stepped_model_take(device->model, &seen, device->needs_flush, device->cycle, &effect,
                              &err) != HL_OK)
        return false;
    device->counts.branches++;
    device->counts.paths += effect.formed;
    device->counts.drops += effect.dropped;
    if (effect.record.count)
        hl_record_fifo_push(&device->fifo, &effect.record, &device->config);
    note_if_newly_hot(device, &effect);
    device->hot |= !(effect.before >> device->threshold) && effect.after >> device->threshold;
    device->needs_flush = !is_watching(device);
    return true;
}

static uint32_t status_of(const struct hotloop_device *d)
{
    bool wrapped = (d->counts.branches | d->counts.paths | d->counts.drops) > UINT32_MAX;
    return HL_BLOCK_STATUS_IDLE | (d->hot ? HL_BLOCK_STATUS_HOT : 0) |
           (wrapped ? HL_BLOCK_STATUS_WRAPPED : 0) | (d->fifo.used ? HL_BLOCK_STATUS_RECORD : 0) |
           (hl_record_fifo_is_filling(&d->fifo) ? HL_BLOCK_STATUS_FILLING : 0);
}

static bool streams(const struct hotloop_device *d)
{
    return d->control & HL_BLOCK_CONTROL_STREAM;
}

static bool read_record(const struct hotloop_device *d, uint32_t offset, uint32_t *value)
{
    uint32_t word = (offset - HL_BLOCK_RECORD) / 4;
    if (offset % 4 || word >= HL_MAX_RECORD_WORDS)
        return false;
    *value = streams(d) ? 0 : hl_record_fifo_oldest(&d->fifo).words[word];
    return true;
}

static uint32_t entry_info_of(const struct hotloop_device *d)
{
    return d->selected_scale << HL_BLOCK_ENTRY_INFO_SCALE_SHIFT |
           (d->selected.key.folded ? HL_BLOCK_ENTRY_INFO_FOLDED : 0);
}

static uint32_t features_of(const struct hotloop_device *d)
{
    return (d->hot_fifo.depth ? HL_BLOCK_FEATURES_HOT_FIFO : 0) |
           (d->multitasks ? HL_BLOCK_FEATURES_MULTITASKING : 0);
}

#define READS(at, what)                                                                            \
    case at:                                                                                       \
        *value = (uint32_t)(what);                                                                 \
        return true;
#define READS_WIDE(at, what) READS(at, what) READS(at##_HI, (what) >> 32)

static bool read_hot(const hl_hot_fifo *fifo, uint32_t offset, uint32_t *value)
{
    if (!fifo->depth)
        return false;
    hl_hot_entry oldest = hl_hot_fifo_oldest(fifo);
    uint32_t info = (fifo->used ? HL_BLOCK_HOT_INFO_VALID : 0) |
                    (fifo->lost ? HL_BLOCK_HOT_INFO_LOST : 0) |
                    (oldest.key.folded ? HL_BLOCK_HOT_INFO_FOLDED : 0);
    switch (offset) {
        READS(HL_BLOCK_HOT_INFO, info)
        READS(HL_BLOCK_HOT_PLACE, oldest.set << HL_BLOCK_SELECT_SET_SHIFT | oldest.way)
        READS_WIDE(HL_BLOCK_HOT_HEAD, oldest.key.head)
        READS_WIDE(HL_BLOCK_HOT_SIGNATURE, oldest.key.signature)
    default:
        return false;
    }
}

bool hotloop_device_read(const struct hotloop_device *device, uint32_t offset, uint32_t *value)
{
#define READS_KEY(key, at) READS(at, device->config.key)
    switch (offset) {
        READS(HL_BLOCK_ID, HL_BLOCK_ID_VALUE)
        READS(HL_BLOCK_VERSION, HL_BLOCK_VERSION_VALUE)
        READS(HL_BLOCK_CONTROL, device->control)
        READS(HL_BLOCK_STATUS, status_of(device))
        READS(HL_BLOCK_THRESHOLD, device->threshold)
        READS(HL_BLOCK_FEATURES, features_of(device))
        READS(HL_BLOCK_PC_BITS, device->pc_bits)
        READS(HL_BLOCK_ENTRY_INFO, entry_info_of(device))
        READS_WIDE(HL_BLOCK_ENTRY_HEAD, device->selected.key.head)
        READS_WIDE(HL_BLOCK_ENTRY_SIGNATURE, device->selected.key.signature)
        READS_WIDE(HL_BLOCK_ENTRY_COUNT, device->selected.count)
        READS(HL_BLOCK_BRANCHES, device->counts.branches)
        READS(HL_BLOCK_PATHS, device->counts.paths)
        READS(HL_BLOCK_DROPS, device->counts.drops)
        READS(HL_BLOCK_TAKEN, device->fifo.taken)
        READS(HL_BLOCK_LOST, device->fifo.lost)
        HL_BLOCK_PARAMETERS(READS_KEY)
    default:
        return read_record(device, offset, value) || read_hot(&device->hot_fifo, offset, value);
    }
}

static bool clear(struct hotloop_device *d, uint32_t what)
{
    if (what & HL_BLOCK_CLEAR_ALL) {
        hl_stepped_model *fresh;
        hl_error err;
        if (hl_stepped_model_create(&fresh, &d->config, &err) != HL_OK)
            return false;
        hl_stepped_model_free(d->model);
        d->model = fresh;
        d->counts = (counts){0};
        d->fifo = (hl_record_fifo){.ring = d->fifo.ring, .depth = d->fifo.depth};
        d->hot_fifo = (hl_hot_fifo){.ring = d->hot_fifo.ring, .depth = d->hot_fifo.depth};
    }
    if (what & HL_BLOCK_CLEAR_HOT_ENTRY)
        hl_hot_fifo_pop(&d->hot_fifo);
    d->hot_fifo.lost = d->hot_fifo.lost && !(what & HL_BLOCK_CLEAR_HOT_LOST);
    d->needs_flush |= d->multitasks && (what & HL_BLOCK_CLEAR_FLUSH);
    if ((what & HL_BLOCK_CLEAR_RECORD) && !streams(d))
        hl_record_fifo_pop(&d->fifo);
    d->hot = d->hot && !(what & (HL_BLOCK_CLEAR_ALL | HL_BLOCK_CLEAR_HOT));
    return true;
}

/* The block has wires for only as many bits of set and way as it needs. */
static bool find_place(const struct hotloop_device *d, uint32_t value, size_t *place)
{
    uint32_t ways = d->config.ways;
    uint32_t set = value >> HL_BLOCK_SELECT_SET_SHIFT & (hl_config_sets(&d->config) - 1);
    uint64_t way = value >> HL_BLOCK_SELECT_WAY_SHIFT & hl_low_bits(hl_bits_for(ways));
    *place = (size_t)set * ways + way;
    return way < ways;
}

static bool forget_entry(struct hotloop_device *d, uint32_t value)
{
    size_t place;
    if (!d->hot_fifo.depth || !find_place(d, value, &place))
        return false;
    hl_stepped_model_forget(d->model, place);
    return true;
}

static uint32_t control_bits_of(const struct hotloop_device *d)
{
    return CONTROL_BITS | (d->config.drain_period ? FIFO_CONTROL_BITS : 0) |
           (d->hot_fifo.depth ? HL_BLOCK_CONTROL_HOT_FIFO_INTERRUPT : 0) |
           (d->multitasks ? HL_BLOCK_CONTROL_IGNORED_MODES : 0);
}

static bool select_entry(struct hotloop_device *d, uint32_t value)
{
    size_t place;
    if (!find_place(d, value, &place))
        return false;
    hl_detection table = hl_stepped_model_read(d->model);
    d->selected = table.entries[place];
    d->selected_scale = table.scale;
    return true;
}

static void set_half(uint64_t *wide, uint32_t offset, uint32_t value)
{
    unsigned shift = offset % 8 * 8;
    *wide = (*wide & ~((uint64_t)UINT32_MAX << shift)) | (uint64_t)value << shift;
}

bool hotloop_device_write(struct hotloop_device *device, uint32_t offset, uint32_t value)
{
    switch (offset) {
    case HL_BLOCK_CONTROL:
        device->control = value & control_bits_of(device);
        device->needs_flush |= !is_watching(device);
        return true;
    case HL_BLOCK_CLEAR:
        return clear(device, value);
    case HL_BLOCK_THRESHOLD:
        device->threshold = value & HL_BLOCK_THRESHOLD_LOG2;
        return true;
    case HL_BLOCK_RANGE_FIRST:
    case HL_BLOCK_RANGE_FIRST_HI:
        set_half(&device->first, offset, value);
        return true;
    case HL_BLOCK_RANGE_LAST:
    case HL_BLOCK_RANGE_LAST_HI:
        set_half(&device->last, offset, value);
        return true;
    case HL_BLOCK_SELECT:
        return select_entry(device, value);
    case HL_BLOCK_FORGET:
        return forget_entry(device, value);
    default:
        return false;
    }
}

size_t hotloop_device_stream(struct hotloop_device *device,
                             uint32_t words[HOTLOOP_MAX_RECORD_WORDS])
{
    if (!streams(device) || !device->fifo.used)
        return 0;
    hl_packed_record oldest = hl_record_fifo_oldest(&device->fifo);
    memcpy(words, oldest.words, sizeof oldest.words);
    hl_record_fifo_pop(&device->fifo);
    return hl_record_words(&device->config);
}

bool hotloop_device_irq(const struct hotloop_device *device)
{
    return (device->hot && (device->control & HL_BLOCK_CONTROL_INTERRUPT)) ||
           (device->hot_fifo.used && (device->control & HL_BLOCK_CONTROL_HOT_FIFO_INTERRUPT)) ||
           (hl_record_fifo_is_filling(&device->fifo) &&
            (device->control & HL_BLOCK_CONTROL_FIFO_INTERRUPT));
}

void hotloop_device_free(struct hotloop_device *device)
{
    if (!device)
        return;
    hl_stepped_model_free(device->model);
    free(device->fifo.ring);
    free(device->hot_fifo.ring);
    free(device);
}
