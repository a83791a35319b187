/* The fields of a synthesis and of a handoff. */
#include "sim/report/synthesis.h"

#include <math.h>

#include "models/config/storage.h"
#include "sim/report/detector.h"
#include "sim/report/field_table.h"

// clang-format off
#define SEED(F) \
    F(seed,     COUNT, JSON, run->seed) \
    F(fmax_mhz, REAL,  JSON, hundredths(run->fmax_mhz))
static HL_FIELDS(seed_fields, SEED, .name = "Routing");

#define CRITICAL_PATH(F) \
    F(from,     TEXT, JSON, run->from) \
    F(to,       TEXT, JSON, run->to) \
    F(logic_ns, REAL, JSON, hundredths(run->logic_ns)) \
    F(wire_ns,  REAL, JSON, hundredths(run->wire_ns))
static HL_FIELDS(critical_path_fields, CRITICAL_PATH, .name = "TimingPath");

/* The version of each tool that ran. icepack cannot be asked for its own. */
#define TOOLS(F) \
    F(yosys,         TEXT, CSV,      ONLY_IF(counted, synthesis->yosys.text)) \
    F(nextpnr-ice40, TEXT, CSV,      ONLY_IF(median, synthesis->nextpnr.text)) \
    F(icepack,       TEXT, NULLABLE, ONLY_IF(median, json_null())) \
    F(verilator,     TEXT, JSON,     ONLY_IF(*verilator, verilator))
static HL_FIELDS(tools_fields, TOOLS, .name = "ToolVersions");

#define SYNTHESIS(F) \
    F(target,          TEXT,  CSV,  flow->part->family->name) \
    F(part,            TEXT,  CSV,  flow->part->title) \
    F(adapter,         TEXT,  CSV,  hl_adapter_names[block->adapter]) \
    F(bus,             TEXT,  CSV,  hl_bus_names[block->bus]) \
    F(parameters,      ANY("Record<string, number>"), JSON, describe_parameters(block)) \
    F(config,          ANY(HL_CONFIG_TYPE), JSON, hl_json_config(&block->config)) \
    F(storage_bits,    COUNT, CSV,  hl_config_storage(&block->config).total) \
    F(luts,            COUNT, CSV,  IF(counted, synthesis->used[HL_LUTS])) \
    F(flip_flops,      COUNT, CSV,  IF(counted, synthesis->used[HL_FLIP_FLOPS])) \
    F(block_rams,      COUNT, CSV,  IF(counted, synthesis->used[HL_BLOCK_RAMS])) \
    F(cells,           ANY("Record<string, number>"), JSON, describe_cells(synthesis)) \
    F(fmax_mhz,        REAL,  CSV,  IF(median, hundredths(median->fmax_mhz))) \
    F(seed,            COUNT, CSV,  IF(median, median->seed)) \
    F(seeds,           LIST(seed_fields), JSON, list_seeds(synthesis)) \
    F(target_mhz,      COUNT, JSON, IF(median, flow->mhz)) \
    F(logic_cells,     COUNT, CSV,  IF(median, median->logic_cells)) \
    F(critical_path,   OBJECT(critical_path_fields), JSON, \
      IF(median, describe_critical_path(median))) \
    F(bitstream_bytes, COUNT, JSON, IF(median, synthesis->bitstream_bytes)) \
    F(tools,           OBJECT(tools_fields), JSON, tools) \
    F(versions,        GROUP(tools_fields), JSON, NOT_IN_JSON)
HL_FIELDS(hl_synthesis_fields, SYNTHESIS, .name = "Synthesis",
          .csv = "*, fmax_mhz, seed, yosys, nextpnr-ice40");

#define HANDOFF(F) \
    F(synthesis,      GROUP(hl_synthesis_fields), JSON, \
      add_synthesis(result, &handoff->synthesis, handoff->block, &handoff->flow, verilator)) \
    F(trace,          TEXT,  NULLABLE, handoff->trace) \
    F(complete,       FLAG,  JSON,     complete) \
    F(branches,       COUNT, JSON,     handoff->vectors->list.count) \
    F(entries_filled, COUNT, JSON,     handoff->vectors->filled) \
    F(tested,         FLAG,  JSON,     *verilator != '\0')
static HL_FIELDS(handoff_fields, HANDOFF, .name = "Handoff");
// clang-format on

static double hundredths(double value)
{
    return round(100 * value) / 100;
}

static json_t *describe_parameters(const hl_instance *block)
{
    json_t *object = json_object();
    for (size_t i = 0; i < block->settings.count; i++) {
        const hl_parameter_setting *setting = &block->settings.items[i];
        if (hl_parameter_setting_is_free(setting))
            json_object_set_new(object, setting->parameter->name, json_integer(setting->value));
    }
    return object;
}

static json_t *describe_cells(const hl_synthesis *synthesis)
{
    json_t *cells = json_object();
    for (size_t i = 0; i < synthesis->cells.count; i++)
        json_object_set_new(cells, synthesis->cells.items[i].type,
                            hl_json_count(synthesis->cells.items[i].count));
    return cells;
}

static json_t *list_seeds(const hl_synthesis *synthesis)
{
    json_t *rows = json_array();
    for (size_t i = 0; synthesis->median && i < synthesis->routings.count; i++) {
        const hl_routing *run = &synthesis->routings.items[i];
        HL_SET_FIELDS(hl_json_new_row(rows), SEED);
    }
    return rows;
}

static json_t *describe_critical_path(const hl_routing *run)
{
    json_t *row = json_object();
    HL_SET_FIELDS(row, CRITICAL_PATH);
    return row;
}

/* `verilator` is its version, or empty if no testbench ran. */
static void add_synthesis(json_t *result, const hl_synthesis *synthesis, const hl_instance *block,
                          const hl_flow_request *flow, const char *verilator)
{
    const hl_routing *median = synthesis->median;
    bool counted = *synthesis->yosys.text;
    json_t *tools = json_object();
    HL_SET_FIELDS(tools, TOOLS);
    HL_SET_FIELDS(result, SYNTHESIS);
}

json_t *hl_json_synthesis(const hl_synthesis *synthesis, const hl_instance *block,
                          const hl_flow_request *flow)
{
    json_t *result = json_object();
    add_synthesis(result, synthesis, block, flow, "");
    return result;
}

json_t *hl_json_handoff(const hl_handoff *handoff, bool complete)
{
    const char *verilator = handoff->verilator.text;
    json_t *result = json_object();
    HL_SET_FIELDS(result, HANDOFF);
    return result;
}
