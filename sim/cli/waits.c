/* hotloop waits: shows where each thread's time went, and what set the length of the run. */
#include "sim/cli/commands.h"
#include "sim/cli/waits/screen.h"

static hl_status run(cli_call *call, hl_error *err)
{
    static const cli_thread_table tables[] = {
        {"threads", "threads", &hl_thread_time_fields, cli_waits_print_threads, NULL},
        {"waits", "waits", &hl_wait_fields, cli_waits_print_sites, NULL},
        {"tree", "tree", &hl_wait_node_fields, cli_waits_print_tree, NULL},
        {"regions", "regions", &hl_region_fields, cli_waits_print_regions, NULL},
        {"critical_path", "critical_path", &hl_critical_path_fields, cli_waits_print_critical_path,
         NULL},
        {"messages", "messages", &hl_message_fields, cli_waits_print_messages, NULL},
        {"late_senders", "late_senders", &hl_late_sender_fields, cli_waits_print_late_senders,
         NULL},
        {0},
    };
    static hl_json_part *const parts[] = {
        hl_json_add_threads,       hl_json_add_waits,    hl_json_add_regions,
        hl_json_add_critical_path, hl_json_add_messages, NULL,
    };
    static const cli_thread_command command = {
        .keep = HL_KEEP_PATH,
        .unaffected_by = HL_BLIND_HEAP,
        .parts = parts,
        .tables = tables,
        .table_help = "print only this table, in full",
    };
    return cli_thread_command_run(call, &command, err);
}

const cli_command cli_waits_command = {
    .name = "waits",
    .summary = "show where threads waited, the critical path, imbalance and late senders",
    .operands = "FILE...",
    .about =
        "Reads what 'threads' collected. 'ready' is the wait for a processor, and 'blocked' is\n"
        "time in the kernel for input, output or whatever else cannot be seen. The tables are\n"
        "threads, waits, tree, regions, critical_path, messages and late_senders.",
    .example = "hotloop waits solver.hle --table regions",
    .operand_count = CLI_ANY_NUMBER,
    .run = run,
};
