/*
 * The part of QEMU's interface for plug-ins that we use, versions 1 to 6. Distributions ship no
 * header for it. QEMU's executable defines these symbols, and brings GLib with it; a weak one is
 * NULL in a QEMU that lacks it.
 *
 *     version   1     2     3     4     5      6
 *     QEMU      4.2   9.0   9.1   9.2   10.1   11.0
 */
#ifndef HL_TRACES_RECORDER_QEMU_INTERFACE_H
#define HL_TRACES_RECORDER_QEMU_INTERFACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define HL_FOR_QEMU __attribute__((visibility("default")))
#define HL_IF_PRESENT __attribute__((weak))

typedef struct qemu_tb qemu_tb; /* a translation block */
typedef struct qemu_insn qemu_insn;

typedef struct qemu_info {
    const char *target;
    int oldest_version, version;
    bool is_system;
    int cpus, max_cpus; /* of a system */
} qemu_info;

/* The public fields of GLib's GArray and GByteArray. */
typedef struct glib_array {
    uint8_t *data;
    unsigned length;
} glib_array;

/* How each item of qemu_plugin_get_registers begins. */
typedef struct qemu_register {
    void *handle;
    const char *name;
} qemu_register;

enum {
    QEMU_READS_REGISTERS = 1, /* a callback's flags; costs nothing at the start of a block */
    QEMU_LOADS_AND_STORES = 3,
    QEMU_DID_SIGRETURN = -513, /* as the result of a system call */
};

typedef void qemu_on_run(unsigned cpu, void *data);
typedef void qemu_on_access(unsigned cpu, uint32_t access, uint64_t address, void *data);
typedef void qemu_on_syscall(uint64_t id, unsigned cpu, int64_t number, uint64_t a, uint64_t b,
                             uint64_t c, uint64_t d, uint64_t e, uint64_t f, uint64_t g,
                             uint64_t h);
typedef void qemu_on_result(uint64_t id, unsigned cpu, int64_t number, int64_t result);

/* The plug-in defines these two. */
HL_FOR_QEMU extern int qemu_plugin_version;
HL_FOR_QEMU int qemu_plugin_install(uint64_t id, const qemu_info *info, int count, char **options);

void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*call)(uint64_t id, qemu_tb *tb));
void qemu_plugin_register_vcpu_exit_cb(uint64_t id, void (*call)(uint64_t id, unsigned cpu));
void qemu_plugin_register_atexit_cb(uint64_t id, void (*call)(uint64_t id, void *data), void *data);
void qemu_plugin_register_vcpu_syscall_cb(uint64_t id, qemu_on_syscall *call);
void qemu_plugin_register_vcpu_syscall_ret_cb(uint64_t id, qemu_on_result *call);
void qemu_plugin_register_vcpu_tb_exec_cb(qemu_tb *tb, qemu_on_run *call, int flags, void *data);
void qemu_plugin_register_vcpu_insn_exec_cb(qemu_insn *insn, qemu_on_run *call, int flags,
                                            void *data);
void qemu_plugin_register_vcpu_mem_cb(qemu_insn *insn, qemu_on_access *call, int flags,
                                      int accesses, void *data);

size_t qemu_plugin_tb_n_insns(const qemu_tb *tb);
qemu_insn *qemu_plugin_tb_get_insn(const qemu_tb *tb, size_t index);
uint64_t qemu_plugin_insn_vaddr(const qemu_insn *insn);
void *qemu_plugin_insn_haddr(const qemu_insn *insn); /* where it lies in QEMU's memory, or NULL */
size_t qemu_plugin_insn_size(const qemu_insn *insn);
char *qemu_plugin_insn_disas(const qemu_insn *insn); /* the caller frees it */

/* Before version 3 it takes only `insn`, and returns the bytes. From then on it copies them. */
const void *qemu_plugin_insn_data(const qemu_insn *insn, void *bytes, size_t size);

/* From version 2. Reading appends to `bytes`. */
HL_IF_PRESENT glib_array *qemu_plugin_get_registers(void);
HL_IF_PRESENT void qemu_plugin_read_register(void *handle, glib_array *bytes);

/* From version 4. */
HL_IF_PRESENT bool qemu_plugin_read_memory_vaddr(uint64_t address, glib_array *bytes, size_t size);

glib_array *g_byte_array_new(void);
void g_byte_array_unref(glib_array *array);
unsigned g_array_get_element_size(glib_array *array);

#endif
