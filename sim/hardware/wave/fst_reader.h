/*
 * Reads a finished FST file back, for tracer.cpp. Older Verilator brings GTKWave's library, which
 * can do that. Newer Verilator only writes, so there GTKWave's fst2vcd does the reading.
 */
#ifndef HL_SIM_HARDWARE_WAVE_FST_READER_H
#define HL_SIM_HARDWARE_WAVE_FST_READER_H

#include <cstring>
#include <exception>
#include <fcntl.h>
#include <fstream>
#include <memory>
#include <string>
#include <unistd.h>

#include "tracer.h"
#include "verilated_fst_c.h"

namespace fst_reader
{

// FST's writer ignores a full disk, and its reader crashes on the result. Each block has a type
// and then its length, big-endian; those of a whole file end with the hierarchy, at its very end.
bool is_whole(const char *path)
{
    constexpr int hierarchy = 4, hierarchy_lz4 = 6, hierarchy_lz4_twice = 7;
    std::ifstream file(path, std::ios::binary | std::ios::ate);
    uint64_t left = file.tellg();
    file.seekg(0);
    for (unsigned char start[9]; file.read(reinterpret_cast<char *>(start), sizeof start);) {
        uint64_t length = 0;
        for (int i = 1; i <= 8; i++)
            length = length << 8 | start[i];
        if (length <= 24 || length >= left)
            return false;
        left -= 1 + length;
        if (!left)
            return start[0] == hierarchy || start[0] == hierarchy_lz4 ||
                   start[0] == hierarchy_lz4_twice;
        file.seekg(static_cast<std::streamoff>(length - 8), std::ios::cur);
    }
    return false;
}

#if __has_include("gtkwave/fstapi.h")

constexpr const char *program = nullptr;

using Reader = std::unique_ptr<void, decltype(&fstReaderClose)>;

Reader open_reader(const char *path)
{
    return {is_whole(path) ? fstReaderOpen(path) : nullptr, fstReaderClose};
}

// The file spells a vector "count [15:0]".
bool list(const char *path, hl_signal_taker *take, void *context)
try {
    Reader reader = open_reader(path);
    if (!reader)
        return false;
    std::string scope;
    while (const fstHier *item = fstReaderIterateHier(reader.get())) {
        if (item->htyp == FST_HT_SCOPE) {
            scope = fstReaderPushScope(reader.get(), item->u.scope.name, nullptr);
        } else if (item->htyp == FST_HT_UPSCOPE) {
            scope = fstReaderPopScope(reader.get());
        } else if (item->htyp == FST_HT_VAR) {
            const char *name = item->u.var.name;
            size_t length = std::strcspn(name, " ");
            take(context, (scope + '.').append(name, length).c_str(), item->u.var.length,
                 name[length] != '\0');
        }
    }
    return true;
} catch (const std::exception &) {
    return false;
}

bool write_vcd(const char *path, FILE *stream)
{
    Reader reader = open_reader(path);
    if (!reader || !fstReaderProcessHier(reader.get(), stream))
        return false;
    fstReaderSetFacProcessMaskAll(reader.get());
    return fstReaderIterBlocks(reader.get(), nullptr, nullptr, stream);
}

#else

constexpr const char *program = "fst2vcd";

// The file goes by its descriptor, so that the shell never sees its name.
FILE *open_as_vcd(const char *path)
{
    int fd = is_whole(path) ? open(path, O_RDONLY) : -1;
    if (fd < 0)
        return nullptr;
    char command[64];
    snprintf(command, sizeof command, "exec %s /dev/fd/%d 2>/dev/null", program, fd);
    FILE *vcd = popen(command, "re");
    close(fd);
    return vcd;
}

// Reads no further than VCD's header, which spells a vector "$var wire 16 ! count [15:0] $end".
bool list(const char *path, hl_signal_taker *take, void *context)
try {
    std::unique_ptr<FILE, int (*)(FILE *)> vcd{open_as_vcd(path), pclose};
    std::string scope;
    unsigned width;
    for (char line[1024], name[256], after; vcd && fgets(line, sizeof line, vcd.get());) {
        if (sscanf(line, "$scope %*s %255s", name) == 1)
            scope.append(".").append(name);
        else if (std::strstr(line, "$upscope") == line)
            scope.erase(scope.rfind('.'));
        else if (sscanf(line, "$var %*s %u %*s %255s %c", &width, name, &after) == 3)
            take(context, (scope + '.' + name).c_str() + 1, width, after == '[');
        else if (std::strstr(line, "$enddefinitions") == line)
            return true;
    }
    return false;
} catch (const std::exception &) {
    return false;
}

bool write_vcd(const char *path, FILE *stream)
{
    FILE *vcd = open_as_vcd(path);
    if (!vcd)
        return false;
    char bytes[1 << 16];
    while (size_t size = fread(bytes, 1, sizeof bytes, vcd))
        fwrite(bytes, 1, size, stream);
    return pclose(vcd) == 0;
}

#endif

} // namespace fst_reader

#endif
