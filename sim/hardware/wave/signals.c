/* With hl_held.sv, all that names the RTL's inner signals. A test fails if one is gone. */
#include "sim/hardware/wave/signals.h"

static bool has_filter(const hl_config *config)
{
    return config->filter_entries;
}

static bool has_one_lane(const hl_config *config)
{
    return config->retire_width == 1;
}

static bool has_lanes(const hl_config *config)
{
    return !has_one_lane(config);
}

static bool has_whole_keys(const hl_config *config)
{
    return !config->key_bits;
}

static bool has_short_keys(const hl_config *config)
{
    return config->key_bits;
}

static bool is_skewed(const hl_config *config)
{
    return config->hash == HL_HASH_SKEWED;
}

static bool is_unskewed(const hl_config *config)
{
    return !is_skewed(config);
}

static bool weighs(const hl_config *config)
{
    return config->weight != HL_WEIGHT_COUNT;
}

static bool weighs_one_lane(const hl_config *config)
{
    return weighs(config) && has_one_lane(config);
}

#define GROUP(name) .label = (name)
#define BITS(name, path) .label = (name), .signal = (path), .radix = HL_BINARY
#define PULSE(name, path) BITS(name, path), .stands_out = true
#define NUMBER(name, path) .label = (name), .signal = (path), .radix = HL_DECIMAL
#define HEX(name, path) .label = (name), .signal = (path), .radix = HL_HEXADECIMAL
#define HEAD(path) HEX("head", path), .filter = HL_NAME_HEADS, .part = HL_HEAD_BITS
#define OUTCOMES(path) HEX("outcomes", path), .filter = HL_NAME_OUTCOMES
#define LANE(name) "u_notes.g_lane[#]." name
#define EACH_LANE .ways = HL_ROW_EACH_LANE, .applies = has_lanes
#define STEP "u_front.u_former.g_step[0].u_step."
#define WAY(number) "u_back.u_table.g_way[" number "].u_way."

const hl_wave_row hl_wave_rows[] = {
    {GROUP("Branch")},
    {BITS("clock", "clk_i")},
    {PULSE("retires", "branch_valid_i")},
    {NUMBER("number", "u_notes.branch")},
    {HEX("kind", "branch_kind_i"), .filter = HL_NAME_KINDS, .applies = has_one_lane},
    {NUMBER("function", "u_notes.func"), .filter = HL_NAME_FUNCTIONS},
    {HEX("pc", "branch_pc_i"), .filter = HL_NAME_PLACES, .applies = has_one_lane},
    {HEX("next", "branch_next_i"), .filter = HL_NAME_PLACES, .applies = has_one_lane},
    {NUMBER("insns", "branch_insns_i"), .applies = weighs_one_lane},
    {NUMBER("thread", "u_notes.thread")},

    {GROUP("Lanes"), .applies = has_lanes},
    {HEX("lane # kind", LANE("kind")), .filter = HL_NAME_KINDS, EACH_LANE},
    {HEX("lane # pc", LANE("pc")), .filter = HL_NAME_PLACES, EACH_LANE},
    {HEX("lane # next", LANE("next")), .filter = HL_NAME_PLACES, EACH_LANE},
    {NUMBER("buffered", "u_front.u_former.g_buffer.u_buffer.u_words.used_q"), .applies = has_lanes},
    {BITS("group", "u_front.u_former.g_buffer.u_buffer.joins"), .applies = has_lanes},

    {GROUP("Open path")},
    {BITS("open", "u_front.u_former.open")},
    {HEAD(STEP "head")},
    {OUTCOMES(STEP "signature"), .top_bit = STEP "folded"},
    {NUMBER("frames", "u_front.u_former.u_stack.unused_frames")},
    {PULSE("finished", "formed_o")},

    {GROUP("Filter"), .applies = has_filter},
    {BITS("found", "u_front.g_filter.u_filter.hit"), .applies = has_filter},
    {NUMBER("tally", "u_front.g_filter.u_filter.count"), .applies = has_filter},
    {PULSE("passed", "u_front.g_filter.u_filter.out_valid_o"), .applies = has_filter},

    {GROUP("Queue")},
    {NUMBER("waiting", "u_back.g_queue.u_queue.used_q")},
    {PULSE("dropped", "dropped_o")},

    {GROUP("Look up")},
    {PULSE("enters", "u_back.u_table.taken")},
    {HEAD("u_back.u_table.u_held_key.value_o"), .applies = has_whole_keys},
    {OUTCOMES("u_back.u_table.u_held_key.value_o"), .part = HL_OUTCOME_BITS,
     .applies = has_whole_keys},
    {HEX("short key", "u_back.u_table.u_held_key.value_o"), .applies = has_short_keys},
    {NUMBER("weight", "u_back.u_table.u_held_weight.value_o"), .applies = weighs},

    {GROUP("Update")},
    {PULSE("adds", WAY("0") "adds_i")},
    {NUMBER("set", WAY("0") "u_held_set.value_o"), .applies = is_unskewed},
    {NUMBER("way # set", WAY("#") "u_held_set.value_o"), .ways = HL_ROW_EACH, .applies = is_skewed},
    {NUMBER("way # count", WAY("#") "u_held_count.value_o"), .ways = HL_ROW_EACH},
    {BITS("ways hit", WAY("#") "u_held_hit.value_o"), .ways = HL_BIT_EACH},
    {BITS("ways written", WAY("#") "writes_o"), .ways = HL_BIT_EACH},

    {GROUP("Scaling")},
    {PULSE("halving", "u_back.u_table.sweeping")},
    {NUMBER("scale", "scale_o")},
    {0},
};
