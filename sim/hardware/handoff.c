/* Gathers the files, tries them with the tools that are there, and writes the datasheet last. */
#include "sim/hardware/handoff.h"

#include <string.h>

#include "common/locate.h"
#include "models/config/file.h"
#include "sim/hardware/handoff_template.h"
#include "sim/hardware/synth.h"

/* Each is made from the template that has its file name. */
static const char *const from_templates[] = {
    "README.md",     "LICENSE",         "Makefile",   "files.f",    "hl_top.core",
    "rtl/hl_top.sv", "tb/hl_top_tb.sv", "hl_top.sdc", "hl_top.xdc",
};

/* Copied as they are, from below rtl/. */
static const char *const software[] = {
    "driver/hl_block.c",      "driver/hl_block.h", "driver/hl_block_regs.h",
    "driver/hl_block_walk.c", "linux/hl_uio.c",    "linux/hotloop.dtsi",
};

static hl_status write_config(const void *config, FILE *out, hl_error *err)
{
    (void)err;
    hl_config_write(config, out);
    return HL_OK;
}

static hl_status add_software(hl_folder *files, hl_error *err)
{
    for (size_t i = 0; i < HL_LENGTH(software); i++) {
        char shipped[64], path[PATH_MAX];
        snprintf(shipped, sizeof shipped, "rtl/%s", software[i]);
        HL_TRY(hl_locate_resource(shipped, path, err));
        HL_TRY(hl_folder_read(files, software[i], path, err));
    }
    return HL_OK;
}

static hl_status gather(hl_handoff *handoff, hl_error *err)
{
    hl_folder *files = &handoff->files;
    const hl_vectors *vectors = handoff->vectors;
    HL_TRY(hl_synthesis_prepare(files, handoff->block, handoff->flow.part, err));
    for (size_t i = 0; i < HL_LENGTH(from_templates); i++)
        HL_TRY(hl_template_add(handoff, from_templates[i], err));
    HL_TRY(add_software(files, err));
    HL_TRY(hl_folder_compose(files, "config.ini", write_config, &handoff->block->config, err));
    HL_TRY(hl_folder_compose(files, "tb/vectors.txt", hl_vectors_write_stimulus, vectors, err));
    return hl_folder_compose(files, "tb/expected.txt", hl_vectors_write_table, vectors, err);
}

static hl_status check_test_tools(hl_error *err)
{
    HL_TRY(hl_locate_tool("verilator", "verilator", NULL, err));
    HL_TRY(hl_locate_tool("make", "make", NULL, err));
    return hl_locate_tool("g++", "g++", NULL, err);
}

static void warn(const hl_handoff *handoff, const char *what, const hl_error *why)
{
    hl_error message = *why;
    hl_error_prefix(&message, "%s", what);
    handoff->warn(message.message);
}

/* Runs the handoff's own Makefile on a copy, as its user will. */
static hl_status test(hl_handoff *handoff, hl_error *err)
{
    static const char *const argv[] = {"env", "MAKEFLAGS=", "make", NULL};
    hl_error missing;
    if (check_test_tools(&missing) != HL_OK) {
        warn(handoff, "the testbench was not run", &missing);
        handoff->untested = missing;
        return HL_OK;
    }
    if (handoff->flow.progress)
        handoff->flow.progress("running the testbench");
    hl_workdir workdir = {.stop = handoff->flow.stop};
    hl_status status = hl_workdir_open(&workdir, &handoff->files, err);
    if (status == HL_OK)
        status = hl_workdir_run(&workdir, argv, "make.log", err);
    hl_workdir_close(&workdir);
    return status == HL_OK ? hl_tool_version(&handoff->verilator, "verilator", err) : status;
}

static hl_status keep_reports(hl_handoff *handoff, hl_error *err)
{
    const hl_folder *made = &handoff->synthesis.files;
    const hl_routing *median = handoff->synthesis.median;
    HL_TRY(hl_folder_add(&handoff->files, "reports/cells.json", hl_folder_text(made, "cells.json"),
                         err));
    if (!median)
        return HL_OK;
    char log[32];
    snprintf(log, sizeof log, "seed%u.log", median->seed);
    return hl_folder_add(&handoff->files, "reports/nextpnr.log", hl_folder_text(made, log), err);
}

static hl_status synthesise(hl_handoff *handoff, hl_error *err)
{
    hl_flow_request flow = handoff->flow;
    hl_error cause = {0};
    if (hl_locate_tool("yosys", "yosys", NULL, &cause) != HL_OK) {
        warn(handoff, "the datasheet has no figures", &cause);
        handoff->unsynthesised = cause;
        return HL_OK;
    }
    if (hl_synthesis_check_tools(&flow, &cause) != HL_OK) {
        warn(handoff, "the datasheet has no Fmax", &cause);
        handoff->unrouted = cause;
        flow.routes = false;
    }
    hl_synthesis *result = &handoff->synthesis;
    hl_status status = hl_synthesis_run(result, handoff->block, &flow, &cause);
    if (result->too_big) {
        bool counted = *result->yosys.text;
        warn(handoff, counted ? "the datasheet has no Fmax" : "the datasheet has no figures",
             &cause);
        *(counted ? &handoff->unrouted : &handoff->unsynthesised) = cause;
        return counted ? keep_reports(handoff, err) : HL_OK;
    }
    *err = cause;
    return status == HL_OK ? keep_reports(handoff, err) : status;
}

hl_status hl_handoff_make(hl_handoff *handoff, bool tests, bool synthesises, hl_error *err)
{
    static const hl_error unasked = {"not asked for"};
    if (!handoff->flow.routes)
        handoff->unrouted = handoff->flow.part->device ? unasked : (hl_error){"only for iCE40"};
    if (!tests)
        handoff->untested = unasked;
    if (!synthesises)
        handoff->unsynthesised = unasked;
    HL_TRY(gather(handoff, err));
    if (tests)
        HL_TRY(test(handoff, err));
    if (synthesises)
        HL_TRY(synthesise(handoff, err));
    return hl_template_add(handoff, "datasheet.md", err);
}

void hl_handoff_free(hl_handoff *handoff)
{
    hl_folder_free(&handoff->files);
    hl_synthesis_free(&handoff->synthesis);
}
