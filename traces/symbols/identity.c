/* Build ids come from elfutils; the fallback is XXH64 of the whole file. */
#include "traces/symbols/identity.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

int hl_identity_open(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return -1;
    errno = ENOEXEC;
    return S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
}

hl_file_id hl_identity_of(int fd)
{
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    hl_file_id id = {0};
    const void *build_id;
    ssize_t id_size = elf ? dwelf_elf_gnu_build_id(elf, &build_id) : 0;
    size_t size;
    const char *contents = elf ? elf_rawfile(elf, &size) : NULL;
    if (id_size > 0 && id_size <= HL_MAX_FILE_ID) {
        id = (hl_file_id){.kind = HL_ID_BUILD, .size = (uint8_t)id_size};
        memcpy(id.bytes, build_id, id.size);
    } else if (contents) {
        XXH64_canonical_t hash;
        XXH64_canonicalFromHash(&hash, XXH64(contents, size, 0));
        id = (hl_file_id){.kind = HL_ID_CONTENT, .size = sizeof hash};
        memcpy(id.bytes, &hash, id.size);
    }
    elf_end(elf);
    return id;
}
