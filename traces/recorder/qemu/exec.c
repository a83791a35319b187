/* An exec that succeeds cannot be taken back, so what the kernel would refuse is looked for first.
 */
#include "traces/recorder/qemu/exec.h"

#include <elf.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "traces/recorder/qemu/guest.h"

static bool is_executable(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           !(status.st_mode & (S_ISUID | S_ISGID)) && access(path, X_OK) == 0;
}

static bool can_follow(const char *path)
{
    char start[256] = {0};
    int fd = is_executable(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        return false;
    bool readable = read(fd, start, sizeof start - 1) > 0;
    close(fd);
    if (!readable || strncmp(start, "#!", 2) != 0)
        return memcmp(start, ELFMAG, SELFMAG) == 0;
    char *interpreter = start + 2 + strspn(start + 2, " \t");
    interpreter[strcspn(interpreter, " \t\n")] = '\0';
    return is_executable(interpreter);
}

/* Gives a name that holds after the exec, when descriptors may have closed and we are not QEMU. */
static bool resolve(const hl_plugin_settings *settings, int folder, const char *name,
                    char path[PATH_MAX])
{
    char own[32], joined[PATH_MAX];
    snprintf(own, sizeof own, "/proc/%d/exe", getpid());
    if (strcmp(name, "/proc/self/exe") == 0 || strcmp(name, own) == 0)
        return realpath(settings->program, path);
    if (strncmp(name, "/proc/", 6) == 0 || strncmp(name, "/dev/fd/", 8) == 0)
        return realpath(name, path);
    if (folder == AT_FDCWD || *name == '/')
        return snprintf(path, PATH_MAX, "%s%s", strchr(name, '/') ? "" : "./", name) < PATH_MAX;
    return snprintf(joined, PATH_MAX, "/proc/self/fd/%d%s%s", folder, *name ? "/" : "", name) <
               PATH_MAX &&
           realpath(joined, path);
}

static bool append(hl_plugin_words *words, const char *word)
{
    char *copy = hl_guest_allocated(strdup(word));
    return hl_guest_allocated(hl_array_push(words, copy) ? copy : NULL);
}

/* Appends a vector of the guest's, and a NULL. */
static bool read_vector(hl_plugin_words *words, uint64_t vector)
{
    for (uint64_t pointer; vector; vector += hl_guest->word) {
        if (!hl_guest_read_word(vector, &pointer))
            return false;
        if (!pointer)
            break;
        char *word = hl_guest_read_string(pointer);
        bool appended = word && append(words, word);
        free(word);
        if (!appended)
            return false;
    }
    return hl_array_push(words, NULL);
}

static void free_words(hl_plugin_words *words)
{
    for (size_t i = 0; i < words->count; i++)
        free((char *)words->items[i]);
    free(words->items);
}

static void exec_hotloop(const hl_plugin_settings *settings, const char *path, hl_guest_exec call)
{
    hl_plugin_words argv = {0}, envp = {0};
    for (size_t i = 0; i < settings->follow.count; i++)
        append(&argv, settings->follow.items[i]);
    if (append(&argv, path) && read_vector(&argv, call.argv) && read_vector(&envp, call.envp))
        execve(argv.items[0], (char *const *)argv.items, (char *const *)envp.items);
    free_words(&argv);
    free_words(&envp);
}

void hl_guest_exec_follow(const hl_plugin_settings *settings, hl_guest_exec call)
{
    char path[PATH_MAX];
    char *name = hl_guest_read_string(call.path);
    if (name && resolve(settings, call.folder, name, path) && can_follow(path))
        exec_hotloop(settings, path, call);
    free(name);
}
