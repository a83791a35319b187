/* Options that are percentages. */
#ifndef HL_SIM_CLI_SUPPORT_PERCENT_H
#define HL_SIM_CLI_SUPPORT_PERCENT_H

#include "common/error.h"

/* Takes "5%" or "0.5%" as 5 or 0.5. The % sign is required, since "0.05" could mean either. */
hl_status cli_take_percent(void *double_target, const char *text, hl_error *err);

/* The same, up to 100%. */
hl_status cli_take_share(void *double_target, const char *text, hl_error *err);

#endif
