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

#define KEY(field, rtl) .name = #field, .parameter = (rtl), .offset = offsetof(hl_config, field)
#define WHOLE(from, to) .type = HL_CONFIG_WHOLE, .least = (from), .most = (to)
#define CHOICE(names) .type = HL_CONFIG_CHOICE, .choice = (names)

const hl_config_key hl_config_keys[] = {
    {KEY(entries, "Entries"), WHOLE(1, 1 << 22), .initial = "256",
     .help = "paths that the table holds; ways times a power of two"},
    {KEY(ways, "Ways"), WHOLE(0, HL_MAX_WAYS), .initial = "4",
     .help = "entries in each set; 0 for a fully associative table"},
    {KEY(policy, "Policy"), CHOICE(policy_name), .initial = "admit",
     .help = "what a path does when it misses in a full set"},
    {KEY(hash, "Hash"), CHOICE(hash_name), .initial = "xor", .help = "how a key chooses its set"},
    {KEY(weight, "Weight"), CHOICE(weight_name), .initial = "count",
     .help = "what one execution of a path adds to its counter"},
    {KEY(closed_only, "ClosedOnly"), .type = HL_CONFIG_FLAG, .initial = "false",
     .help = "count only paths that return to their own head"},
    {KEY(address_bits, "AddressBits"), WHOLE(4, 64), .initial = "24",
     .help = "low bits of a head that are kept"},
    {KEY(signature_bits, "SignatureBits"), WHOLE(2, 64), .initial = "16",
     .help = "width of a signature, which spells out one outcome fewer"},
    {KEY(key_bits, "KeyBits"), WHOLE(0, 32), .initial = "0",
     .help = "keep only a hash of head and signature, this wide; 0 keeps them whole"},
    {KEY(counter_bits, "CounterBits"), WHOLE(4, 64), .initial = "16",
     .help = "width of a counter; all halve when one would overflow"},
    {KEY(stack_depth, "StackDepth"), WHOLE(1, 1 << 20), .initial = "16",
     .help = "call frames kept; a full stack loses its oldest"},
    {KEY(return_bits, "ReturnBits"), WHOLE(4, 64), .initial = "12",
     .help = "low bits of a call's address kept to recognise its return"},
    {KEY(filter_entries, "FilterEntries"), WHOLE(0, 1 << 16), .initial = "0",
     .help = "size of a filter that passes on only locally hot paths; 0 for none"},
    {KEY(filter_bits, "FilterBits"), WHOLE(1, 16), .initial = "4",
     .help = "width of a filter counter; a path passes when that overflows"},
    {KEY(ageing, "Ageing"), WHOLE(0, INT32_MAX), .initial = "0",
     .help = "all counters halve each time this many paths have reached the table; 0 for never"},
    {KEY(sample_period, NULL), WHOLE(1, 1 << 24), .initial = "1",
     .help = "count only the path that runs at the end of each period of this much weight"},
    {KEY(gate, NULL), CHOICE(gate_name), .initial = "none",
     .help = "what a path that misses must pass before the policy sees it"},
    {KEY(gate_entries, NULL), WHOLE(4, 1 << 20), .initial = "64",
     .help = "counters in the gate; a power of two"},
    {KEY(gate_threshold, NULL), WHOLE(2, 1 << 24), .initial = "16",
     .help = "the count at which the gate opens"},
    {KEY(seed, "Seed"), WHOLE(0, UINT32_MAX), .initial = "1",
     .help = "starts the random numbers for admission and rounding"},
    {KEY(ipc, NULL), .type = HL_CONFIG_THOUSANDTHS, .least = 10, .most = 64 * HL_IPC_UNIT,
     .initial = "1", .help = "instructions that the processor retires per cycle"},
    {KEY(queue_depth, "QueueDepth"), WHOLE(1, 1 << 20), .initial = "40",
     .help = "finished paths that can wait for the table"},
    {KEY(update_cycles, "UpdateCycles"), WHOLE(1, 1024), .initial = "1",
     .help = "cycles between one path and the next entering the table"},
    {0},
};
