/* The options by which sweep is told its study. They override the study file's. */
#ifndef HL_SIM_CLI_SUPPORT_STUDY_H
#define HL_SIM_CLI_SUPPORT_STUDY_H

#include "sim/cli/support/config.h"
#include "sim/cli/support/scoring.h"
#include "sim/cli/support/trace.h"
#include "sim/study/study.h"

typedef struct cli_study {
    const char *file, *engines, *process;
    cli_list axes, models;
    cli_config config;
    hl_setup setup;
} cli_study;

// clang-format off
#define CLI_STUDY_OPTIONS(study)                                                                   \
    {"study", "FILE", "take traces, keys and variants from this INI file", cli_take_text,          \
     &(study)->file, 0},                                                                           \
    {"vary", "KEY=VALUES", "try each of 1,2,4 or 1..8 or 8..32:4 or 32..1024:x2", cli_take_list,   \
     &(study)->axes, 0},                                                                           \
    {"engine", "NAMES", "short for --vary engine=NAMES; model unless given", cli_take_text,        \
     &(study)->engines, 0},                                                                        \
    {"model", "FILE", "run your own detector, from a shared object", cli_take_list,                \
     &(study)->models, 0},                                                                         \
    CLI_CONFIG_OPTIONS(&(study)->config),                                                          \
    CLI_PROCESS_OPTION(&(study)->process),                                                         \
    CLI_WINDOW_BOUNDS(&(study)->setup),                                                            \
    CLI_SCORING_OPTIONS(&(study)->setup.scoring)
// clang-format on

/* The choices before any option is given. */
cli_study cli_study_blank(void);

/* Whether still no option has been given. */
bool cli_study_is_blank(const cli_study *chosen);

/*
 * Loads the study file, if any, and lays the options and `traces`, which ends in NULL, over it. The
 * caller frees the study, even if this fails.
 */
hl_status cli_study_resolve(hl_study *study, const cli_study *chosen, const char *const *traces,
                            hl_error *err);

/* Frees the lists that parsing made. */
void cli_study_free(cli_study *chosen);

#endif
