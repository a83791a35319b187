/*
 * A user's detector that fails and hangs on request, so that tests can stop a sweep at a known
 * place. It refuses `seed` 13 unless the file $MENDED exists. On paths from 0x200000 up, it makes
 * the file $HOLD.reached, and waits for as long as the file $HOLD exists. It detects nothing.
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "models/plugin/model.h"

static bool exists(const char *variable)
{
    const char *path = getenv(variable);
    return path && access(path, F_OK) == 0;
}

static void *create(const struct hotloop_config *config, uint64_t *bits)
{
    *bits = 10 * config->get(config, "entries");
    return config->get(config, "seed") == 13 && !exists("MENDED") ? NULL : malloc(1);
}

static void count(void *detector, const struct hotloop_path *paths, size_t length)
{
    if (!length || paths->key.head < 0x200000 || !exists("HOLD"))
        return;
    char name[4096];
    snprintf(name, sizeof name, "%s.reached", getenv("HOLD"));
    FILE *mark = fopen(name, "we");
    if (mark)
        fclose(mark);
    while (exists("HOLD"))
        usleep(20000);
}

static void copy_out(const void *detector, struct hotloop_entry *entries, size_t room)
{
}

const struct hotloop_model hotloop_model = {
    HOTLOOP_MODEL_VERSION, "faulty", create, count, copy_out, free,
};
