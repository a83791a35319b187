/*
 * The ranks' collectors cannot talk to each other, and start before MPI does, so they read the rank
 * and the job from the launcher's environment variables.
 */
#include "traces/events/naming.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "common/text.h"

/* The value of the first of the variables that holds a number. */
static bool find_number(const char *const *names, uint32_t *value)
{
    for (; *names; names++) {
        const char *text = getenv(*names);
        uint64_t number;
        if (text && hl_text_digits(text, 10, &number) && number <= INT32_MAX) {
            *value = (uint32_t)number;
            return true;
        }
    }
    return false;
}

bool hl_naming_find_job(hl_run_place *place)
{
    static const char *const ranks[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", NULL};
    static const char *const sizes[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS",
                                        NULL};
    static const char *const jobs[] = {"PMIX_NAMESPACE", "OMPI_MCA_orte_precondition_transports",
                                       "PMI_JOBID", "SLURM_JOB_ID", "SLURM_STEP_ID"};
    if (!find_number(ranks, &place->rank))
        return false;
    if (!find_number(sizes, &place->ranks) || place->ranks <= place->rank)
        place->ranks = place->rank + 1;
    place->run = 0;
    for (size_t i = 0; i < HL_LENGTH(jobs); i++) {
        const char *text = getenv(jobs[i]);
        place->run = XXH64(text, text ? strlen(text) : 0, place->run);
    }
    return true;
}

size_t hl_naming_stem_length(const char *path, const char *suffix)
{
    size_t length = strlen(path);
    size_t size = strlen(suffix);
    return length > size && strcmp(path + length - size, suffix) == 0 ? length - size : length;
}

typedef struct name_ending {
    char text[40];
} name_ending;

static name_ending ending_of(const char *suffix, hl_run_place place)
{
    name_ending end;
    if (place.ranks && place.number)
        snprintf(end.text, sizeof end.text, ".%u.%u%s", place.rank, place.number, suffix);
    else
        snprintf(end.text, sizeof end.text, ".%u%s", place.ranks ? place.rank : place.number,
                 suffix);
    return end;
}

char *hl_naming_path(const char *first, const char *suffix, hl_run_place place)
{
    if (!place.number && !place.rank)
        return strdup(first);
    return hl_text_format("%.*s%s", (int)hl_naming_stem_length(first, suffix), first,
                          ending_of(suffix, place).text);
}

char *hl_naming_first(const char *path, const char *suffix, hl_run_place place)
{
    size_t stem = hl_naming_stem_length(path, ending_of(suffix, place).text);
    if ((!place.number && !place.rank) || !path[stem])
        return strdup(path);
    return hl_text_format("%.*s%s", (int)stem, path, suffix);
}

/* Whether it is ".1.hle", ".2.1.hle" or the like. */
static bool is_numbered(const char *rest, const char *suffix)
{
    do {
        size_t digits = *rest == '.' ? strspn(rest + 1, "0123456789") : 0;
        if (!digits)
            return false;
        rest += 1 + digits;
    } while (strcmp(rest, suffix) != 0);
    return true;
}

static int compare_names(const void *left, const void *right)
{
    return strverscmp(*(char *const *)left, *(char *const *)right);
}

hl_status hl_naming_list_numbered(hl_file_names *names, const char *first, const char *suffix,
                                  hl_error *err)
{
    const char *name = basename(first);
    size_t stem = hl_naming_stem_length(name, suffix), before = names->count;
    char *folder = strndup(first, (size_t)(name - first));
    DIR *listing = folder ? opendir(*folder ? folder : ".") : NULL;
    hl_status status = listing ? HL_OK : hl_fail_errno(err, "cannot list the folder of %s", first);
    for (const struct dirent *entry; status == HL_OK && (entry = readdir(listing));) {
        if (strncmp(entry->d_name, name, stem) != 0 || !is_numbered(entry->d_name + stem, suffix))
            continue;
        char *path = hl_text_format("%s%s", folder, entry->d_name);
        if (!path || !hl_array_push(names, path)) {
            free(path);
            status = hl_fail_memory(err);
        }
    }
    if (listing)
        closedir(listing);
    free(folder);
    if (names->count > before)
        qsort((void *)(names->items + before), names->count - before, sizeof(char *),
              compare_names);
    return status;
}

void hl_file_names_free(hl_file_names *names)
{
    for (size_t i = 0; i < names->count; i++)
        free(names->items[i]);
    free((void *)names->items);
    *names = (hl_file_names){0};
}
