/* Each option comes as "key=value". */
#include "traces/recorder/qemu/settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "traces/recorder/qemu/sender.h"

static int qemu_argc;
static char **qemu_argv;

/* The C library gives constructors the arguments of main, also in a library that is loaded late. */
__attribute__((constructor)) static void note_command(int argc, char **argv)
{
    qemu_argc = argc;
    qemu_argv = argv;
}

static bool take(const char *option, const char *key, const char **value)
{
    size_t length = strlen(key);
    bool matches = strncmp(option, key, length) == 0 && option[length] == '=';
    if (matches)
        *value = option + length + 1;
    return matches;
}

static bool take_option(hl_plugin_settings *settings, const char *option)
{
    const char *word;
    if (take(option, "follow", &word))
        return hl_array_push(&settings->follow, word);
    if (take(option, "module", &word))
        return hl_array_push(&settings->modules, word);
    return take(option, "collector", &settings->collector) ||
           take(option, "machine", &settings->machine) || take(option, "name", &settings->name) ||
           take(option, "arguments", &settings->arguments) ||
           take(option, "program", &settings->program) || take(option, "log", &settings->log);
}

bool hl_plugin_settings_read(hl_plugin_settings *settings, int count, char **options)
{
    for (int i = 0; i < count; i++)
        if (!take_option(settings, options[i]))
            return false;
    return settings->collector && settings->machine && settings->name && settings->arguments &&
           strtoul(settings->arguments, NULL, 10) < (unsigned long)qemu_argc &&
           (settings->log || (settings->program && settings->follow.count));
}

static void send_word(const char *word)
{
    hl_sender_send(HL_MSG_ARGUMENT, word, strnlen(word, HL_MAX_TEXT), NULL, 0);
}

void hl_plugin_describe_process(const hl_plugin_settings *settings)
{
    send_word(settings->name);
    for (long i = qemu_argc - strtol(settings->arguments, NULL, 10); i < qemu_argc; i++)
        send_word(qemu_argv[i]);
    hl_begin_message begin = {.process = (uint64_t)getpid(),
                              .recorder = settings->log ? HL_BY_QEMU_SYSTEM : HL_BY_QEMU_USER};
    snprintf(begin.architecture, sizeof begin.architecture, "%s", settings->machine);
    hl_sender_send(HL_MSG_BEGIN, &begin, sizeof begin, NULL, 0);
}
