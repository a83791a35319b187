/* Preloaded, gives the oldest version of a function that has several, as glibc 2.35's dlsym may. */
#include <dlfcn.h>
#include <stddef.h>

void *dlsym(void *handle, const char *name)
{
    static const char *const versions[] = {"GLIBC_2.2.5", "OMP_1.0"};
    void *(*real)(void *, const char *);
    *(void **)&real = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
    void *found = NULL;
    for (size_t i = 0; handle == RTLD_NEXT && !found && i < 2; i++)
        found = dlvsym(RTLD_NEXT, name, versions[i]);
    return found ? found : real(handle, name);
}
