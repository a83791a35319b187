/* Runs the block as firmware would: through its driver, and so only over its bus. */
#include "sim/engine/engine.h"

#include <stdlib.h>

#include "models/config/storage.h"
#include "models/detector/record.h"
#include "models/detector/tally.h"
#include "sim/engine/rtl_limits.h"
#include "sim/engine/systemc/platform.h"
#include "sim/engine/timestamper.h"

enum {
    POLL_CYCLES = 64
};

typedef struct instance {
    hl_config config;
    hl_platform *platform;
    hl_block block;

    hl_timestamper timestamper;
    hl_harness_branch timed[1024];

    uint64_t dropped, unread; /* drops up to the latest read-out; branches since then */
    hl_entry *entries;
    hl_tally *tally; /* NULL unless it drains */
    uint64_t ahead;  /* records that were tallied during a read-out, and so will come again */
} instance;

/* Polls here, since the driver's own wait has no time limit. */
static hl_status await_idle(instance *run, hl_error *err)
{
    for (uint64_t waited = 0; waited <= hl_rtl_timeout_cycles(&run->config);
         waited += POLL_CYCLES) {
        hl_platform_ask(run->platform,
                        (hl_platform_request){.kind = HL_REQUEST_WAIT, .value = POLL_CYCLES});
        if (hl_block_read(&run->block, HL_BLOCK_STATUS) & HL_BLOCK_STATUS_IDLE)
            return hl_platform_check(run->platform, err);
    }
    return hl_fail(err, "the RTL stopped responding");
}

static hl_status create(void **out, const hl_engine *engine, const hl_config *configs, size_t count,
                        hl_notify *notify, hl_error *err)
{
    (void)engine, (void)count;
    instance *run = *out = calloc(1, sizeof *run);
    if (!run || !(run->entries = calloc(configs->entries, sizeof *run->entries)))
        return hl_fail_memory(err);
    run->config = *configs;
    run->timestamper = hl_timestamper_for(configs);
    HL_TRY(hl_platform_create(&run->platform, configs, notify, err));
    hl_block_bus bus = hl_platform_bus(run->platform);
    bool answers = hl_block_open_bus(&run->block, &bus);
    HL_TRY(hl_platform_check(run->platform, err));
    if (!answers)
        return hl_fail(err, "the block does not answer on its bus");
    HL_TRY(await_idle(run, err));
    HL_TRY(hl_tally_create(&run->tally, configs, err));
    hl_block_set_fifo(&run->block, HL_BLOCK_CONTROL_STREAM);
    hl_block_start(&run->block);
    return hl_platform_check(run->platform, err);
}

static bool take_record(instance *run, uint32_t *words)
{
    for (unsigned i = 0; i < hl_record_words(&run->config); i++) {
        hl_platform_reply word =
            hl_platform_ask(run->platform, (hl_platform_request){.kind = HL_REQUEST_STREAM});
        if (word.refused)
            return false;
        words[i] = word.value;
    }
    return true;
}

/* Tallies what has left by the stream port, but for the first `skipped`. *count is of all. */
static hl_status tally_records(instance *run, uint64_t skipped, uint64_t *count, hl_error *err)
{
    uint32_t words[HL_MAX_RECORD_WORDS];
    for (*count = 0; run->tally && take_record(run, words); ++*count)
        if (*count >= skipped)
            HL_TRY(hl_tally_add_words(run->tally, words, 1, err));
    return HL_OK;
}

static hl_status read_table(instance *run, hl_detection *detection, hl_error *err)
{
    HL_TRY(await_idle(run, err));
    hl_platform_reply drops =
        hl_platform_ask(run->platform, (hl_platform_request){HL_REQUEST_READ, HL_BLOCK_DROPS, 0});
    run->dropped += (uint32_t)(drops.value - run->dropped);
    run->unread = 0;
    *detection = (hl_detection){
        .entries = run->entries,
        .entry_count = run->config.entries,
        .unit = hl_config_unit(&run->config),
        .storage_bits = hl_config_storage(&run->config).total,
        .cycles = drops.busy_until,
        .dropped = run->dropped + run->timestamper.lanes.lost,
    };
    uint32_t ways = hl_config_ways(&run->config);
    for (uint32_t i = 0; i < run->config.entries; i++) {
        hl_block_entry entry;
        if (!hl_block_read_entry(&run->block, i / ways, i % ways, &entry))
            return hl_fail(err, "the block's table is smaller than its configuration says");
        run->entries[i] =
            (hl_entry){{entry.head, entry.signature, entry.folded}, .count = entry.count};
        detection->scale = entry.scale;
    }
    HL_TRY(tally_records(run, run->ahead, &run->ahead, err));
    hl_tally_read(run->tally, detection);
    return HL_OK;
}

/* Reading takes thousands of cycles, in which the queue would drain. So they are undone. */
static hl_status read_out(void *context, size_t which, hl_detection *detection, hl_error *err)
{
    (void)which;
    instance *run = context;
    uint64_t count;
    HL_TRY(tally_records(run, run->ahead, &count, err));
    run->ahead -= count < run->ahead ? count : run->ahead;
    bool refused =
        hl_platform_ask(run->platform, (hl_platform_request){.kind = HL_REQUEST_SAVE}).refused;
    HL_TRY(hl_platform_check(run->platform, err));
    if (refused)
        return hl_fail(err, "the SystemC simulation cannot fork");
    hl_status status = read_table(run, detection, err);
    hl_platform_ask(run->platform, (hl_platform_request){.kind = HL_REQUEST_RESTORE});
    HL_TRY(hl_platform_check(run->platform, err));
    return status;
}

static hl_status add(void *context, const hl_batch *batch, hl_error *err)
{
    instance *run = context;
    hl_batch rest = *batch;
    do {
        size_t count =
            hl_timestamper_take(&run->timestamper, &rest, run->timed, HL_LENGTH(run->timed));
        hl_platform_send_branches(run->platform, run->timed, count);
        run->unread += count;
    } while (rest.length);
    if (run->unread > INT32_MAX) /* DROPS has 32 bits, and must not wrap unseen */
        HL_TRY(read_out(run, 0, &(hl_detection){0}, err));
    return hl_platform_check(run->platform, err);
}

static void free_instance(void *context)
{
    instance *run = context;
    if (!run)
        return;
    hl_platform_free(run->platform);
    hl_tally_free(run->tally);
    free(run->entries);
    free(run);
}

const hl_engine hl_systemc_engine = {
    .name = "systemc",
    .recipe = &hl_platform_recipe,
    .check = hl_rtl_check,
    .create = create,
    .add = add,
    .read = read_out,
    .free = free_instance,
};
