/* hotloop config: prints a detector's configuration with every key spelt out. */
#include "sim/cli/support/config.h"
#include "common/output.h"
#include "models/config/file.h"
#include "models/config/storage.h"
#include "sim/cli/commands.h"
#include "sim/cli/support/table.h"
#include "sim/cli/support/terminal.h"

static void print_storage(const hl_config *config)
{
    hl_storage bits = hl_config_storage(config);
    printf("\nStorage: %s bits (table %s, stack %s, queue %s, filter %s",
           hl_grouped(bits.total).text, hl_grouped(bits.table).text, hl_grouped(bits.stack).text,
           hl_grouped(bits.queue).text, hl_grouped(bits.filter).text);
    if (bits.buffer)
        printf(", buffer %s", hl_grouped(bits.buffer).text);
    if (bits.fifo)
        printf(", FIFO %s", hl_grouped(bits.fifo).text);
    if (bits.lbr)
        printf(", branch record %s", hl_grouped(bits.lbr).text);
    puts(").");
}

static void print_keys(const hl_config *config, cli_format format)
{
    json_t *document = hl_json_config_keys(config), *rows = json_object_get(document, "keys");
    if (format != CLI_TEXT) {
        cli_print_result(format, document, rows, &hl_config_key_fields);
    } else {
        cli_print_rows(rows, &hl_config_key_fields, 0);
        print_storage(config);
    }
    json_decref(document);
}

static hl_status save(const hl_config *config, const char *path, hl_error *err)
{
    hl_output output;
    HL_TRY(hl_output_open(&output, path, err));
    hl_config_write(config, output.stream);
    return hl_output_commit(&output, err);
}

static hl_status run(cli_call *call, hl_error *err)
{
    cli_config chosen = {0};
    const char *path = NULL;
    bool keys = false;
    cli_format format = CLI_TEXT;
    const cli_option options[] = {
        CLI_CONFIG_OPTIONS(&chosen),
        {"output", "FILE", "write the INI file there", cli_take_text, &path, 'o'},
        {"keys", NULL, "list the keys with their ranges and meanings", cli_take_flag, &keys, 0},
        CLI_FORMAT_OPTIONS(&format),
        {0},
    };
    hl_config config;
    HL_TRY(cli_parse_with_config(call, options, &chosen, &config, err));
    bool lists = keys || format != CLI_TEXT;
    if (path && lists)
        return hl_misuse(err,
                         "-o writes an INI file, so it cannot go with --keys, --json or --csv");
    if (path)
        return save(&config, path, err);
    if (lists)
        print_keys(&config, format);
    else
        hl_config_write(&config, stdout);
    return HL_OK;
}

const cli_command cli_config_command = {
    .name = "config",
    .summary = "print or save a detector's configuration",
    .operands = "",
    .about = "Prints an INI file that spells out every key, and so keeps its meaning when the\n"
             "presets change. 'hotloop detect --config FILE' reads it.",
    .example = "hotloop config --preset tiny --set ways=4 -o mine.ini",
    .operand_count = 0,
    .run = run,
};
