/*
 * Makes a bundle's files from those of sim/hardware/templates.
 *
 * In a template, @NAME@ stands for a field; if that is alone on its line, it is whole lines. The
 * lines between "@if WORD..." and "@end" are kept only if one of the words names the bundle's
 * adapter or bus; these do not nest. "@include NAME" stands for another template.
 */
#ifndef HL_SIM_HARDWARE_TEMPLATE_H
#define HL_SIM_HARDWARE_TEMPLATE_H

#include "sim/hardware/bundle.h"

typedef struct hl_field {
    const char *name;
    void (*write)(const hl_bundle *bundle, FILE *out);
} hl_field;

/* Of the files for tools, and of those for people. Each list ends with a zeroed field. */
extern const hl_field hl_source_fields[], hl_datasheet_fields[];

/* Adds the file `name`, from the template whose name is its last part and ".in". */
hl_status hl_template_add(hl_bundle *bundle, const char *name, hl_error *err);

#endif
