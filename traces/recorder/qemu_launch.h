/* Builds the command that runs a foreign program or firmware under QEMU, with our plug-in. */
#ifndef HL_TRACES_RECORDER_QEMU_LAUNCH_H
#define HL_TRACES_RECORDER_QEMU_LAUNCH_H

#include "traces/recorder/command_line.h"
#include "traces/recorder/foreign.h"
#include "traces/recorder/recording.h"

/* Finds a qemu-user that can load plug-ins, by the name that Debian or conda-forge gives it. */
hl_status hl_qemu_locate(const char *machine, char path[PATH_MAX], hl_error *err);

/* The machine that a command emulates, if its name is such as qemu-system-riscv32. Else NULL. */
const hl_foreign_machine *hl_qemu_system_of(const char *command);

/* The same for qemu-user. */
const hl_foreign_machine *hl_qemu_user_of(const char *command);

/* For the request's command, whose file is `program` and is for that machine. */
hl_status hl_qemu_command_for_program(hl_command_line *line, const hl_record_request *request,
                                      const char *program, const char *socket_name, hl_error *err);

/* For a request whose command is qemu-system itself, at `qemu`. */
hl_status hl_qemu_command_for_firmware(hl_command_line *line, const hl_record_request *request,
                                       const char *qemu, const char *socket_name, hl_error *err);

#endif
