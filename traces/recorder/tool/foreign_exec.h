/* Hands an exec of another machine's program to hotloop, which runs that under QEMU. */
#ifndef HL_TRACES_RECORDER_TOOL_FOREIGN_EXEC_H
#define HL_TRACES_RECORDER_TOOL_FOREIGN_EXEC_H

#include "traces/recorder/tool/core.h"

/* Takes the next word of the command that does so; see hl_command_line_add_follower. */
void hl_foreign_exec_add_word(const HChar *word);

/*
 * For the path and arguments that the core is about to give to Valgrind's launcher. NULL if the
 * program is not foreign. Otherwise returns the command to exec instead, and takes Valgrind's
 * variables out of the environment.
 */
const HChar **hl_foreign_exec_command(const HChar **program, const HChar **environment);

#endif
