/* One line for each program, file or folder that some command looks for. */
#include "sim/report/dependencies.h"

#include <linux/limits.h>
#include <stdio.h>
#include <unistd.h>

#include "common/array.h"
#include "common/locate.h"
#include "common/tool.h"
#include "sim/engine/rtl_cache.h"
#include "sim/optimisers/bolt_tool.h"
#include "sim/report/field_table.h"
#include "traces/isa/host.h"
#include "traces/recorder/qemu_launch.h"
#include "traces/symbols/disassembly.h"

typedef struct dependency dependency;

struct dependency {
    const char *name;
    const char *use;    /* the commands that need it */
    const char *remedy; /* on Debian */
    bool essential;     /* without it, nothing can be recorded */

    /* Says where it is, or why it is not. */
    hl_status (*find)(const dependency *need, char place[PATH_MAX], hl_error *err);
    const char *file; /* for `find`, if that is not the name */
};

static hl_status on_path(const dependency *need, char place[PATH_MAX], hl_error *err)
{
    return hl_locate_program(need->name, place, err);
}

static hl_status shipped(const dependency *need, char place[PATH_MAX], hl_error *err)
{
    if (hl_locate_resource(need->file, place, err) == HL_OK)
        return HL_OK;
    return hl_fail(err, "lib/hotloop/%s is missing", need->file);
}

static hl_status qemu_user(const dependency *need, char place[PATH_MAX], hl_error *err)
{
    return hl_qemu_locate(need->file, place, err);
}

static hl_status any_bolt(const dependency *need, char place[PATH_MAX], hl_error *err)
{
    return hl_bolt_tool_locate(place, err) == HL_OK ? HL_OK : on_path(need, place, err);
}

static hl_status in_cxx_path(const dependency *need, char place[PATH_MAX], hl_error *err)
{
    const char *const argv[] = {"c++",      "-xc++",    "-std=c++17", "-E",
                                "-include", need->file, "-",          NULL};
    hl_status status = hl_tool_run(argv, NULL, HL_DEV_NULL, err);
    snprintf(place, PATH_MAX, "<%s>", need->file);
    return status == HL_OK ? HL_OK : hl_fail(err, "c++ does not find <%s>", need->file);
}

static hl_status writable_cache(const dependency *need, char place[PATH_MAX], hl_error *err)
{
    (void)need;
    HL_TRY(hl_cache_open(place, err));
    return access(place, W_OK) == 0 ? HL_OK : hl_fail_errno(err, "%s", place);
}

#define APT(package) "apt-get install " package
#define ON_KNOWN_HOST ", on x86-64 or AArch64"

static const dependency dependencies[] = {
    {"valgrind", "record, races", APT("valgrind"), true, .find = on_path},
    {"recorder", "record", APT("valgrind") ", and build hotloop again" ON_KNOWN_HOST, true, shipped,
     "recorder/hotloop-" HL_HOST_VALGRIND "-linux"},
#ifdef __x86_64__
    {"32-bit recorder", "record, of 32-bit programs",
     APT("gcc-multilib") ", and build hotloop again", false, shipped, "recorder/hotloop-x86-linux"},
#endif
    {"QEMU plug-in", "record, under QEMU", "build hotloop again", false, shipped,
     "recorder/qemu-plugin.so"},
#ifndef __aarch64__
    {"qemu-aarch64", "record, of AArch64 programs", APT("qemu-user"), false, qemu_user, "aarch64"},
#endif
    {"qemu-arm", "record, of Arm programs", APT("qemu-user"), false, qemu_user, "arm"},
    {"qemu-riscv64", "record, of RISC-V programs", APT("qemu-user"), false, qemu_user, "riscv64"},
    {"qemu-system-arm", "record, of Arm firmware", APT("qemu-system-arm"), .find = on_path},
    {"qemu-system-riscv32", "record, of RISC-V firmware", APT("qemu-system-misc"), .find = on_path},
    {"thread library", "threads", "build hotloop again" ON_KNOWN_HOST, false, shipped,
     "interpose/threads.so"},
    {"MPI wrappers", "threads, of MPI programs", APT("libopenmpi-dev") ", and build hotloop again",
     false, shipped, "interpose/threads-mpi.so"},
    {"sync library", "record --sync", APT("valgrind") ", and build hotloop again", false, shipped,
     "interpose/sync.so"},
    {"race annotations", "races", APT("valgrind") ", and build hotloop again", false, shipped,
     "races/hotloop-annotations.so"},
    {"RTL sources", "the RTL, synth, handoff", "install hotloop again", false, shipped,
     "rtl/sources.f"},
    {"viewer", "view, report", "make viewer, and install hotloop again", false, shipped,
     "viewer/page.js"},
    {"xdg-open", "view, to open the browser", APT("xdg-utils"), .find = on_path},
    {"cache", "the RTL", "set HOTLOOP_CACHE to a folder of yours", .find = writable_cache},
    {"verilator", "the RTL, wave, handoff", APT("verilator"), .find = on_path},
    {"c++", "the RTL, wave, handoff", APT("g++"), .find = on_path},
    {"make", "handoff", APT("make"), .find = on_path},
    {"SystemC", "--engine systemc", APT("libsystemc-dev"), false, in_cxx_path, "systemc"},
    {"gtkwave", "wave --open", APT("gtkwave"), .find = on_path},
    {"yosys", "synth", APT("yosys"), .find = on_path},
    {"nextpnr-ice40", "synth --target ice40", APT("nextpnr-ice40"), .find = on_path},
    {"icepack", "synth --target ice40", APT("fpga-icestorm"), .find = on_path},
    {HL_DISASSEMBLER, "show, to list instructions", APT("llvm"), .find = on_path},
    {"llvm-bolt", "export --format bolt", APT(HL_BOLT_PACKAGE), .find = any_bolt},
    {"dot", "drawing show --dot", APT("graphviz"), .find = on_path},
    {"sbatch", "sweep --slurm", APT("slurm-client"), .find = on_path},
};

// clang-format off
#define DEPENDENCY(F) \
    F(name,       TEXT, CSV SHOW(1, NULL),         need->name) \
    F(found,      FLAG, CSV SHOW(2, NULL),         found) \
    F(needed_for, TEXT, CSV SHOW(3, "needed for"), need->use) \
    F(detail,     TEXT, CSV SHOW(4, ""),           found ? place : why.message) \
    F(remedy,     TEXT, CSV,                       IF(!found, need->remedy))
HL_FIELDS(hl_dependency_fields, DEPENDENCY, .name = "Dependency", .csv = "*");
// clang-format on

json_t *hl_json_dependencies(bool *can_record)
{
    json_t *rows = json_array();
    *can_record = true;
    for (size_t i = 0; i < HL_LENGTH(dependencies); i++) {
        const dependency *need = &dependencies[i];
        char place[PATH_MAX];
        hl_error why;
        bool found = need->find(need, place, &why) == HL_OK;
        *can_record &= found || !need->essential;
        HL_SET_FIELDS(hl_json_new_row(rows), DEPENDENCY);
    }
    return json_pack("{so}", "needs", rows);
}
