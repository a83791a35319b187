/* Writes the script for Yosys, counts the cells that it makes, and hands the netlist on. */
#include "sim/hardware/synth.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "common/locate.h"
#include "models/config/storage.h"
#include "sim/hardware/place_route.h"

#define WRAPPER "hl_block_fenced"
#define WRAPPER_FILE "rtl/synth/" WRAPPER ".sv"

typedef struct script {
    const hl_instance *block;
    const hl_part *part;
    hl_module_header wrapper;
} script;

hl_status hl_synthesis_check_tools(const hl_flow_request *request, hl_error *err)
{
    HL_TRY(hl_locate_tool("yosys", "yosys", NULL, err));
    if (!request->routes)
        return HL_OK;
    HL_TRY(hl_locate_tool("nextpnr-ice40", "nextpnr-ice40", NULL, err));
    return hl_locate_tool("icepack", "fpga-icestorm", NULL, err);
}

/* Sets those of the block's parameters that the module has. */
static void write_parameters(const hl_instance *block, const hl_module_header *module,
                             const char *name, FILE *out)
{
    fputs("chparam", out);
    for (size_t i = 0; i < block->settings.count; i++) {
        const hl_parameter_setting *setting = &block->settings.items[i];
        if (hl_module_header_parameter(module, setting->parameter->name))
            fprintf(out, " \\\n  -set %s %" PRIu32, setting->parameter->name, setting->value);
    }
    if (hl_module_header_parameter(module, "RecordBits"))
        fprintf(out, " \\\n  -set RecordBits %u", hl_instance_record_bits(block));
    fprintf(out, " \\\n  %s\n", name);
}

static hl_status write_script(const void *subject, FILE *out, hl_error *err)
{
    (void)err;
    const script *s = subject;
    fputs("# Synthesises the block between registers, to measure it. Run: yosys -s synth.ys\n"
          "read_verilog -sv",
          out);
    for (size_t i = 0; i < s->block->sources.count; i++)
        fprintf(out, " \\\n  %s", s->block->sources.items[i].name);
    fputs(" \\\n  " WRAPPER_FILE "\n", out);
    write_parameters(s->block, &s->block->module, "hl_block", out);
    write_parameters(s->block, &s->wrapper, WRAPPER, out);
    fprintf(out, "%s -top " WRAPPER "\n", s->part->command);
    fputs("# Newer Yosys notes what it flattened in cells that older nextpnr cannot place.\n"
          "delete t:$scopeinfo\n"
          "write_json netlist.json\ntee -q -o cells.json stat -json\n",
          out);
    return HL_OK;
}

hl_status hl_synthesis_prepare(hl_folder *files, const hl_instance *block, const hl_part *part,
                               hl_error *err)
{
    HL_TRY(hl_instance_copy_sources(block, files, err));
    HL_TRY(hl_folder_read_shipped(files, WRAPPER_FILE, err));
    script s = {.block = block, .part = part};
    hl_status status =
        hl_module_header_parse(&s.wrapper, hl_folder_text(files, WRAPPER_FILE), WRAPPER, err);
    if (status == HL_OK)
        status = hl_folder_compose(files, "synth.ys", write_script, &s, err);
    hl_module_header_free(&s.wrapper);
    return status;
}

static hl_status count_cells(hl_synthesis *out, const hl_family *family, json_t *types,
                             hl_error *err)
{
    for (void *at = json_object_iter(types); at; at = json_object_iter_next(types, at)) {
        hl_cell_count cell = {.count = (uint64_t)json_integer_value(json_object_iter_value(at))};
        snprintf(cell.type, sizeof cell.type, "%s", json_object_iter_key(at));
        if (!hl_array_push(&out->cells, cell))
            return hl_fail_memory(err);
        for (const hl_cell_cost *cost = family->costs; cost->pattern; cost++)
            if (fnmatch(cost->pattern, cell.type, 0) == 0)
                out->used[cost->resource] += cell.count * cost->amount;
    }
    return out->cells.count ? HL_OK : hl_fail(err, "Yosys gave no count of its cells");
}

static hl_status run_yosys(hl_synthesis *out, hl_workdir *workdir, const hl_family *family,
                           hl_error *err)
{
    static const char *const products[] = {"yosys.log", "netlist.json", "cells.json"};
    /* ABC fails if there is a space or a quote in the name of its temporary folder. */
    static const char *const argv[] = {"env", "TMPDIR=/tmp", "yosys", "-s", "synth.ys", NULL};
    HL_TRY(hl_workdir_run(workdir, argv, "yosys.log", err));
    for (size_t i = 0; i < HL_LENGTH(products); i++)
        HL_TRY(hl_workdir_collect(workdir, products[i], &out->files, products[i], err));
    json_t *statistics = json_loads(hl_folder_text(&out->files, "cells.json"), 0, NULL);
    json_t *types = json_object_get(json_object_get(statistics, "design"), "num_cells_by_type");
    hl_status status = count_cells(out, family, types, err);
    json_decref(statistics);
    return status == HL_OK ? hl_tool_version(&out->yosys, "yosys", err) : status;
}

static hl_status check_fit(hl_synthesis *out, const hl_part *part, uint64_t needs, uint64_t has,
                           const char *what, hl_error *err)
{
    out->too_big = needs > has;
    if (!out->too_big)
        return HL_OK;
    return hl_fail(err, "the block does not fit: it needs %" PRIu64 " %s, and the %s has %" PRIu64,
                   needs, what, part->title, has);
}

static void announce(const hl_flow_request *request, const char *step)
{
    if (request->progress)
        request->progress(step);
}

static hl_status run_tools(hl_synthesis *out, hl_workdir *workdir, const hl_flow_request *request,
                           hl_error *err)
{
    const hl_part *part = request->part;
    announce(request, "synthesising");
    HL_TRY(run_yosys(out, workdir, part->family, err));
    if (!request->routes)
        return HL_OK;
    HL_TRY(check_fit(out, part, out->used[HL_BLOCK_RAMS], part->block_rams, "block RAMs", err));
    announce(request, "placing and routing");
    return hl_place_and_route(out, workdir, request, err);
}

static uint64_t hash_sources(const hl_folder *files)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < files->count; i++)
        if (fnmatch("rtl/*", files->items[i].name, 0) == 0)
            hash = XXH64(files->items[i].bytes, files->items[i].size, hash);
    return hash;
}

hl_status hl_synthesis_run(hl_synthesis *synthesis, const hl_instance *block,
                           const hl_flow_request *request, hl_error *err)
{
    *synthesis = (hl_synthesis){0};
    const hl_part *part = request->part;
    /* Yosys could take hours to find this out. */
    uint64_t room = (uint64_t)part->block_rams * part->family->ram_bits + part->logic_cells;
    if (request->routes)
        HL_TRY(check_fit(synthesis, part, hl_config_storage(&block->config).total, room,
                         "bits of storage", err));
    HL_TRY(hl_synthesis_check_tools(request, err));
    HL_TRY(hl_synthesis_prepare(&synthesis->files, block, part, err));
    synthesis->rtl_hash = hash_sources(&synthesis->files);
    hl_workdir workdir = {.stop = request->stop};
    hl_status status = hl_workdir_open(&workdir, &synthesis->files, err);
    if (status == HL_OK)
        status = run_tools(synthesis, &workdir, request, err);
    hl_workdir_close(&workdir);
    return status;
}

void hl_synthesis_free(hl_synthesis *synthesis)
{
    free(synthesis->cells.items);
    free(synthesis->routings.items);
    hl_folder_free(&synthesis->files);
    *synthesis = (hl_synthesis){0};
}
