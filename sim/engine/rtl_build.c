/*
 * Builds a shared object or a program from the RTL, so that hotloop itself needs neither
 * Verilator nor C++.
 *
 * The compiler is called directly, since Verilator's makefiles refuse a folder with a space in its
 * name. Verilator's own library takes longer to compile than the detector, and is cached apart.
 */
#include "sim/engine/rtl_build.h"

#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>
#include <xxhash.h>

#include "common/locate.h"
#include "common/tool.h"
#include "sim/engine/rtl_cache.h"
#include "sim/engine/rtl_sources.h"

#define VERILATE                                                                                   \
    "verilator", "--Mdir", ".", "-f", "sources.f", "-f", "parameters.f", "-O3", "--x-assign",      \
        "unique", "--x-initial", "unique", "--unroll-count", "128", "-Wno-fatal"

/* Hidden symbols keep two configurations in one process from sharing anything. */
#define COMPILE                                                                                    \
    "c++", "-std=gnu++17", "-fPIC", "-fvisibility=hidden", "-pthread", "-w", "-I.", "-Iinclude",   \
        "-Iinclude/vltstd"

#define COMPILE_LIBRARY                                                                            \
    COMPILE, "-O1", "-include", "verilated.cpp", "-include", "verilated_save.cpp", "-c",           \
        "include/verilated_threads.cpp", "-o", "library.o"

typedef struct command {
    const char *words[48];
} command;

/* A part of Verilator's library, which does not depend on the design. */
typedef struct library {
    const char *name;
    command compile;
    char path[PATH_MAX]; /* in the cache */
} library;

typedef struct build {
    const hl_rtl_recipe *recipe;
    hl_rtl_sources sources;
    command verilate, compile;
    library libraries[2];
    size_t library_count;
    char cache[PATH_MAX];
    char object[PATH_MAX], failure_log[PATH_MAX]; /* in the cache */
    char scratch[PATH_MAX];
    int log;
} build;

static void append(command *to, const char *const words[])
{
    const char **end = to->words;
    while (*end)
        end++;
    while (*words)
        *end++ = *words++;
}

static void plan(build *b, const hl_rtl_recipe *recipe)
{
    *b = (build){
        .recipe = recipe,
        .verilate = {{HL_TOOL_ENV}},
        .compile = {{COMPILE, "-O2", "all.cpp", "-o", "result"}},
        .libraries = {{.name = "library.o", .compile = {{COMPILE_LIBRARY}}},
                      {.name = "runtime.o",
                       .compile = {{COMPILE, "-O1", "-o", "runtime.o", "-c", recipe->runtime}}}},
        .library_count = recipe->runtime ? 2 : 1,
    };
    append(&b->verilate, recipe->settings);
    append(&b->verilate, (const char *[]){VERILATE, "--top-module", recipe->top, NULL});
    append(&b->verilate, recipe->verilate);
    for (size_t i = 0; i < b->library_count; i++)
        append(&b->compile, (const char *[]){b->libraries[i].name, NULL});
    append(&b->compile, recipe->link);
}

static uint64_t hash_words(const char *const words[], uint64_t seed)
{
    for (; *words; words++)
        seed = XXH64(*words, strlen(*words), seed);
    return seed;
}

static hl_status name_file(const build *b, char path[PATH_MAX], const char *stem, uint64_t hash,
                           const char *extension, hl_error *err)
{
    char name[64];
    snprintf(name, sizeof name, "%s-%016" PRIx64 ".%s", stem, hash, extension);
    return hl_path_join(path, b->cache, name, err);
}

static hl_status name_files(build *b, hl_error *err)
{
    char version[256];
    struct utsname host; /* a home folder may be shared by machines of several kinds */
    HL_TRY(hl_locate_tool("verilator", "verilator", NULL, err));
    HL_TRY(hl_tool_ask((const char *[]){"verilator", "--version", NULL}, version, sizeof version,
                       err));
    if (uname(&host) != 0)
        return hl_fail_errno(err, "uname");
    uint64_t tools = hash_words((const char *[]){version, host.machine, NULL}, 0);
    uint64_t object = hl_rtl_sources_hash(
        &b->sources, hash_words(b->verilate.words, hash_words(b->compile.words, tools)));

    HL_TRY(hl_cache_open(b->cache, err));
    for (library *part = b->libraries; part < b->libraries + b->library_count; part++) {
        HL_TRY(name_file(b, part->path, "verilated", hash_words(part->compile.words, tools), "o",
                         err));
        object = hash_words(part->compile.words, object);
    }
    HL_TRY(name_file(b, b->failure_log, b->recipe->name, object, "log", err));
    return name_file(b, b->object, b->recipe->name, object, b->recipe->extension, err);
}

/* Keeps the log of a step that fails. */
static hl_status run(const build *b, const char *const argv[], hl_error *err)
{
    hl_error cause;
    if (hl_tool_run(argv, b->scratch, b->log, &cause) == HL_OK)
        return HL_OK;
    HL_TRY(hl_cache_publish(b->scratch, "log", b->failure_log, err));
    return hl_fail(err, "cannot build the RTL: %s; see %s", cause.message, b->failure_log);
}

