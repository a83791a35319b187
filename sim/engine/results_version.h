/* Tells apart the results of builds that might compute different ones. */
#ifndef HL_SIM_ENGINE_RESULTS_VERSION_H
#define HL_SIM_ENGINE_RESULTS_VERSION_H

/*
 * The release, and a hash of the C that decides a result: "0.1.0+5d41402abc4b". build.mk defines
 * it. The RTL and users' models are loaded at run time, and have hashes of their own.
 */
extern const char hl_results_version[];

#endif
