/* One table of options drives both the parsing and --help. Abbreviations are refused, so that a new
 * option can never change the meaning of an old script. */
#include "sim/cli/support/command.h"

#include <assert.h>
#include <getopt.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "common/text.h"

enum {
    MAX_OPTIONS = 32,
    FIRST_LONG = 256,
    HELP_COLUMN = 28
};

static void print_option(const cli_option *option)
{
    int width = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
    width += printf("--%s %s", option->name, option->value ? option->value : "");
    printf("%*s%s\n", width < HELP_COLUMN ? HELP_COLUMN - width : 1, "", option->help);
}

static void print_help(const cli_command *command, const cli_option *options)
{
    printf("Usage: hotloop %s [OPTIONS]%s%s\n\n%s\n\nOptions:\n", command->name,
           *command->operands ? " " : "", command->operands, command->about);
    for (; options->name; options++)
        if (options->help)
            print_option(options);
    print_option(&(cli_option){"help", NULL, "print this and exit", .letter = 'h'});
    printf("\nExample:\n  %s\n", command->example);
}

typedef struct getopt_tables {
    char letters[2 * MAX_OPTIONS + 4];
    struct option names[MAX_OPTIONS + 2];
} getopt_tables;

static void build_tables(getopt_tables *tables, const cli_call *call, const cli_option *options)
{
    bool stops = call->command->operand_count == CLI_COMMAND_LINE;
    char *letter = stpcpy(tables->letters, stops ? "+:h" : ":h");
    int i = 0;
    for (; options[i].name; i++) {
        assert(i < MAX_OPTIONS);
        tables->names[i] =
            (struct option){options[i].name, options[i].value != NULL, NULL, FIRST_LONG + i};
        if (options[i].letter)
            *letter++ = options[i].letter;
        if (options[i].letter && options[i].value)
            *letter++ = ':';
    }
    tables->names[i] = (struct option){"help", no_argument, NULL, 'h'};
}

static bool spells(const char *word, const char *name)
{
    return strcspn(word + 2, "=") == strlen(name) && strncmp(word + 2, name, strlen(name)) == 0;
}

static hl_status refuse_option(const char *word, const cli_option *options, hl_error *err)
{
    if (optopt && optopt < FIRST_LONG && optopt != 'h')
        return hl_misuse(err, "unknown option '-%c'", optopt);
    char typed[64];
    char spelt[MAX_OPTIONS][64];
    snprintf(typed, sizeof typed, "%.*s", (int)strcspn(word, "="), word);
    hl_suggestion suggestion = {.word = typed};
    for (int i = 0; options[i].name; i++) {
        if (spells(word, options[i].name))
            return hl_misuse(err, "%s takes no value", typed);
        snprintf(spelt[i], sizeof spelt[i], "--%s", options[i].name);
        hl_suggestion_offer(&suggestion, spelt[i]);
    }
    return hl_suggestion_refuse(&suggestion, "option", err);
}

static hl_status take_option(cli_call *call, const cli_option *options, int code, hl_error *err)
{
    const char *word = call->argv[optind - 1 - (optarg == call->argv[optind - 1])];
    if (code == ':')
        return hl_misuse(err, "%s needs a value", word);
    const cli_option *option = options;
    while (option->name && option->letter != code && FIRST_LONG + (option - options) != code)
        option++;
    if (!option->name || (code >= FIRST_LONG && !spells(word, option->name)))
        return refuse_option(word, options, err);
    if (option->take == cli_take_binary)
        *(hl_binaries **)option->target = &call->binaries;
    hl_status status = option->take(option->target, optarg, err);
    if (status != HL_OK)
        hl_error_prefix(err, "--%s", option->name);
    return status;
}

