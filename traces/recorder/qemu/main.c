/*
 * The plug-in for QEMU. It sends `hotloop record` the same words as the Valgrind tool does, and is
 * of no use alone.
 *
 *     user.c or system.c -> vcpu.c -> a thread's buffer -> sender.c -> the ring
 */
#include <stdio.h>

#include "traces/recorder/qemu/guest.h"
#include "traces/recorder/qemu/sender.h"
#include "traces/recorder/qemu/system.h"
#include "traces/recorder/qemu/user.h"

int qemu_plugin_version;

/* QEMU reads the version once it has loaded us. Before 9.0 it takes only 1, and since then not 1.
 */
__attribute__((constructor)) static void choose_version(void)
{
    qemu_plugin_version = qemu_plugin_read_register ? 2 : 1;
}

static const char *start(uint64_t id, const qemu_info *info, const hl_plugin_settings *settings)
{
    const hl_guest_machine *machine = hl_guest_machine_named(settings->machine);
    if (!machine || info->is_system != (settings->log != NULL))
        return "this is not the kind of QEMU that its name says";
    if (!hl_guest_open(machine, info))
        return "this build of QEMU hides its registers from plug-ins; use Debian's, or 9.0 or "
               "later";
    if (!hl_sender_open(settings->collector))
        return "QEMU's plug-in cannot reach the recorder";
    hl_sender_lock();
    hl_plugin_describe_process(settings);
    bool started = info->is_system ? hl_plugin_follow_system(id, settings, (size_t)info->max_cpus)
                                   : hl_plugin_follow_program(id, settings);
    hl_sender_unlock();
    return started ? NULL : "QEMU's plug-in cannot map its memory; is there a ulimit on that?";
}

int qemu_plugin_install(uint64_t id, const qemu_info *info, int count, char **options)
{
    static hl_plugin_settings settings;
    const char *failure = hl_plugin_settings_read(&settings, count, options)
                              ? start(id, info, &settings)
                              : "this plug-in is run by 'hotloop record'";
    if (failure)
        fprintf(stderr, "hotloop: %s\n", failure);
    return failure != NULL;
}
