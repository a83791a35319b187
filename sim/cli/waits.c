/* hotloop waits: shows where each thread's time went, and what set the length of the run. */
#include "sim/cli/commands.h"
#include "sim/cli/waits/screen.h"

#define LAST_KEYS "start_seconds", "end_seconds", "complete", NULL

static const char *const thread_keys[] = {
    CLI_THREAD_KEYS, "name",
    "runtime",       "waits",
    "seconds",       "running_seconds",
    "ready_seconds", "blocked_seconds",
    "lock_seconds",  "condition_seconds",
    "join_seconds",  "barrier_seconds",
    "mpi_seconds",   "asleep_seconds",
    "idle_seconds",  "spinning_seconds",
    LAST_KEYS,
};
static const char *const site_keys[] = {
    "state", "type", "object", CLI_SITE_KEYS, "waits", "seconds", "spinning_seconds", LAST_KEYS,
};
static const char *const tree_keys[] = {
    "node",        "parent", "depth",   "state",    "type", "object",
    CLI_SITE_KEYS, "waits",  "seconds", "complete", NULL,
};
static const char *const region_keys[] = {
    "kind",         CLI_SITE_KEYS, "phases",       "threads", "longest_seconds",
    "mean_seconds", "imbalance",   "lost_seconds", "slowest", LAST_KEYS,
};
static const char *const path_keys[] = {
    CLI_THREAD_KEYS, "state",   "type",           "object",
    CLI_SITE_KEYS,   "seconds", "serial_seconds", LAST_KEYS,
};
static const char *const message_keys[] = {
    "sender",       "receiver",       "messages", "bytes", "late_messages",
    "late_seconds", "caused_seconds", "complete", NULL,
};
static const char *const late_keys[] = {
    "sender",       "receiver",      CLI_SITE_KEYS,  "receive_function", "receive_file",
    "receive_line", "late_messages", "late_seconds", "caused_seconds",   LAST_KEYS,
};

static hl_status run(cli_call *call, hl_error *err)
{
    static const cli_section sections[] = {
        {"threads", thread_keys, NULL, cli_waits_print_threads, NULL},
        {"waits", site_keys, NULL, cli_waits_print_sites, NULL},
        {"tree", tree_keys, NULL, cli_waits_print_tree, NULL},
        {"regions", region_keys, NULL, cli_waits_print_regions, NULL},
        {"critical_path", path_keys, NULL, cli_waits_print_critical_path, NULL},
        {"messages", message_keys, NULL, cli_waits_print_messages, NULL},
        {"late_senders", late_keys, NULL, cli_waits_print_late_senders, NULL},
        {0},
    };
    static hl_json_answer *const parts[] = {
        hl_json_add_threads,       hl_json_add_waits,    hl_json_add_regions,
        hl_json_add_critical_path, hl_json_add_messages, NULL,
    };
    static const cli_answer answer = {
        .keep = HL_KEEP_PATH,
        .unaffected_by = HL_BLIND_HEAP,
        .parts = parts,
        .sections = sections,
        .table_help = "print only this table, in full",
    };
    return cli_answer_run(call, &answer, err);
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
