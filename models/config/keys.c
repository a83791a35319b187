/* Every configuration key. Saved files hold these names: add keys, but never rename one. */
#include "models/config/keys.h"

#include "models/baseline/gate.h"
#include "models/policy/policy.h"

static const char *policy_name(uint32_t value)
{
    const hl_policy *policy = hl_policy_at(value);
    return policy ? policy->name : NULL;
}

static const char *hash_name(uint32_t value)
{
    static const char *const names[] = {
        [HL_HASH_XOR] = "xor", [HL_HASH_HEAD] = "head", [HL_HASH_SKEWED] = "skewed"};
    return value <= HL_HASH_SKEWED ? names[value] : NULL;
}

static const char *gate_name(uint32_t value)
{
    const hl_gate *gate = hl_gate_at(value);
    return gate ? gate->name : NULL;
}

static const char *weight_name(uint32_t value)
{
    return value == HL_WEIGHT_COUNT          ? "count"
           : value == HL_WEIGHT_INSTRUCTIONS ? "instructions"
                                             : NULL;
}

static const char *scope_name(uint32_t value)
{
    return value == HL_SCOPE_LOOPS ? "loops" : value == HL_SCOPE_ALL ? "all" : NULL;
}

static bool has_filter(const hl_config *config)
{
    return config->filter_entries != 0;
}

static bool has_buffer(const hl_config *config)
{
    return config->retire_width > 1;
}

static bool lacks_lanes(const hl_config *config)
{
    return config->ipc > config->retire_width * HL_IPC_UNIT;
}

static bool has_gate(const hl_config *config)
{
    return config->gate != 0;
}

static bool drains(const hl_config *config)
{
    return config->drain_period != 0;
}

static bool has_lbr(const hl_config *config)
{
    return config->lbr_entries != 0;
}

static bool has_policy(const hl_config *config)
{
    return !drains(config);
}

static bool rtl_has_policy(uint32_t value)
{
    return hl_policy_at(value)->in_rtl;
}

#define KEY(field, rtl, where)                                                                     \
    .name = #field, .parameter = (rtl), .offset = offsetof(hl_config, field), .part = (where)
#define WHOLE(from, to) .type = HL_CONFIG_WHOLE, .least = (from), .most = (to)
#define CHOICE(names) .type = HL_CONFIG_CHOICE, .choice = (names)
#define TIMES(factor) .times = (factor)
#define PLUS(more) .times = 1, .plus = (more)
#define OVER(divisor) .times = 1, .over = (divisor)
#define STEPS(...) .steps = {__VA_ARGS__}

