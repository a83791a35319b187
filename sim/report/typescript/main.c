/*
 * Prints a TypeScript type for each table of fields in the library. The viewer's page imports
 * them from "hotloop/results", so its compiler notices when a key changes.
 */
#include <stdio.h>
#include <string.h>

#include "sim/report/fields.h"

/* The linker marks both ends of the section that HL_FIELDS fills. */
extern const hl_fields *const first_table[] __asm__("__start_hl_tables");
extern const hl_fields *const end_of_tables[] __asm__("__stop_hl_tables");

static void print_choices(const char *choices)
{
    putchar('"');
    for (const char *comma; (comma = strstr(choices, ", ")); choices = comma + strlen(", "))
        printf("%.*s\" | \"", (int)(comma - choices), choices);
    printf("%s\"", choices);
}

static void print_member(const hl_field *field)
{
    printf("  \"%s\"%s: ", field->key, field->presence == HL_OR_ABSENT ? "?" : "");
    if (field->choices)
        print_choices(field->choices);
    else if (field->fields)
        printf("%s%s", field->fields->name, field->list ? "[]" : "");
    else
        fputs(field->typescript               ? field->typescript
              : field->type == HL_FIELD_FLAG  ? "boolean"
              : field->type >= HL_FIELD_COUNT ? "number"
                                              : "string",
              stdout);
    puts(field->nullable || field->presence == HL_OR_NULL ? " | null;" : ";");
}

/* Where the table has a line for one of the group's keys, that line replaces the group's. */
static void print_group(const hl_field *group, const hl_fields *table)
{
    char replaced[HL_LONGEST_LAYOUT] = "";
    for (const hl_field *field = table->items; field->key; field++)
        if (field->type != HL_FIELD_GROUP && hl_fields_find(group->fields, field->key))
            snprintf(strchr(replaced, '\0'), sizeof replaced - strlen(replaced), "%s\"%s\"",
                     *replaced ? " | " : "", field->key);
    bool partial = group->presence != HL_ALWAYS;
    fputs(partial ? "Partial<" : "", stdout);
    if (*replaced)
        printf("Omit<%s, %s>", group->fields->name, replaced);
    else
        fputs(group->fields->name, stdout);
    fputs(partial ? "> & " : " & ", stdout);
}

/* A type alias, since TypeScript would silently merge two interfaces of one name. */
static void print_type(const hl_fields *fields)
{
    printf("\nexport type %s = ", fields->name);
    for (const hl_field *field = fields->items; field->key; field++)
        if (field->type == HL_FIELD_GROUP && field->presence != HL_NOT_IN_JSON)
            print_group(field, fields);
    puts("{");
    for (const hl_field *field = fields->items; field->key; field++)
        if (field->type != HL_FIELD_GROUP && field->presence != HL_NOT_IN_JSON)
            print_member(field);
    puts("};");
}

int main(void)
{
    puts("// Generated from the tables of fields; see sim/report/fields.h.");
    for (const hl_fields *const *table = first_table; table != end_of_tables; table++) {
        hl_columns columns;
        hl_fields_columns(&columns, *table, HL_IN_CSV, 0, NULL); /* aborts on a misspelt key */
        hl_fields_columns(&columns, *table, HL_ON_SCREEN, 0, NULL);
        if ((*table)->name)
            print_type(*table);
    }
    return fclose(stdout) != 0;
}
