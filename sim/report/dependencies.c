/* One line for each program, file or folder that some command looks for. */
#include "sim/report/dependencies.h"

#include <stdio.h>
#include <unistd.h>

#include "common/locate.h"
#include "common/tool.h"
#include "sim/engine/rtl_cache.h"

static hl_status on_path(const hl_dependency *dependency, char place[PATH_MAX], hl_error *err)
{
    return hl_locate_program(dependency->name, place, err);
}

static hl_status shipped(const hl_dependency *dependency, char place[PATH_MAX], hl_error *err)
{
    if (hl_locate_resource(dependency->file, place, err) == HL_OK)
        return HL_OK;
    return hl_fail(err, "lib/hotloop/%s is missing",
                   dependency->file); /* the remedy is the dependency's own */
}

static hl_status in_cxx_path(const hl_dependency *dependency, char place[PATH_MAX], hl_error *err)
{
    const char *const argv[] = {"c++",      "-xc++",          "-std=c++17", "-E",
                                "-include", dependency->file, "-",          NULL};
    hl_status status = hl_tool_run(argv, NULL, HL_DEV_NULL, err);
    snprintf(place, PATH_MAX, "<%s>", dependency->file);
    return status == HL_OK ? HL_OK : hl_fail(err, "c++ does not find <%s>", dependency->file);
}

static hl_status writable_cache(const hl_dependency *dependency, char place[PATH_MAX],
                                hl_error *err)
{
    (void)dependency;
    HL_TRY(hl_cache_open(place, err));
    return access(place, W_OK) == 0 ? HL_OK : hl_fail_errno(err, "%s", place);
}

#define APT(package) "apt-get install " package

const hl_dependency hl_dependencies[] = {
    {"valgrind", "record, races", APT("valgrind"), true, .find = on_path},
    {"recorder", "record", APT("valgrind") ", and build hotloop again", true, shipped,
     "recorder/hotloop-amd64-linux"},
    {"32-bit recorder", "record, of 32-bit programs",
     APT("gcc-multilib") ", and build hotloop again", false, shipped, "recorder/hotloop-x86-linux"},
    {"thread library", "threads", "build hotloop again, on x86-64", false, shipped,
     "interpose/threads.so"},
    {"MPI wrappers", "threads, of MPI programs", APT("libopenmpi-dev") ", and build hotloop again",
     false, shipped, "interpose/threads-mpi.so"},
    {"sync library", "record --sync", APT("valgrind") ", and build hotloop again", false, shipped,
     "interpose/sync.so"},
    {"OpenMP annotations", "races", APT("valgrind") ", and build hotloop again", false, shipped,
     "races/hotloop-openmp.so"},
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
    {"dot", "drawing show --dot", APT("graphviz"), .find = on_path},
    {"sbatch", "sweep --slurm", APT("slurm-client"), .find = on_path},
    {0},
};
