/* The plug-in's settings (qemu/settings.h) go in one option: -plugin file=PATH,key=value,... */
#include "traces/recorder/qemu_launch.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "common/locate.h"
#include "common/text.h"
#include "traces/import/elf_code.h"
#include "traces/symbols/linkage.h"

#define SYSTEM_PREFIX "qemu-system-"

hl_status hl_qemu_locate(const char *machine, char path[PATH_MAX], hl_error *err)
{
    char name[64];
    snprintf(name, sizeof name, "qemu-%s", machine);
    hl_status status = hl_locate_tool(name, "qemu-user", path, err);
    if (status == HL_OK && hl_program_is_static(path))
        status = hl_fail(err,
                         "%s is a static build, which cannot load plug-ins; put a dynamic one "
                         "before it on PATH",
                         path);
    hl_error ignored;
    snprintf(name, sizeof name, "qemu-execve-%s", machine);
    return status == HL_OK || hl_locate_program(name, path, &ignored) == HL_OK ? HL_OK : status;
}

const hl_foreign_machine *hl_qemu_system_of(const char *command)
{
    const char *name = basename(command);
    return hl_text_starts(name, SYSTEM_PREFIX)
               ? hl_foreign_machine_named(name + strlen(SYSTEM_PREFIX))
               : NULL;
}

const hl_foreign_machine *hl_qemu_user_of(const char *command)
{
    const char *name = basename(command);
    return hl_text_starts(name, "qemu-") && !hl_qemu_system_of(name)
               ? hl_foreign_machine_named(strrchr(name, '-') + 1)
               : NULL;
}

static hl_status add_common_settings(hl_command_line *settings, const hl_record_request *request,
                                     const char *socket_name, hl_error *err)
{
    char plugin[PATH_MAX];
    HL_TRY(hl_locate_resource("recorder/qemu-plugin.so", plugin, err));
    size_t arguments = 0;
    while (request->command[arguments + 1])
        arguments++;
    hl_command_line_add(settings, "file=%s", plugin);
    hl_command_line_add(settings, "collector=%s", socket_name);
    hl_command_line_add(settings, "name=%s", request->command[0]);
    hl_command_line_add(settings, "arguments=%zu", arguments);
    return HL_OK;
}

/* Commas part the settings, so one within a setting is doubled. */
static void add_plugin_option(hl_command_line *line, const hl_command_line *settings)
{
    size_t size = 1;
    for (size_t i = 0; i < settings->words.count; i++)
        size += 2 * strlen(settings->words.items[i]) + 1;
    char *text = calloc(size, 1), *end = text;
    for (size_t i = 0; text && i < settings->words.count; i++) {
        if (i)
            *end++ = ',';
        for (const char *each = settings->words.items[i]; *each; each++)
            end = mempcpy(end, *each == ',' ? ",," : each, *each == ',' ? 2 : 1);
    }
    line->out_of_memory |= settings->out_of_memory || !text;
    hl_command_line_add_all(line, (const char *[]){"-plugin", text, NULL});
    free(text);
}

static hl_status make_program_settings(hl_command_line *settings, const hl_record_request *request,
                                       const char *program, const char *socket_name, hl_error *err)
{
    char absolute[PATH_MAX];
    if (!realpath(program, absolute))
        return hl_fail_errno(err, "%s", program);
    HL_TRY(add_common_settings(settings, request, socket_name, err));
    hl_command_line_add(settings, "program=%s", absolute);
    return hl_command_line_add_follower(settings, "follow", request, socket_name, err);
}

hl_status hl_qemu_command_for_program(hl_command_line *line, const hl_record_request *request,
                                      const char *program, const char *socket_name, hl_error *err)
{
    const hl_foreign_machine *machine = hl_foreign_machine_of(program);
    char qemu[PATH_MAX], sysroot[PATH_MAX];
    if (!machine)
        return hl_fail(err, "%s changed while it was read", program);
    HL_TRY(hl_qemu_locate(machine->name, qemu, err));
    HL_TRY(hl_foreign_find_sysroot(program, request->sysroot, sysroot, err));

    hl_command_line settings = {0};
    hl_status status = make_program_settings(&settings, request, program, socket_name, err);
    hl_command_line_add(&settings, "machine=%s", machine->name);
    line->recorder = "QEMU";
    hl_command_line_add_all(line, (const char *[]){qemu, "-0", request->command[0], NULL});
    if (*sysroot)
        hl_command_line_add_all(line, (const char *[]){"-L", sysroot, NULL});
    add_plugin_option(line, &settings);
    hl_command_line_add_all(line, (const char *[]){"--", program, NULL});
    hl_command_line_add_all(line, request->command + 1);
    hl_command_line_free(&settings);
    return status;
}

