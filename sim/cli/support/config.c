/* Layers a preset, files and assignments into one configuration. */
#include "sim/cli/support/config.h"

#include <stdlib.h>

#include "models/config/check.h"
#include "models/config/file.h"
#include "models/config/keys.h"
#include "models/config/line.h"
#include "models/config/preset.h"

hl_status cli_config_resolve(const cli_config *chosen, hl_config *config, hl_error *err)
{
    HL_TRY(hl_config_preset(config, chosen->preset ? chosen->preset : "default", err));
    if (chosen->changes)
        HL_TRY(hl_config_assign(config, chosen->changes, err));
    for (size_t i = 0; i < chosen->files.count; i++)
        HL_TRY(hl_config_load(config, chosen->files.items[i], err));
    for (size_t i = 0; i < chosen->assignments.count; i++)
        HL_TRY(hl_config_assign(config, chosen->assignments.items[i], err));
    return hl_config_check(config, err);
}

hl_status cli_parse_with_config(cli_call *call, const cli_option *options, cli_config *chosen,
                                hl_config *config, hl_error *err)
{
    hl_status status = cli_parse(call, options, err);
    if (status == HL_OK)
        status = cli_config_resolve(chosen, config, err);
    free(chosen->files.items);
    free(chosen->assignments.items);
    *chosen = (cli_config){0};
    return status;
}
