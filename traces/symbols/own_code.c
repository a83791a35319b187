/*
 * A shared library is known by where it is installed. But templates and inline functions, such as
 * std::mutex::lock, are compiled into the program itself. They are known by their source file or,
 * without debugging information, by their reserved names.
 */
#include "traces/symbols/own_code.h"

#include <fnmatch.h>
#include <string.h>

#include "common/text.h"

/* Shell patterns in which '*' also matches '/'. */
static const char *const library_modules[] = {
    "/lib/*",
    "/lib32/*",
    "/lib64/*",
    "/libx32/*",
    "/usr/lib/*",
    "/usr/lib32/*",
    "/usr/lib64/*",
    "/usr/libx32/*",
    "/usr/libexec/*",
    "*/vgpreload_*.so",          /* what Valgrind preloads */
    "*/lib/hotloop/interpose/*", /* and what hotloop does */
    "*/hotloop-annotations.so",
    NULL,
};

static const char *const library_sources[] = {
    "/usr/include/*",
    "/usr/lib/*", /* the compilers' own headers */
    "*/include/c++/*",
    "*-linux-gnu/c++/*", /* clang reaches these by way of /usr/bin/.. */
    "/rustc/*",          /* Rust's library, as rustup's compilers name it */
    "/rust/deps/*",
    "*/lib/rustlib/*",
    "/usr/src/rustc-*", /* and as Debian's does */
    NULL,
};

static bool matches_any(const char *path, const char *const *patterns)
{
    while (*patterns && fnmatch(*patterns, path, 0) != 0)
        patterns++;
    return *patterns != NULL;
}

/* "core::ptr::read", "<alloc::vec::Vec<T> as core::ops::Drop>::drop", and the allocator's shims. */
static bool is_rust_library_function(const char *name)
{
    static const char *const names[] = {"std::*",       "core::*",    "alloc::*", "hashbrown::*",
                                        "__rust_*",     "__rustc::*", "__rdl_*",  "? as alloc::*",
                                        "? as core::*", NULL};
    return matches_any(name + strspn(name, "<&"), names);
}

/* A demangled template starts with its return type: "void std::lock<...>(...)". */
static bool is_library_function(const char *name)
{
    const char *start = name + strcspn(name, "<(");
    while (start > name && start[-1] != ' ')
        start--;
    return hl_text_starts(start, "std::") || hl_text_starts(start, "__g") ||
           hl_text_starts(name, "operator new") || is_rust_library_function(name);
}

bool hl_is_own_code(const char *module, const char *file, const char *function)
{
    if (!module || matches_any(module, library_modules))
        return false;
    if (file)
        return !matches_any(file, library_sources);
    return !function || !is_library_function(function);
}
