/* The example has no placeholders: it is rtl/example, copied as it stands. */
#include "sim/hardware/handoff_example.h"

#include <stdlib.h>

#include "common/locate.h"

hl_status hl_example_equip(hl_instance *block, hl_error *err)
{
    HL_TRY(hl_instance_set(block, "HotDepth=16", err));
    return hl_instance_set(block, "Multitasking=1", err);
}

hl_status hl_example_check(const hl_instance *block, hl_error *err)
{
    if (block->adapter != HL_ADAPTER_RVFI || block->bus != HL_BUS_WISHBONE)
        return hl_misuse(err, "the example has RVFI and Wishbone; leave out --adapter and --bus");
    if (hl_instance_setting(block, "PcBits")->value != 32)
        return hl_misuse(err, "the example has 32-bit addresses; leave out PcBits");
    if (!hl_instance_setting(block, "Multitasking")->value)
        return hl_misuse(err, "the example connects the privilege mode; leave out Multitasking");
    if (block->config.retire_width != 1)
        return hl_misuse(err,
                         "the example retires one instruction at a time; --set retire_width=1");
    return HL_OK;
}

static hl_status add_file(hl_folder *files, const char *name, hl_error *err)
{
    char shipped[128], path[PATH_MAX];
    snprintf(shipped, sizeof shipped, "rtl/%s", name);
    HL_TRY(hl_locate_resource(shipped, path, err));
    return hl_folder_read(files, name, path, err);
}

/* The example's Makefile runs hotloop, which need not be on PATH. */
static hl_status add_own_path(hl_folder *files, hl_error *err)
{
    char path[PATH_MAX];
    if (!realpath("/proc/self/exe", path))
        return hl_fail_errno(err, "cannot find hotloop's own file");
    return hl_folder_add(files, "example/hotloop.path", path, err);
}

hl_status hl_example_add(hl_folder *files, hl_error *err)
{
    hl_file list;
    hl_status status = hl_file_read_shipped(&list, "rtl/example.f", err);
    const char *rest = list.bytes;
    char name[sizeof list.name];
    for (int used; status == HL_OK && sscanf(rest, "%95s%n", name, &used) == 1; rest += used)
        status = add_file(files, name, err);
    free(list.bytes);
    return status == HL_OK ? add_own_path(files, err) : status;
}
