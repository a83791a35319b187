/*
 * Makes a handoff's files from the templates in sim/hardware/templates, which may hold:
 *
 *     @NAME@          a placeholder's text; whole lines, if it stands alone on its line
 *     @if WORD...     the lines up to "@end" are kept only if one of the words names the block's
 *                     adapter or bus; these do not nest
 *     @include NAME   another template
 */
#ifndef HL_SIM_HARDWARE_HANDOFF_TEMPLATE_H
#define HL_SIM_HARDWARE_HANDOFF_TEMPLATE_H

#include "sim/hardware/handoff_state.h"

/* Adds a file to handoff->files. The template for "tb/hl_top_tb.sv" is hl_top_tb.sv.in. */
hl_status hl_template_add(hl_handoff *handoff, const char *name, hl_error *err);

#endif
