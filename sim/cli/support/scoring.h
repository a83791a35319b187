/* The options by which commands choose what to score. */
#ifndef HL_SIM_CLI_SUPPORT_SCORING_H
#define HL_SIM_CLI_SUPPORT_SCORING_H

#include "sim/cli/support/command.h"
#include "sim/report/detector.h"

#define CLI_SCORING_DEFAULTS ((hl_scoring){.top_k = HL_TOP_PATHS})

// clang-format off
#define CLI_SCORING_OPTIONS(scoring)                                                               \
    {"top-k", "N", "how many paths count as hot; 16 unless given", cli_take_positive,              \
     &(scoring)->top_k, 0},                                                                        \
    {"warmup", "N", "run the first N instructions, but do not score them", cli_take_count,         \
     &(scoring)->warmup, 0},                                                                       \
    {"interval", "N", "also score every N instructions by themselves", cli_take_positive,          \
     &(scoring)->interval, 0},                                                                     \
    {"score-layout", NULL, "also score layout_gain: how well the table would lay the code out",    \
     cli_take_one, &(scoring)->layout, 0}
// clang-format on

#endif
