/*
 * The machine that this build of hotloop runs on. Valgrind and the preloaded libraries observe its
 * programs, and are built for x86-64 and AArch64.
 */
#ifndef HL_TRACES_ISA_HOST_H
#define HL_TRACES_ISA_HOST_H

/* Its name in traces, its name in Valgrind's files, and its number in ELF's <elf.h>. */
#if defined(__x86_64__)
#define HL_HOST_ARCHITECTURE "x86-64"
#define HL_HOST_VALGRIND "amd64"
#define HL_HOST_ELF_MACHINE EM_X86_64
#elif defined(__aarch64__)
#define HL_HOST_ARCHITECTURE "aarch64"
#define HL_HOST_VALGRIND "arm64"
#define HL_HOST_ELF_MACHINE EM_AARCH64
#else
#define HL_HOST_ARCHITECTURE ""
#define HL_HOST_VALGRIND "none"
#define HL_HOST_ELF_MACHINE EM_NONE
#endif

#endif
