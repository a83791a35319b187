/* hotloop synth: what the block costs on an FPGA, and how fast it runs there. */
#include "models/config/storage.h"
#include "sim/cli/commands.h"
#include "sim/cli/support/hardware.h"
#include "sim/cli/support/terminal.h"
#include "sim/report/synthesis.h"
#include "sim/study/syntheses.h"

typedef struct job {
    cli_hardware chosen;
    const char *folder, *database;
    hl_database db;
    cli_format format;
    hl_instance block;
    hl_flow_request flow;
    hl_synthesis result;
} job;

static void print_amount(const char *name, uint64_t used, uint64_t available)
{
    printf("%-14s %7s", name, hl_grouped(used).text);
    if (available)
        printf(" of %s", hl_grouped(available).text);
    putchar('\n');
}

static void print_timing(const hl_synthesis *result)
{
    const hl_routing *median = result->median;
    size_t count = result->routings.count;
    printf("%-14s %7.1f MHz with seed %u", "Fmax", median->fmax_mhz, median->seed);
    for (size_t i = 0; count > 1 && i < count; i++)
        printf("%s%.1f", i ? ", " : ", the median of ", result->routings.items[i].fmax_mhz);
    printf("\n\nCritical path: %.1f ns of logic and %.1f ns of wire\n  from %s\n  to   %s\n",
           median->logic_ns, median->wire_ns, median->from, median->to);
}

static void print_text(const job *j)
{
    const hl_synthesis *result = &j->result;
    const hl_part *part = j->flow.part;
    char luts[16], rams[32];
    snprintf(luts, sizeof luts, "LUT%u", part->family->lut_inputs);
    snprintf(rams, sizeof rams, "%u Kb RAMs", part->family->ram_bits / 1024);
    printf("%s; %s; adapter %s; bus %s\n\n", part->title,
           hl_counted(j->block.config.entries, "entry").text, hl_adapter_names[j->block.adapter],
           hl_bus_names[j->block.bus]);
    print_amount("Storage bits", hl_config_storage(&j->block.config).total, 0);
    print_amount(luts, result->used[HL_LUTS], 0);
    print_amount("Flip-flops", result->used[HL_FLIP_FLOPS], 0);
    print_amount(rams, result->used[HL_BLOCK_RAMS], part->block_rams);
    if (result->median) {
        print_amount("Logic cells", result->median->logic_cells, part->logic_cells);
        print_timing(result);
        printf("\nFrom Yosys %s and nextpnr-ice40 %s; icepack made a bitstream of %s bytes.\n",
               result->yosys.text, result->nextpnr.text, hl_grouped(result->bitstream_bytes).text);
    } else {
        printf("\nFrom Yosys %s; not placed and routed, so there is no Fmax.\n",
               result->yosys.text);
    }
}

static void print(const job *j)
{
    json_t *document = hl_json_synthesis(&j->result, &j->block, &j->flow);
    json_t *row = json_copy(document), *rows = json_pack("[o]", row);
    json_object_update(row, json_object_get(document, "tools"));
    if (j->format != CLI_TEXT)
        cli_print_result(j->format, document, rows, &hl_synthesis_fields);
    else
        print_text(j);
    json_decref(rows);
    json_decref(document);
}

static hl_status measure(job *j, hl_error *err)
{
    hl_error cause = {0};
    cli_hardware_defer_interrupt(&j->flow);
    hl_status status = hl_synthesis_run(&j->result, &j->block, &j->flow, &cause);
    cli_hardware_allow_interrupt();
    *err = cause;
    if (j->result.too_big)
        return hl_fail(err, "%s; --no-route gives its size all the same", cause.message);
    return status;
}

/* The figures are printed first, so that they outlive a failure to keep them. */
static hl_status work(job *j, hl_error *err)
{
    HL_TRY(cli_hardware_resolve(&j->chosen, &j->block, &j->flow, err));
    if (j->folder)
        HL_TRY(hl_folder_check(j->folder, err));
    if (j->database) {
        HL_TRY(hl_synthesis_check_tools(&j->flow, err));
        HL_TRY(hl_database_open(&j->db, j->database, HL_DATABASE_WRITE, err));
    }
    HL_TRY(measure(j, err));
    print(j);
    if (j->database)
        HL_TRY(hl_syntheses_store(&j->db, &j->result, &j->block, j->flow.part, err));
    return j->folder ? hl_folder_write(&j->result.files, j->folder, err) : HL_OK;
}

static hl_status run(cli_call *call, hl_error *err)
{
    job j = {.chosen = cli_hardware_blank()};
    const cli_option options[] = {
        CLI_HARDWARE_OPTIONS(&j.chosen),
        {"output", "DIR", "keep script, logs, netlist and bitstream in this new folder",
         cli_take_text, &j.folder, 'o'},
        {"db", "FILE", "store the figures in this results database, for pareto", cli_take_text,
         &j.database, 0},
        CLI_FORMAT_OPTIONS(&j.format),
        {0},
    };
    hl_status status = cli_parse(call, options, err);
    if (status == HL_OK)
        status = work(&j, err);
    hl_database_close(&j.db);
    hl_synthesis_free(&j.result);
    hl_instance_free(&j.block);
    cli_hardware_free(&j.chosen);
    return status;
}

const cli_command cli_synth_command = {
    .name = "synth",
    .summary = "measure the hardware's size and speed on an FPGA",
    .operands = "",
    .about =
        "Synthesises the block with Yosys and counts its LUTs, flip-flops and RAMs. For iCE40\n"
        "it goes on through nextpnr and icepack to an Fmax and a bitstream.",
    .example = "hotloop synth --target ice40 --config tuned.ini --seeds 3",
    .run = run,
};