/* QEMU takes -name and --name alike. */
static bool is_option(const char *word, const char *name)
{
    return *word == '-' && strcmp(word + 1 + (word[1] == '-'), name) == 0;
}

/* Of "loader,file=PATH,...". Empty for any other device. */
static void find_loaded_file(const char *device, char path[PATH_MAX])
{
    const char *at = hl_text_starts(device, "loader,") ? strstr(device, ",file=") : NULL;
    size_t length = 0;
    for (at = at ? at + strlen(",file=") : ""; *at && length < PATH_MAX - 1; at++) {
        if (*at == ',' && *++at != ',')
            break;
        path[length++] = *at;
    }
    path[length] = '\0';
}

/* A raw image is recorded like any other code, but has no names. */
static hl_status take_option(hl_elf_code *code, const char *const *word, hl_error *err)
{
    char path[PATH_MAX] = "";
    if (is_option(*word, "d") || is_option(*word, "D") || is_option(*word, "daemonize"))
        return hl_misuse(err, "leave out QEMU's %s: hotloop learns of traps from QEMU's log",
                         *word);
    if (word[1] && (is_option(*word, "kernel") || is_option(*word, "bios")))
        snprintf(path, sizeof path, "%s", word[1]);
    else if (word[1] && is_option(*word, "device"))
        find_loaded_file(word[1], path);
    return hl_foreign_machine_of(path) ? hl_elf_code_add(code, path, err) : HL_OK;
}

/* qemu-system-aarch64 and -riscv64 run 32-bit cores too, so the firmware has the last word. */
static void add_firmware_settings(hl_command_line *settings, const hl_elf_code *code,
                                  const hl_foreign_machine *machine)
{
    if (code->segments.count)
        machine = hl_foreign_machine_numbered(code->machine, code->isa.xlen);
    hl_command_line_add(settings, "machine=%s", machine->name);
    for (size_t i = 0; i < code->segments.count; i++) {
        const hl_module *module = &code->segments.items[i].module;
        struct stat status = {0};
        stat(module->path, &status);
        hl_command_line_add(settings, "module=%" PRIu64 " %" PRIu64 " %" PRIu64 " %ju %s",
                            module->start, module->end, module->offset, (uintmax_t)status.st_ino,
                            module->path);
    }
}

static hl_status make_firmware_settings(hl_command_line *settings, const hl_record_request *request,
                                        const char *socket_name, hl_error *err)
{
    hl_elf_code code = {0};
    hl_status status = add_common_settings(settings, request, socket_name, err);
    for (const char *const *word = request->command + 1; status == HL_OK && *word; word++)
        status = take_option(&code, word, err);
    if (status == HL_OK)
        add_firmware_settings(settings, &code, hl_qemu_system_of(request->command[0]));
    hl_elf_code_free(&code);
    return status;
}

hl_status hl_qemu_command_for_firmware(hl_command_line *line, const hl_record_request *request,
                                       const char *qemu, const char *socket_name, hl_error *err)
{
    int log = memfd_create("hotloop-traps", 0);
    if (log < 0)
        return hl_fail_errno(err, "cannot make a file for QEMU's log");
    line->inherited = log;
    line->recorder = "QEMU";
    hl_command_line settings = {0};
    hl_status status = make_firmware_settings(&settings, request, socket_name, err);
    hl_command_line_add(&settings, "log=%d", log);
    hl_command_line_add_all(line, (const char *[]){qemu, "-d", "int", "-D", NULL});
    hl_command_line_add(line, "/proc/self/fd/%d", log);
    add_plugin_option(line, &settings);
    hl_command_line_add_all(line, request->command + 1);
    hl_command_line_free(&settings);
    return status;
}
