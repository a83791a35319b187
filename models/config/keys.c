/* Every configuration key. Saved files hold these names: add keys, but never rename one. */
#include "models/config/keys.h"

#include "models/policy/policy.h"

static const char *policy_name(uint32_t value)
{
    const hl_policy *policy = hl_policy_at(value);
    return policy ? policy->name : NULL;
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
    {KEY(ways, "Ways"), WHOLE(1, 4096), .initial = "4", .help = "entries in each set"},
    {KEY(policy, "Policy"), CHOICE(policy_name), .initial = "admit",
     .help = "what a path does when it misses in a full set"},
    {KEY(weight, "Weight"), CHOICE(weight_name), .initial = "count",
     .help = "what one execution of a path adds to its counter"},
    {KEY(closed_only, "ClosedOnly"), .type = HL_CONFIG_FLAG, .initial = "false",
     .help = "count only paths that return to their own head"},
    {KEY(address_bits, "AddressBits"), WHOLE(4, 64), .initial = "24",
     .help = "low bits of a head that are kept"},
    {KEY(signature_bits, "SignatureBits"), WHOLE(2, 64), .initial = "16",
     .help = "width of a signature, which spells out one outcome fewer"},
    {KEY(counter_bits, "CounterBits"), WHOLE(4, 64), .initial = "16",
     .help = "width of a counter; all halve when one would overflow"},
    {KEY(stack_depth, "StackDepth"), WHOLE(1, 1 << 20), .initial = "16",
     .help = "call frames kept; a full stack loses its oldest"},
    {KEY(return_bits, "ReturnBits"), WHOLE(4, 64), .initial = "12",
     .help = "low bits of a call's address kept to recognise its return"},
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
