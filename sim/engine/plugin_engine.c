/* Makes an engine of a user's shared object. */
#include "sim/engine/plugin_engine.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "models/config/keys.h"
#include "models/plugin/plugin.h"

typedef struct loaded {
    hl_engine engine; /* first, so that its address is the whole's */
    void *library;
    const struct hotloop_model *model;
    char hash[17];
} loaded;

static hl_status create(void **out, const hl_engine *engine, const hl_config *configs, size_t count,
                        hl_notify *notify, hl_error *err)
{
    (void)notify;
    hl_plugin *plugin;
    hl_status status =
        hl_plugin_create(&plugin, ((const loaded *)engine)->model, configs, count, err);
    *out = plugin;
    return status;
}

static hl_status add(void *plugin, const hl_batch *batch, hl_error *err)
{
    return hl_plugin_add(plugin, batch, err);
}

static hl_status read_table(void *plugin, size_t which, hl_detection *detection, hl_error *err)
{
    return hl_plugin_read(plugin, which, detection, err);
}

static void release(void *plugin)
{
    hl_plugin_free(plugin);
}

static hl_status hash_file(loaded *user, const char *path, hl_error *err)
{
    FILE *stream = fopen(path, "re");
    if (!stream)
        return hl_fail_errno(err, "cannot be opened");
    char block[4096];
    uint64_t hash = 0;
    for (size_t size = sizeof block; size == sizeof block; hash = XXH64(block, size, hash))
        size = fread(block, 1, sizeof block, stream);
    hl_status status = ferror(stream) ? hl_fail_errno(err, "cannot be read") : HL_OK;
    fclose(stream);
    snprintf(user->hash, sizeof user->hash, "%016" PRIx64, hash);
    return status;
}

static hl_status check_model(const struct hotloop_model *model, hl_error *err)
{
    if (!model)
        return hl_fail(err, "defines no hotloop_model; see <hotloop/model.h>");
    if (model->version != HOTLOOP_MODEL_VERSION)
        return hl_fail(err, "is written for version %u of <hotloop/model.h>; this hotloop has %d",
                       model->version, HOTLOOP_MODEL_VERSION);
    if (!model->create || !model->count || !model->read || !model->destroy)
        return hl_fail(err, "its hotloop_model lacks one of create, count, read and destroy");
    const char *name = model->name ? model->name : "";
    if (!*name || name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-_")])
        return hl_fail(err, "its name must be of lower-case letters, digits, '-' and '_'");
    for (const hl_engine *const *engine = hl_engines; *engine; engine++)
        if (strcmp(name, (*engine)->name) == 0)
            return hl_fail(err, "its name, '%s', is that of a built-in engine", name);
    return HL_OK;
}

/* dlopen would look for a bare name among the system's libraries. */
static hl_status load(loaded *user, const char *path, hl_error *err)
{
    HL_TRY(hash_file(user, path, err));
    char *whole = realpath(path, NULL);
    if (!whole)
        return hl_fail_errno(err, "cannot be opened");
    user->library = dlopen(whole, RTLD_NOW | RTLD_LOCAL);
    free(whole);
    if (!user->library)
        return hl_fail(err, "not a shared object that can be loaded (%s)", dlerror());
    user->model = dlsym(user->library, "hotloop_model");
    HL_TRY(check_model(user->model, err));
    user->engine = (hl_engine){
        .name = user->model->name,
        .file_hash = user->hash,
        .shares = hl_config_same_front_end,
        .create = create,
        .add = add,
        .read = read_table,
        .free = release,
    };
    return HL_OK;
}

hl_status hl_engine_load(hl_engine **out, const char *path, hl_error *err)
{
    *out = NULL;
    loaded *user = calloc(1, sizeof *user);
    if (!user)
        return hl_fail_memory(err);
    hl_status status = load(user, path, err);
    if (status == HL_OK) {
        *out = &user->engine;
    } else {
        hl_error_prefix(err, "%s", path);
        hl_engine_unload(&user->engine);
    }
    return status;
}

void hl_engine_unload(hl_engine *engine)
{
    loaded *user = (loaded *)engine;
    if (user && user->library)
        dlclose(user->library);
    free(user);
}
