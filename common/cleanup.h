/* Temporary files and folders, which must not outlive a process that a signal ends. */
#ifndef HL_COMMON_CLEANUP_H
#define HL_COMMON_CLEANUP_H

typedef enum hl_cleanup_reach {
    HL_CLEANUP_ALL,     /* a file, or a folder with all that it holds */
    HL_CLEANUP_IF_EMPTY /* a folder, unless something is still in it after the others are gone */
} hl_cleanup_reach;

/*
 * For main to call once. A signal such as SIGINT then removes the listed paths before it ends the
 * process. One that was ignored, as under nohup, stays ignored.
 */
void hl_cleanup_catch_signals(void);

/* Lists a path, as far as memory allows. Any thread may call this and the next. */
void hl_cleanup_add(const char *path, hl_cleanup_reach reach);

/* Takes a path off the list, if it is there. */
void hl_cleanup_forget(const char *path);

/* Removes a file, or a folder with all that it holds, and follows no link. Safe in a handler. */
void hl_cleanup_remove(const char *path);

#endif