/* `tune` varies entries and ways together, as the table's shape, so they have no steps here. */
/* clang-format off */
const hl_config_key hl_config_keys[] = {
    {KEY(entries, "Entries", HL_PART_TABLE), WHOLE(1, 1 << 22), .initial = "256",
     .help = "paths that the table holds; ways times a power of two",
     .remedy = {HL_CAPACITY, TIMES(2)}},
    {KEY(ways, "Ways", HL_PART_TABLE), WHOLE(0, HL_MAX_WAYS), .initial = "4",
     .help = "entries in each set; 0 for a fully associative table",
     .remedy = {HL_SET_CONFLICT, TIMES(2)}},
    {KEY(policy, "Policy", HL_PART_TABLE), CHOICE(policy_name), .initial = "admit",
     .help = "what a path does when it misses in a full set",
     .has_effect = has_policy, .rtl_has_value = rtl_has_policy,
     .remedy = {HL_LATE_ADMISSION, .values = {"admit", "lfu", "space-saving"}},
     .tuning = {.order = 8}},
    {KEY(hash, "Hash", HL_PART_TABLE), CHOICE(hash_name), .initial = "xor",
     .help = "how a key chooses its set",
     .remedy = {HL_SET_CONFLICT, .values = {"xor", "skewed"}},
     .tuning = {.order = 9}},
    {KEY(weight, "Weight", HL_PART_MEASURE), CHOICE(weight_name), .initial = "count",
     .help = "what one execution of a path adds to its counter"},
    {KEY(closed_only, "ClosedOnly", HL_PART_MEASURE), .type = HL_CONFIG_FLAG, .initial = "false",
     .help = "count only paths that return to their own head"},
    {KEY(scope, "Scope", HL_PART_MEASURE), CHOICE(scope_name), .initial = "loops",
     .help = "with all, a path also starts at a function's entry and ends at its return"},
    {KEY(cut_paths, "CutPaths", HL_PART_MEASURE), .type = HL_CONFIG_FLAG, .initial = "false",
     .help = "end a path at an indirect jump or a full signature, so that none is folded"},
    {KEY(address_bits, "AddressBits", HL_PART_PATH_KEY), WHOLE(4, 64), .initial = "24",
     .help = "low bits of a head that are kept",
     .remedy = {HL_ALIASING, PLUS(8)},
     .tuning = {.order = 1, .reach = 3, STEPS(8, 10, 12, 14, 16, 18, 20, 24, 32, 48)}},
    {KEY(signature_bits, "SignatureBits", HL_PART_PATH_KEY), WHOLE(2, 64), .initial = "16",
     .help = "width of a signature, which spells out one outcome fewer",
     .remedy = {HL_ALIASING, PLUS(8)},
     .tuning = {.order = 2, .reach = 3, STEPS(4, 6, 8, 10, 12, 14, 16, 20, 24, 32)}},
    {KEY(key_bits, "KeyBits", HL_PART_SHORTENER), WHOLE(0, 32), .initial = "0",
     .help = "keep only a hash of head and signature, this wide; 0 keeps them whole",
     .remedy = {HL_ALIASING, PLUS(4)},
     .tuning = {.order = 6, .reach = 12,
                STEPS(8, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 22, 24, 28, 32)}},
    {KEY(counter_bits, "CounterBits", HL_PART_TABLE), WHOLE(4, 64), .initial = "16",
     .help = "width of a counter; all halve when one would overflow",
     .remedy = {HL_COUNTER_SCALING, PLUS(4)},
     .tuning = {.order = 5, .reach = 8, STEPS(5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 16, 20, 24)}},
    {KEY(stack_depth, "StackDepth", HL_PART_STACK), WHOLE(1, 1 << 20), .initial = "16",
     .help = "call frames kept; a full stack loses its oldest",
     .remedy = {HL_STACK_OVERFLOW, TIMES(4)},
     .tuning = {.order = 3, .reach = 3, STEPS(1, 2, 3, 4, 6, 8, 12, 16, 32, 64)}},
    {KEY(return_bits, "ReturnBits", HL_PART_STACK), WHOLE(4, 64), .initial = "12",
     .help = "low bits of a call's address kept to recognise its return",
     .remedy = {HL_FRAME_NOT_FOUND, PLUS(8)},
     .tuning = {.order = 4, .reach = 3, STEPS(4, 5, 6, 8, 12, 16)}},
    {KEY(filter_entries, "FilterEntries", HL_PART_FILTER), WHOLE(0, 1 << 16), .initial = "0",
     .help = "size of a filter that passes on only locally hot paths; 0 for none",
     .remedy = {HL_FILTERING, TIMES(4), .values = {"0"}}},
    {KEY(filter_bits, "FilterBits", HL_PART_FILTER), WHOLE(1, 16), .initial = "4",
     .help = "width of a filter counter; a path passes when that overflows",
     .has_effect = has_filter},
    {KEY(ageing, "Ageing", HL_PART_TABLE), WHOLE(0, INT32_MAX), .initial = "0",
     .help = "all counters halve each time this many paths have reached the table; 0 for never",
     .remedy = {HL_AGEING, .values = {"0"}}},
    {KEY(sample_period, NULL, HL_PART_SAMPLER), WHOLE(1, 1 << 24), .initial = "1",
     .help = "count only the path that runs at the end of each period of this much weight",
     .remedy = {HL_FILTERING, .values = {"1"}}},
    {KEY(gate, NULL, HL_PART_GATE), CHOICE(gate_name), .initial = "none",
     .help = "what a path that misses must pass before the policy sees it",
     .remedy = {HL_FILTERING, .values = {"none"}}},
    {KEY(gate_entries, NULL, HL_PART_GATE), WHOLE(4, 1 << 20), .initial = "64",
     .help = "counters in the gate; a power of two",
     .has_effect = has_gate},
    {KEY(gate_threshold, NULL, HL_PART_GATE), WHOLE(2, 1 << 24), .initial = "16",
     .help = "the count at which the gate opens",
     .has_effect = has_gate},
    {KEY(seed, "Seed", HL_PART_TABLE), WHOLE(0, UINT32_MAX), .initial = "1",
     .help = "starts the random numbers for admission and rounding"},
    {KEY(ipc, NULL, HL_PART_PROCESSOR), .type = HL_CONFIG_THOUSANDTHS, .least = 10,
     .most = 64 * HL_IPC_UNIT, .initial = "1",
     .help = "instructions that the processor retires per cycle"},
    {KEY(queue_depth, "QueueDepth", HL_PART_QUEUE), WHOLE(1, 1 << 20), .initial = "40",
     .help = "finished paths that can wait for the table",
     .remedy = {HL_DROPPED_INPUT, TIMES(4)},
     .tuning = {.order = 7, .reach = 8, STEPS(1, 2, 4, 8, 16, 32, 64, 128, 256)}},
    {KEY(update_cycles, "UpdateCycles", HL_PART_QUEUE), WHOLE(1, 1024), .initial = "1",
     .help = "cycles between one path and the next entering the table",
     .remedy = {HL_DROPPED_INPUT, .values = {"1"}}},
    {KEY(retire_width, "RetireWidth", HL_PART_LANES), WHOLE(1, HL_MAX_LANES), .initial = "1",
     .help = "branches that can arrive in one cycle; any more are lost",
     .remedy = {HL_LOST_BRANCHES, .values = {"2", "3", "4"}, .can_help = lacks_lanes}},
    {KEY(buffer_depth, "BufferDepth", HL_PART_LANES), WHOLE(4, HL_MAX_BUFFER_DEPTH),
     .initial = "16",
     .help = "branches that can wait for the stack, if retire_width is above 1",
     .has_effect = has_buffer,
     .remedy = {HL_LOST_BRANCHES, TIMES(4), .can_help = has_buffer}},
    {KEY(drain_period, "DrainPeriod", HL_PART_TABLE), WHOLE(0, 1 << 24), .initial = "0",
     .help = "drain the table: one path in this much weight may evict an entry; 0 for no draining",
     .remedy = {HL_SAMPLING, OVER(2)},
     .tuning = {.order = 10, .reach = 4,
                STEPS(1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384)}},
    {KEY(fifo_depth, "FifoDepth", HL_PART_TABLE), WHOLE(2, 1 << 16), .initial = "32",
     .help = "drained records that can wait for their reader",
     .has_effect = drains},
    {KEY(lbr_entries, NULL, HL_PART_LBR), WHOLE(0, 4096), .initial = "0",
     .help = "in place of the detector, sample a record of this many taken branches; 0 for none",
     .remedy = {HL_SAMPLING, TIMES(2)}},
    {KEY(lbr_period, NULL, HL_PART_LBR), WHOLE(2, 1 << 30), .initial = "10000",
     .help = "taken branches from one sample of that record to the next, on average",
     .has_effect = has_lbr,
     .remedy = {HL_SAMPLING, OVER(2)}},
    {0},
};
/* clang-format on */