/* With symbolic links in the place of paths, every command has a fixed text that can be hashed. */
static hl_status link_in(const build *b, const char *target, const char *name, hl_error *err)
{
    char path[PATH_MAX];
    HL_TRY(hl_path_join(path, b->scratch, name, err));
    return symlink(target, path) == 0 ? HL_OK : hl_fail_errno(err, "%s", path);
}

static hl_status provide_libraries(const build *b, hl_error *err)
{
    char root[PATH_MAX], headers[PATH_MAX];
    HL_TRY(hl_tool_ask((const char *[]){"verilator", "--getenv", "VERILATOR_ROOT", NULL}, root,
                       sizeof root, err));
    HL_TRY(hl_path_join(headers, root, "include", err));
    HL_TRY(link_in(b, headers, "include", err));
    for (const library *part = b->libraries; part < b->libraries + b->library_count; part++) {
        if (access(part->path, R_OK) != 0) {
            HL_TRY(run(b, part->compile.words, err));
            HL_TRY(hl_cache_publish(b->scratch, part->name, part->path, err));
        }
        HL_TRY(link_in(b, part->path, part->name, err));
    }
    return HL_OK;
}

/* Verilator puts what runs seldom, such as constructors, in files that it calls slow. */
static void include_generated(FILE *unit, DIR *folder, bool slow)
{
    rewinddir(folder);
    for (const struct dirent *file; (file = readdir(folder));)
        if (fnmatch("V*.cpp", file->d_name, 0) == 0 &&
            (fnmatch("*__Slow.cpp", file->d_name, 0) == 0) == slow)
            fprintf(unit, "#include \"%s\"\n", file->d_name);
}

/*
 * As one unit, Verilator's headers are parsed once, and the harness can inline the model. Leaving
 * the slow files unoptimised saves a quarter of the time. They follow the others, so that no header
 * is first read under that pragma.
 */
static hl_status write_unit(const build *b, hl_error *err)
{
    char path[PATH_MAX];
    HL_TRY(hl_path_join(path, b->scratch, "all.cpp", err));
    FILE *unit = fopen(path, "we");
    if (!unit)
        return hl_fail_errno(err, "%s", path);
    DIR *folder = opendir(b->scratch);
    if (folder) {
        include_generated(unit, folder, false);
        fputs("#pragma GCC push_options\n#pragma GCC optimize(\"O0\")\n", unit);
        include_generated(unit, folder, true);
        fputs("#pragma GCC pop_options\n", unit);
    }
    for (size_t i = 0; i < b->sources.files.count; i++)
        if (fnmatch("*.cpp", b->sources.files.items[i].name, 0) == 0)
            fprintf(unit, "#include \"%s\"\n", b->sources.files.items[i].name);
    bool listed = folder && closedir(folder) == 0;
    return fclose(unit) == 0 && listed ? HL_OK : hl_fail_errno(err, "%s", path);
}

static hl_status run_steps(const build *b, hl_error *err)
{
    HL_TRY(hl_rtl_sources_write(&b->sources, b->scratch, err));
    HL_TRY(run(b, b->verilate.words, err));
    HL_TRY(provide_libraries(b, err));
    HL_TRY(write_unit(b, err));
    HL_TRY(run(b, b->compile.words, err));
    return hl_cache_publish(b->scratch, "result", b->object, err);
}

static hl_status run_logged(build *b, hl_error *err)
{
    char path[PATH_MAX];
    HL_TRY(hl_path_join(path, b->scratch, "log", err));
    b->log = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (b->log < 0)
        return hl_fail_errno(err, "%s", path);
    hl_status status = run_steps(b, err);
    close(b->log);
    return status;
}

static hl_status compile(build *b, hl_notify *notify, hl_error *err)
{
    HL_TRY(hl_locate_tool("c++", "g++", NULL, err));
    if (b->recipe->require)
        HL_TRY(b->recipe->require(err));
    HL_TRY(hl_cache_make_scratch(b->cache, b->scratch, err));
    if (notify)
        notify("building the RTL for this configuration; later runs will reuse it");
    hl_status status = run_logged(b, err);
    hl_scratch_remove(b->scratch);
    return status;
}

static hl_status find_or_compile(build *b, hl_build_user *use, void *context, hl_notify *notify,
                                 hl_error *err)
{
    HL_TRY(name_files(b, err));
    if (access(b->object, F_OK) == 0 && use(context, b->object, err) == HL_OK)
        return HL_OK;
    HL_TRY(compile(b, notify, err));
    return use(context, b->object, err);
}

hl_status hl_build_use(const hl_rtl_recipe *recipe, const hl_config *config, hl_build_user *use,
                       void *context, hl_notify *notify, hl_error *err)
{
    build b;
    plan(&b, recipe);
    hl_status status = hl_rtl_sources_load(&b.sources, recipe, config, err);
    if (status == HL_OK)
        status = find_or_compile(&b, use, context, notify, err);
    hl_rtl_sources_free(&b.sources);
    return status;
}

static hl_status load(void *context, const char *path, hl_error *err)
{
    const void **exports = context;
    void *object = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    *exports = object ? dlsym(object, HL_HARNESS_SYMBOL) : NULL;
    return *exports ? HL_OK : hl_fail(err, "cannot load the RTL: %s", dlerror());
}

hl_status hl_build_load(const void **exports, const hl_rtl_recipe *recipe, const hl_config *config,
                        hl_notify *notify, hl_error *err)
{
    return hl_build_use(recipe, config, load, exports, notify, err);
}
