/* Makes the command line the top layer of a study. */
#include "sim/cli/support/study.h"

#include <stdlib.h>
#include <string.h>

#include "common/ini.h"

/* Not 0, so that --skip 0 can undo a study file's. */
static const uint64_t not_given = UINT64_MAX;

cli_study cli_study_blank(void)
{
    cli_study chosen = {0};
    for (const hl_setup_option *option = hl_setup_options; option->name; option++)
        hl_setup_set(&chosen.setup, option, not_given);
    return chosen;
}

bool cli_study_is_blank(const cli_study *chosen)
{
    for (const hl_setup_option *option = hl_setup_options; option->name; option++)
        if (hl_setup_get(&chosen->setup, option) != not_given)
            return false;
    const cli_config *config = &chosen->config;
    return !chosen->file && !chosen->engines && !chosen->axes.count && !chosen->models.count &&
           !config->preset && !config->files.count && !config->assignments.count &&
           !chosen->setup.start_at && !chosen->setup.stop_at && !chosen->process;
}

static hl_status add_axis(hl_study *study, const char *text, hl_error *err)
{
    const char *values = strchr(text, '=');
    if (!values || strchr(values + 1, '='))
        return hl_misuse(err, "--vary takes one key=values, not '%.100s'", text);
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)(values - text), text);
    return hl_study_vary(study, &study->overrides, hl_ini_unquote(name), values + 1, "", err);
}

static hl_status override_grid(hl_study *study, const cli_study *chosen, hl_error *err)
{
    hl_layer *top = &study->overrides;
    top->preset = chosen->config.preset;
    for (size_t i = 0; i < chosen->config.files.count; i++)
        if (!hl_array_push(&top->configs, chosen->config.files.items[i]))
            return hl_fail_memory(err);
    for (size_t i = 0; i < chosen->config.assignments.count; i++)
        HL_TRY(hl_layer_assign(top, chosen->config.assignments.items[i], err));
    for (size_t i = 0; i < chosen->axes.count; i++)
        HL_TRY(add_axis(study, chosen->axes.items[i], err));
    if (chosen->engines)
        HL_TRY(hl_study_vary(study, top, "engine", chosen->engines, "", err));
    for (size_t i = 0; i < chosen->models.count; i++)
        HL_TRY(hl_study_add_model(study, top, chosen->models.items[i], "", err));
    return HL_OK;
}

hl_status cli_study_resolve(hl_study *study, const cli_study *chosen, const char *const *traces,
                            hl_error *err)
{
    *study = (hl_study){.setup = HL_SETUP_DEFAULTS};
    if (chosen->file)
        HL_TRY(hl_study_load(study, chosen->file, err));
    if (*traces)
        study->traces.count = 0;
    for (; *traces; traces++)
        if (!hl_array_push(&study->traces, *traces))
            return hl_fail_memory(err);
    if (!study->traces.count)
        return hl_misuse(err, "name some traces, here or in a study file");
    for (const hl_setup_option *option = hl_setup_options; option->name; option++)
        if (hl_setup_get(&chosen->setup, option) != not_given)
            hl_setup_set(&study->setup, option, hl_setup_get(&chosen->setup, option));
    if (chosen->setup.start_at)
        study->setup.start_at = chosen->setup.start_at;
    if (chosen->setup.stop_at)
        study->setup.stop_at = chosen->setup.stop_at;
    HL_TRY(hl_setup_check(&study->setup, err));
    return override_grid(study, chosen, err);
}

void cli_study_free(cli_study *chosen)
{
    free(chosen->axes.items);
    free(chosen->models.items);
    free(chosen->config.files.items);
    free(chosen->config.assignments.items);
}