/* A branch record stands in for the whole block. What defines a path stays, and so does the seed.
 */
bool hl_config_key_has_effect(const hl_config_key *key, const hl_config *config)
{
    unsigned kept =
        HL_PART_PROCESSOR | HL_PART_MEASURE | HL_PART_PATH_KEY | HL_PART_SHORTENER | HL_PART_LBR;
    if (has_lbr(config) && !(key->part & kept))
        return key->offset == offsetof(hl_config, seed);
    return !key->has_effect || key->has_effect(config);
}

/* Without a parameter for it, the RTL behaves as the key's default says. */
bool hl_config_key_is_in_rtl(const hl_config_key *key, const hl_config *config)
{
    if (key->part == HL_PART_PROCESSOR || !hl_config_key_has_effect(key, config))
        return true;
    if (key->parameter)
        return !key->rtl_has_value || key->rtl_has_value(hl_config_key_value(key, config));
    return strcmp(hl_config_key_text(key, config).text, key->initial) == 0;
}

/* Whether two configurations agree in each key of these parts that has an effect. */
static bool same_in(unsigned parts, const hl_config *a, const hl_config *b)
{
    for (const hl_config_key *key = hl_config_keys; key->name; key++)
        if ((key->part & parts) && hl_config_key_value(key, a) != hl_config_key_value(key, b) &&
            (hl_config_key_has_effect(key, a) || hl_config_key_has_effect(key, b)))
            return false;
    return true;
}

/*
 * Keys leave the front end whole, so the shortener matters there only to a filter. And a path's
 * weight saturates at a width that follows from that of the table's counters.
 */
bool hl_config_same_front_end(const hl_config *a, const hl_config *b)
{
    unsigned parts = HL_PART_PROCESSOR | HL_PART_LANES | HL_PART_MEASURE | HL_PART_PATH_KEY |
                     HL_PART_STACK | HL_PART_SAMPLER | HL_PART_FILTER | HL_PART_LBR |
                     (has_filter(a) ? HL_PART_SHORTENER : 0);
    return same_in(parts, a, b) && hl_config_weight_bits(a) == hl_config_weight_bits(b);
}

bool hl_config_same_truth(const hl_config *a, const hl_config *b)
{
    return same_in(HL_PART_MEASURE | HL_PART_PATH_KEY | HL_PART_SHORTENER, a, b);
}
