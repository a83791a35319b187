/* Figures belong to a row of `designs`, and through its keys to every point of that hardware. */
#include "sim/study/syntheses.h"

#include <string.h>

#include "sim/study/database_store.h"

bool hl_syntheses_has_column(const char *list, const char *name)
{
    while (*list) {
        list += strlen(", ");
        size_t length = strcspn(list, ",");
        if (strlen(name) == length && strncmp(list, name, length) == 0)
            return true;
        list += length;
    }
    return false;
}

hl_status hl_syntheses_create(hl_database *db, hl_error *err)
{
    return hl_database_run(
        db, err,
        "CREATE TABLE IF NOT EXISTS main.syntheses (\n"
        "  design INTEGER NOT NULL REFERENCES designs, flow TEXT NOT NULL,\n"
        "  target TEXT NOT NULL, part TEXT NOT NULL, adapter TEXT NOT NULL, bus TEXT NOT NULL,\n"
        "  parameters TEXT NOT NULL, yosys TEXT NOT NULL,\n"
        "  luts INTEGER NOT NULL, flip_flops INTEGER NOT NULL, block_rams INTEGER NOT NULL,\n"
        "  logic_cells INTEGER, fmax_mhz REAL, nextpnr TEXT, placement_seed INTEGER,\n"
        "  placements INTEGER, PRIMARY KEY (design, flow)) WITHOUT ROWID");
}

hl_status hl_syntheses_count(hl_database *db, const char *schema, int64_t *count, hl_error *err)
{
    HL_TRY(hl_database_number(db, count, err,
                              "SELECT count(*) FROM pragma_table_info('syntheses', %Q)", schema));
    return *count ? hl_database_number(db, count, err, "SELECT count(*) FROM %s.syntheses", schema)
                  : HL_OK;
}

/* `ipc` is not the hardware's, and `seed` changes only constants, so the figures ignore both. */
static hl_status store_design(hl_database *db, int64_t *id, const hl_config *config, hl_error *err)
{
    hl_point design = {.config = *config};
    design.config.seed = 1;
    design.config.ipc = HL_IPC_UNIT;
    design.engine = &hl_model_engine;
    return hl_store_design(db, id, &design, NULL, "", err);
}

static void append_parameters(sqlite3_str *sql, const hl_instance *block, const char *lead)
{
    for (size_t i = 0; i < block->settings.count; i++) {
        const hl_parameter_setting *setting = &block->settings.items[i];
        if (setting->changed) {
            sqlite3_str_appendf(sql, "%s%q=%u", lead, setting->parameter->name, setting->value);
            lead = " ";
        }
    }
}

static void append_flow(sqlite3_str *sql, const hl_instance *block, const hl_part *part,
                        const hl_synthesis *synthesis)
{
    const char *yosys = synthesis->yosys.text;
    const char *adapter = hl_adapter_names[block->adapter], *bus = hl_bus_names[block->bus];
    sqlite3_str_appendf(sql, ", '%q %q %q", part->name, adapter, bus);
    append_parameters(sql, block, " ");
    sqlite3_str_appendf(sql, " yosys-%q rtl-%08x', %Q, %Q, %Q, %Q, '", yosys,
                        (unsigned)synthesis->rtl_hash, part->family->name, part->title, adapter,
                        bus);
    append_parameters(sql, block, "");
    sqlite3_str_appendf(sql, "', %Q", yosys);
}

static void append_figures(sqlite3_str *sql, const hl_synthesis *synthesis)
{
    const hl_routing *median = synthesis->median;
    for (size_t i = 0; i < HL_RESOURCE_COUNT; i++)
        sqlite3_str_appendf(sql, ", %llu", (unsigned long long)synthesis->used[i]);
    if (median)
        sqlite3_str_appendf(sql, ", %llu, %.2f, %Q, %u, %d",
                            (unsigned long long)median->logic_cells, median->fmax_mhz,
                            synthesis->nextpnr.text, median->seed, (int)synthesis->routings.count);
    else
        sqlite3_str_appendall(sql, ", NULL, NULL, NULL, NULL, NULL");
}

/* A run that stopped after Yosys leaves the Fmax of an equal netlist alone. */
static hl_status store(hl_database *db, const hl_synthesis *synthesis, const hl_instance *block,
                       const hl_part *part, hl_error *err)
{
    int64_t design;
    HL_TRY(store_design(db, &design, &block->config, err));
    sqlite3_str *sql = sqlite3_str_new(db->sql);
    sqlite3_str_appendf(sql,
                        "WITH new (design" HL_FLOW_COLUMNS HL_FIGURE_COLUMNS ") AS (VALUES (%lld",
                        (long long)design);
    append_flow(sql, block, part, synthesis);
    append_figures(sql, synthesis);
    sqlite3_str_appendall(sql, ")) REPLACE INTO syntheses (design" HL_FLOW_COLUMNS HL_FIGURE_COLUMNS
                               ") SELECT * FROM new WHERE fmax_mhz NOTNULL OR NOT EXISTS (SELECT 1"
                               " FROM syntheses JOIN new USING (design, flow, luts, flip_flops,"
                               " block_rams))");
    char *text = sqlite3_str_finish(sql);
    hl_status status = text ? hl_database_run(db, err, "%s", text) : hl_fail_memory(err);
    sqlite3_free(text);
    return status;
}

hl_status hl_syntheses_store(hl_database *db, const hl_synthesis *synthesis,
                             const hl_instance *block, const hl_part *part, hl_error *err)
{
    HL_TRY(hl_database_begin(db, err));
    return hl_database_end(db, store(db, synthesis, block, part, err), err);
}
