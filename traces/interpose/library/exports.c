/* Reads an object's dynamic section, and its hash table in GNU's form or else in System V's. */
#include "traces/interpose/library/exports.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "traces/interpose/library/unwind.h"

enum {
    OLD_VERSION = 0x8000 /* the bit that marks name@VERSION, as against name@@VERSION */
};

/* The start of a GNU hash table. A Bloom filter follows, then buckets, then a hash per symbol. */
typedef struct gnu_table {
    uint32_t buckets, first_hashed, filter_words, shift;
    uint64_t filter[];
} gnu_table;

const struct link_map *hl_object_at(uintptr_t address)
{
    struct dl_find_object found;
    return _dl_find_object((void *)address, &found) == 0 ? found.dlfo_link_map : NULL;
}

/* The loader adds the base to the entries of a dynamic section only if that is writable. */
static void *table_at(const struct link_map *object, uintptr_t entry)
{
    uintptr_t moved = entry + object->l_addr, section = (uintptr_t)object->l_ld;
    return (void *)(labs((long)(moved - section)) < labs((long)(entry - section)) ? moved : entry);
}

hl_exports hl_exports_of(const struct link_map *object)
{
    hl_exports exports = {.base = object->l_addr};
    for (const Elf64_Dyn *entry = object->l_ld; entry && entry->d_tag != DT_NULL; entry++) {
        void *table = table_at(object, entry->d_un.d_ptr);
        if (entry->d_tag == DT_SYMTAB)
            exports.symbols = table;
        else if (entry->d_tag == DT_STRTAB)
            exports.names = table;
        else if (entry->d_tag == DT_VERSYM)
            exports.versions = table;
        else if (entry->d_tag == DT_GNU_HASH)
            exports.gnu_hash = table;
        else if (entry->d_tag == DT_HASH)
            exports.hash = table;
    }
    return exports;
}

/* A bucket's symbols are consecutive, and the last one's hash is odd. */
static hl_symbol_range bucket_of(const hl_exports *exports, uint32_t bucket)
{
    const gnu_table *table = (const gnu_table *)exports->gnu_hash;
    const uint32_t *firsts = (const uint32_t *)(table->filter + table->filter_words);
    const uint32_t *hashes = firsts + table->buckets;
    uint32_t last = firsts[bucket];
    if (!last)
        return (hl_symbol_range){0};
    while (hashes[last - table->first_hashed] % 2 == 0)
        last++;
    return (hl_symbol_range){exports->symbols + firsts[bucket], exports->symbols + last + 1};
}

hl_symbol_range hl_exports_all(const hl_exports *exports)
{
    const gnu_table *table = (const gnu_table *)exports->gnu_hash;
    if (!table && !exports->hash)
        return (hl_symbol_range){0};
    if (!table)
        return (hl_symbol_range){exports->symbols, exports->symbols + exports->hash[1]};
    Elf64_Sym *end = NULL;
    for (uint32_t bucket = table->buckets; !end && bucket--;)
        end = bucket_of(exports, bucket).end;
    return (hl_symbol_range){exports->symbols, end ? end : exports->symbols + table->first_hashed};
}

hl_symbol_range hl_exports_near(const hl_exports *exports, const char *name)
{
    const gnu_table *table = (const gnu_table *)exports->gnu_hash;
    if (!table || !table->buckets)
        return hl_exports_all(exports);
    uint32_t hash = 5381;
    for (; *name; name++)
        hash = hash * 33 + (unsigned char)*name;
    return bucket_of(exports, hash % table->buckets);
}

Elf64_Sym *hl_exports_find(const hl_exports *exports, const char *name)
{
    if (!exports->names)
        return NULL;
    hl_symbol_range near = hl_exports_near(exports, name);
    for (Elf64_Sym *symbol = near.first; symbol != near.end; symbol++)
        if (symbol->st_shndx != SHN_UNDEF && strcmp(exports->names + symbol->st_name, name) == 0 &&
            !(exports->versions && exports->versions[symbol - exports->symbols] & OLD_VERSION))
            return symbol;
    return NULL;
}

/* The loader has no use for a function's size, so the true value is kept there. */
void hl_exports_redirect(const hl_exports *exports, Elf64_Sym *symbol, uintptr_t wrapper)
{
    symbol->st_size = symbol->st_value;
    __atomic_store_n(&symbol->st_value, wrapper - exports->base, __ATOMIC_RELEASE);
}

void *hl_exports_address(const struct link_map *object, const char *name)
{
    hl_exports exports = hl_exports_of(object);
    const Elf64_Sym *symbol = hl_exports_find(&exports, name);
    if (!symbol || ELF64_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC)
        return NULL;
    uintptr_t address = exports.base + __atomic_load_n(&symbol->st_value, __ATOMIC_ACQUIRE);
    return (void *)(hl_unwind_is_own(address) ? exports.base + symbol->st_size : address);
}
