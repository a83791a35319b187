/* The placeholders of the datasheet, as Markdown. */
#include <inttypes.h>
#include <string.h>

#include "common/text.h"
#include "models/config/storage.h"
#include "sim/hardware/handoff_state.h"

static void write_entries(const hl_handoff *handoff, FILE *out)
{
    fprintf(out, "%" PRIu32, handoff->block->config.entries);
}

static void write_part(const hl_handoff *handoff, FILE *out)
{
    fputs(handoff->flow.part->title, out);
}

static void write_port_table(const hl_handoff *handoff, FILE *out)
{
    const hl_instance *block = handoff->block;
    for (size_t i = 0; i < block->module.ports.count; i++) {
        const hl_header_item *port = &block->module.ports.items[i];
        if (hl_instance_uses(block, port))
            fprintf(out, "| `%s` | %s | %u |\n", port->name, port->role,
                    hl_instance_width(block, port));
    }
}

static void write_parameter_table(const hl_handoff *handoff, FILE *out)
{
    const hl_instance *block = handoff->block;
    for (size_t i = 0; i < block->settings.count; i++) {
        const hl_parameter_setting *setting = &block->settings.items[i];
        const hl_config_key *key = setting->key;
        if (key)
            fprintf(out, "| `%s` | %s | %s |\n", key->name,
                    hl_config_key_text(key, &block->config).text, key->help);
        else if (hl_parameter_setting_is_free(setting))
            fprintf(out, "| `%s` | %" PRIu32 " | %s |\n", setting->parameter->name, setting->value,
                    setting->parameter->comment);
    }
}

static void write_timing(const hl_synthesis *synthesis, const hl_flow_request *flow, FILE *out)
{
    const hl_routing *median = synthesis->median;
    size_t count = synthesis->routings.count;
    fprintf(out, "| Logic cells | %" PRIu64 " of %u |\n", median->logic_cells,
            flow->part->logic_cells);
    fprintf(out, "| Fmax | %.2f MHz with seed %u", median->fmax_mhz, median->seed);
    for (size_t i = 0; count > 1 && i < count; i++)
        fprintf(out, "%s%.2f", i ? ", " : ", the median of ",
                synthesis->routings.items[i].fmax_mhz);
    fprintf(out, "; this %s the %u MHz of the constraints |\n",
            median->fmax_mhz >= flow->mhz ? "meets" : "**misses**", flow->mhz);
    fprintf(out, "| Critical path | from `%s` to `%s` |\n", median->from, median->to);
}

static void write_figures(const hl_handoff *handoff, FILE *out)
{
    const hl_synthesis *synthesis = &handoff->synthesis;
    const hl_family *family = handoff->flow.part->family;
    fprintf(out, "| Storage | %" PRIu64 " bits |\n",
            hl_config_storage(&handoff->block->config).total);
    if (*synthesis->yosys.text)
        fprintf(out,
                "| LUT%u | %" PRIu64 " |\n| Flip-flops | %" PRIu64 " |\n"
                "| Block RAMs of %u Kb | %" PRIu64 " |\n",
                family->lut_inputs, synthesis->used[HL_LUTS], synthesis->used[HL_FLIP_FLOPS],
                family->ram_bits / 1024, synthesis->used[HL_BLOCK_RAMS]);
    else
        fputs("| LUTs, flip-flops and RAMs | not measured |\n", out);
    if (synthesis->median)
        write_timing(synthesis, &handoff->flow, out);
    else
        fputs("| Fmax | not measured |\n", out);
}

/* Starts a row, and ends it too if the step was left out. */
static bool ran(const char *step, const char *why_not, FILE *out)
{
    fprintf(out, "| %s | ", step);
    if (*why_not)
        fprintf(out, "**not run**: %s |\n", why_not);
    return !*why_not;
}

static void write_tools(const hl_handoff *handoff, FILE *out)
{
    const hl_synthesis *synthesis = &handoff->synthesis;
    const char *unsynthesised = handoff->unsynthesised.message;
    const char *unrouted = *unsynthesised ? "there was no netlist" : handoff->unrouted.message;
    if (ran("Testbench", handoff->untested.message, out))
        fprintf(out, "Verilator %s: passed |\n", handoff->verilator.text);
    if (ran("Synthesis", unsynthesised, out))
        fprintf(out, "Yosys %s: `%s` |\n", synthesis->yosys.text, handoff->flow.part->command);
    if (ran("Place and route", unrouted, out))
        fprintf(out, "nextpnr-ice40 %s |\n", synthesis->nextpnr.text);
    if (ran("Bitstream", unrouted, out))
        fprintf(out, "icepack: %zu bytes |\n", synthesis->bitstream_bytes);
}

/* A code span, which nothing in the name can end. */
static void write_name(const char *name, FILE *out)
{
    fputc('`', out);
    for (; *name; name++)
        fputc(*name == '`' || (unsigned char)*name < ' ' || *name == '\x7f' ? '?' : *name, out);
    fputc('`', out);
}

static void write_stimulus(const hl_handoff *handoff, FILE *out)
{
    const hl_vectors *vectors = handoff->vectors;
    fprintf(out, "The vectors are %s of ", hl_counted(vectors->list.count, "branch").text);
    if (handoff->trace) {
        write_name(basename(handoff->trace), out);
        if (vectors->first_branch)
            fprintf(out, ", after its first %" PRIu64, vectors->first_branch);
    } else {
        fputs("a made-up program, since no trace was given", out);
    }
    fprintf(out, ".\nThey fill %" PRIu64 " of the %s, and take the scale to %u.\n", vectors->filled,
            hl_counted(vectors->table.entry_count, "entry").text, vectors->table.scale);
}

const hl_placeholder hl_datasheet_placeholders[] = {
    {"ENTRIES", write_entries},       {"PART", write_part},
    {"PORT_TABLE", write_port_table}, {"PARAMETER_TABLE", write_parameter_table},
    {"FIGURES", write_figures},       {"TOOLS", write_tools},
    {"STIMULUS", write_stimulus},     {0},
};
