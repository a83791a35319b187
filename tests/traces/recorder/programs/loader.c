/*
 * Loads, runs and unloads each library named, the nth for n hundred paths; then runs 77 paths of
 * generated code where they were. Prints each one's address.
 */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

typedef void entry(unsigned long count);

static void call(void *address, unsigned long count)
{
    entry *function;
    memcpy(&function, &address, sizeof function);
    printf("%p\n", address);
    function(count);
}

int main(int argc, char **argv)
{
    char *address = NULL;
    for (int i = 1; i < argc; i++) {
        void *library = dlopen(argv[i], RTLD_NOW);
        address = dlsym(library, "enter");
        call(address, 100UL * i);
        dlclose(library);
    }
    static const unsigned char code[] = {0x48, 0xff, 0xcf, 0x75, 0xfb, 0xc3}; /* dec; jnz; ret */
    char *page = address - (uintptr_t)address % 4096;
    if (!address || mmap(page, 8192, PROT_READ | PROT_WRITE | PROT_EXEC,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != page)
        return 1;
    memcpy(address, code, sizeof code);
    call(address, 77 + 2);
    return 0;
}
