/* The small parsers: a module's header, a list of mappings, numbers, and what tools print. */
#include <string.h>

#include "common/text.h"
#include "sim/cli/support/percent.c" // NOLINT(bugprone-suspicious-include)
#include "sim/hardware/module_header.h"
#include "sim/study/slurm.c" // NOLINT(bugprone-suspicious-include)
#include "tests/fuzz/fuzz.h"
#include "traces/interpose/proc.h"
#include "traces/symbols/disassembly.h"

static void read_module(const char *text)
{
    hl_module_header module;
    hl_error err;
    if (hl_module_header_parse(&module, text, "fuzz", &err) == HL_OK)
        for (size_t i = 0; i < module.parameters.count; i++)
            require(hl_module_header_parameter(&module, module.parameters.items[i].name));
    hl_module_header_free(&module);
}

static void read_mappings(char *text)
{
    hl_maps_reader maps = {.stream = fmemopen(text, strlen(text), "r")};
    hl_module module;
    for (uint64_t inode; hl_maps_next(&maps, &module, &inode);)
        require(*module.path == '/' && !strchr(module.path, '\n'));
    hl_maps_close(&maps);
}

static void read_number(const char *text)
{
    uint64_t digits, count, time;
    double share;
    hl_error err;
    bool counts = hl_text_count(text, &count);
    if (hl_text_digits(text, 10, &digits))
        require(digits == strtoull(text, NULL, 10) && counts && count == digits);
    if (hl_text_nanoseconds(text, &time) && strspn(text, "0123456789") == strlen(text))
        require(counts && (time + 500000000) / 1000000000 == count);
    require(cli_take_share(&share, text, &err) != HL_OK || (share >= 0 && share <= 100));
}

static void read_slurm_answer(const char *text)
{
    int64_t limit = 1000;
    apply_limit(&limit, text, "MaxArraySize");
    require(limit <= 1000);

    char *lines = strdup(text);
    uint64_t id;
    require(!find_job_id(&id, lines) || strpbrk(text, "123456789"));
    free(lines);

    hl_error err = {0};
    lines = strdup(text);
    append_tool_output(&err, lines);
    require(!strchr(err.message, '\n'));
    free(lines);
}

static void read_disassembly(char *text)
{
    hl_instructions instructions = {0};
    FILE *output = fmemopen(text, strlen(text), "r");
    require(hl_instructions_read(&instructions, output));
    for (size_t i = 0; i < instructions.count; i++)
        require(!strpbrk(instructions.items[i].text, "\t\n"));
    hl_instructions_free(&instructions);
    fclose(output);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    read_module(text);
    read_mappings(text);
    read_number(text);
    read_disassembly(text);
    read_slurm_answer(text);
    free(text);
    return 0;
}
