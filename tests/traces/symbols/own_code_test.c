/* Which frames are the user's own, with paths as compilers, linkers and Valgrind give them. */
#include "traces/symbols/own_code.h"

#include "common/array.h"
#include "tests/support/unit.h"

static void a_frame_is_judged_by_its_module_then_its_file_then_its_name(void **state)
{
    static const struct {
        bool own;
        const char *module, *file, *function;
    } frames[] = {
        {true, "/home/a/app", "/home/a/app.c", "main"},
        {true, "/usr/bin/gzip", NULL, NULL},
        {true, "/home/a/lib/libmine.so", "lib/mine.c", "f"},
        {true, "[generated]", NULL, NULL},
        {false, NULL, NULL, NULL},

        {false, "/lib/x86_64-linux-gnu/libc.so.6", "./malloc/malloc.c", "malloc"},
        {false, "/lib64/ld-linux-x86-64.so.2", NULL, NULL},
        {false, "/usr/lib32/libc.so.6", NULL, "free"},
        {false, "/opt/valgrind/vgpreload_drd-amd64-linux.so", NULL, "malloc"},
        {false, "/opt/lib/hotloop/interpose/pthread.so", "locks.c", "pthread_mutex_lock"},
        {false, "/opt/lib/hotloop/races/hotloop-annotations.so", "openmp.c", "GOMP_parallel"},

        /* Only whole components of a path count. */
        {true, "/library/app", "/library/app.c", "main"},
        {true, "/usr/library/app", "/usr/included/app.c", "main"},
        {true, "/app", "/rustcraft/main.rs", "rustcraft::main"},

        {false, "/app", "/usr/include/c++/12/bits/std_mutex.h", "lock"},
        {false, "/app", "/usr/lib/gcc/x86_64-linux-gnu/12/include/emmintrin.h", "_mm_add_pd"},
        {false, "/app", "/opt/gcc/include/c++/14/vector", "push_back"},
        {false, "/app", "/usr/bin/../include/x86_64-linux-gnu/c++/12/bits/gthr.h", "f"},
        {false, "/app", "/rustc/90b35a62/library/core/src/iter/range.rs", "next"},
        {false, "/app", "/usr/src/rustc-1.63.0/library/std/src/rt.rs", "lang_start"},

        {false, "/app", NULL, "std::mutex::lock()"},
        {false, "/app", NULL, "void std::lock<std::mutex, std::mutex>(std::mutex&, std::mutex&)"},
        {false, "/app", NULL, "__gthread_mutex_lock(pthread_mutex_t*)"},
        {false, "/app", NULL, "operator new(unsigned long)"},
        {false, "/app", NULL, "<alloc::raw_vec::RawVecInner>::try_allocate_in"},
        {false, "/app", NULL, "core::ptr::drop_in_place<app::Bank>"},
        {false, "/app", NULL, "<T as alloc::vec::spec_from_elem::SpecFromElem>::from_elem"},
        {false, "/app", NULL, "__rust_alloc"},
        {true, "/app", NULL, "<app::Bank as core::ops::drop::Drop>::drop"},
        {true, "/app", NULL, "allocator::take"},
        {true, "/app", NULL, "work(std::mutex&)"},
        {true, "/app", "/home/a/key.h", "std::hash<key>::operator()(key const&) const"},
    };
    for (size_t i = 0; i < HL_LENGTH(frames); i++)
        if (hl_is_own_code(frames[i].module, frames[i].file, frames[i].function) != frames[i].own)
            fail_msg("frame %zu is misjudged", i);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_is_judged_by_its_module_then_its_file_then_its_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
