/* `host HOW PLUGIN` opens the plug-in in one of three ways, and calls its `enter`. */
#include <dlfcn.h>

#include "scenes.h"

int main(int argc, char **argv)
{
    CHECK(argc >= 3);
    for (char **path = argv + 2; *path; path++) {
        int flags = strcmp(argv[1], "deep") == 0 ? RTLD_LAZY | RTLD_DEEPBIND : RTLD_NOW;
        void *plugin = strcmp(argv[1], "apart") == 0 ? dlmopen(LM_ID_NEWLM, *path, flags)
                                                     : dlopen(*path, flags);
        void (*enter)(void);
        CHECK(plugin && (*(void **)&enter = dlsym(plugin, "enter")));
        enter();
        if (strcmp(argv[1], "apart") == 0) /* libgomp cannot be unloaded while it has threads */
            dlclose(plugin);
    }
    return 0;
}