static hl_status take_operands(cli_call *call, hl_error *err)
{
    const cli_command *command = call->command;
    int count = call->argc - optind;
    call->operands = (const char *const *)call->argv + optind;
    if (command->operand_count == CLI_COMMAND_LINE ? count == 0 : count < command->operand_count)
        return hl_misuse(err, "usage: hotloop %s [OPTIONS] %s", command->name, command->operands);
    if (command->operand_count >= 0 && count > command->operand_count)
        return hl_misuse(err, "unexpected '%s'; see 'hotloop %s --help'",
                         call->operands[command->operand_count], command->name);
    return HL_OK;
}

hl_status cli_check_distinct(const char *output, const char *input, hl_error *err)
{
    struct stat a, b;
    if (stat(output, &a) == 0 && stat(input, &b) == 0 && S_ISREG(a.st_mode) &&
        a.st_dev == b.st_dev && a.st_ino == b.st_ino)
        return hl_misuse(err, "writing %s would destroy %s", output, input);
    return HL_OK;
}

static hl_status check_output(const cli_call *call, const cli_option *options, hl_error *err)
{
    while (options->name && !(options->letter == 'o' && options->take == cli_take_text))
        options++;
    const char *output = options->name ? *(const char **)options->target : NULL;
    for (const char *const *operand = call->operands; output && *operand; operand++)
        HL_TRY(cli_check_distinct(output, *operand, err));
    for (size_t i = 0; output && i < call->binaries.count; i++)
        HL_TRY(cli_check_distinct(output, call->binaries.items[i].path, err));
    return HL_OK;
}

hl_status cli_parse(cli_call *call, const cli_option *options, hl_error *err)
{
    getopt_tables tables = {0};
    build_tables(&tables, call, options);
    for (;;) {
        optopt = 0;
        int code = getopt_long(call->argc, call->argv, tables.letters, tables.names, NULL);
        if (code == -1) {
            HL_TRY(take_operands(call, err));
            return check_output(call, options, err);
        }
        if (code == 'h') {
            print_help(call->command, options);
            return HL_END;
        }
        HL_TRY(take_option(call, options, code, err));
    }
}

hl_status cli_take_flag(void *bool_target, const char *text, hl_error *err)
{
    (void)text, (void)err;
    *(bool *)bool_target = true;
    return HL_OK;
}

hl_status cli_take_one(void *uint64_target, const char *text, hl_error *err)
{
    (void)text, (void)err;
    *(uint64_t *)uint64_target = 1;
    return HL_OK;
}

hl_status cli_take_text(void *string_target, const char *text, hl_error *err)
{
    *(const char **)string_target = text;
    return *text ? HL_OK : hl_misuse(err, "cannot be empty");
}

hl_status cli_take_count(void *uint64_target, const char *text, hl_error *err)
{
    if (!hl_text_count(text, uint64_target))
        return hl_misuse(err, "'%s' is not a whole number such as 1500 or 200M", text);
    return HL_OK;
}

hl_status cli_take_positive(void *uint64_target, const char *text, hl_error *err)
{
    HL_TRY(cli_take_count(uint64_target, text, err));
    return *(uint64_t *)uint64_target ? HL_OK : hl_misuse(err, "must be at least 1");
}

hl_status cli_take_list(void *list_target, const char *text, hl_error *err)
{
    cli_list *list = list_target;
    if (!hl_array_reserve(list, 2))
        return hl_fail_memory(err);
    list->items[list->count++] = text;
    list->items[list->count] = NULL;
    return HL_OK;
}

hl_status cli_take_binary(void *pointer_target, const char *text, hl_error *err)
{
    return hl_binaries_add(*(hl_binaries **)pointer_target, text, err);
}

hl_status cli_take_choice(void *choice_target, const char *text, hl_error *err)
{
    cli_choice *choice = choice_target;
    char names[256] = "";
    for (choice->chosen = 0; choice->names[choice->chosen]; choice->chosen++) {
        const char *const *name = &choice->names[choice->chosen];
        if (strcasecmp(text, *name) == 0)
            return HL_OK;
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s",
                 !used     ? ""
                 : name[1] ? ", "
                           : " or ",
                 *name);
    }
    return hl_misuse(err, "'%s' is not %s", text, names);
}
