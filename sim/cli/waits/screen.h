/* The tables of `waits`, as text. */
#ifndef HL_SIM_CLI_WAITS_SCREEN_H
#define HL_SIM_CLI_WAITS_SCREEN_H

#include "sim/cli/support/thread_command.h"

cli_table_printer cli_waits_print_threads; /* only the states that some thread was in */
cli_table_printer cli_waits_print_sites;   /* unasked, only for a trace, in place of the tree */
cli_table_printer cli_waits_print_tree;    /* the callers of each wait */
cli_table_printer cli_waits_print_regions; /* only on a real clock, as are the next two */
cli_table_printer cli_waits_print_critical_path; /* by thread, state and site */
cli_table_printer cli_waits_print_late_senders;  /* by the sites that sent and received */
cli_table_printer cli_waits_print_messages;      /* unasked, as a matrix of bytes */

#endif
