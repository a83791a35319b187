/* The small parsers. The same text as a module's header, a list of mappings, and a number. */
#include <string.h>

#include "common/text.h"
#include "sim/cli/support/percent.c" // NOLINT(bugprone-suspicious-include)
#include "sim/synth/interface.h"
#include "tests/fuzz/fuzz.h"
#include "traces/interpose/proc.h"

static void read_module(const char *text)
{
    hl_interface module;
    hl_error err;
    if (hl_interface_parse(&module, text, "fuzz", &err) == HL_OK)
        for (size_t i = 0; i < module.parameters.count; i++)
            require(hl_interface_parameter(&module, module.parameters.items[i].name));
    hl_interface_free(&module);
}

static void read_mappings(char *text)
{
    hl_maps maps = {.stream = fmemopen(text, strlen(text), "r")};
    hl_module module;
    for (uint64_t inode; hl_maps_next(&maps, &module, &inode);)
        require(*module.path == '/' && !strchr(module.path, '\n'));
    hl_maps_close(&maps);
}

static void read_number(const char *text)
{
    uint64_t digits, count;
    double share;
    hl_error err;
    bool counts = hl_text_count(text, &count);
    if (hl_text_digits(text, 10, &digits))
        require(digits == strtoull(text, NULL, 10) && counts && count == digits);
    require(cli_take_share(&share, text, &err) != HL_OK || (share >= 0 && share <= 100));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    read_module(text);
    read_mappings(text);
    read_number(text);
    free(text);
    return 0;
}
