#define _GNU_SOURCE
#include "Engine/Base/files.h"

#include <errno.h>
#include <ftw.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    GPtrArray *files, *error_messages;
    GHashTable *visited_directories;
} FileSearch;

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Returns false, with errno set, if `path` does not exist. */
static bool visit_path(const FileSearch *search, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    if (S_ISREG(status.st_mode))
        g_ptr_array_add(search->files, g_strdup(path));
    if (!S_ISDIR(status.st_mode) ||
        !g_hash_table_add(search->visited_directories,
                          g_strdup_printf("%ju %ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino)))
        return true;
    g_autoptr(GError) error = nullptr;
    g_autoptr(GDir) directory = g_dir_open(path, 0, &error);
    if (directory == nullptr)
        g_ptr_array_add(search->error_messages, g_strdup(error->message));
    for (const char *name; directory != nullptr && (name = g_dir_read_name(directory)) != nullptr;) {
        g_autofree char *child_path = g_build_filename(path, name, nullptr);
        visit_path(search, child_path);
    }
    return true;
}

GPtrArray *ctc_list_files(const char *const *paths, GPtrArray *error_messages, GError **error)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) visited_directories = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    for (; *paths != nullptr; paths++)
        if (!visit_path(&(FileSearch){files, error_messages, visited_directories}, *paths)) {
            g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED, "%s: %s", *paths, g_strerror(errno));
            return nullptr;
        }
    g_ptr_array_sort(files, compare_paths);
    return g_steal_pointer(&files);
}

bool ctc_make_directory(const char *path, GError **error)
{
    if (g_mkdir_with_parents(path, 0777) == 0)
        return true;
    g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED, "cannot create the directory %s: %s", path, g_strerror(errno));
    return false;
}

bool ctc_check_directory_empty(const char *path, GError **error)
{
    g_autoptr(GDir) directory = g_dir_open(path, 0, nullptr);
    if (directory == nullptr || g_dir_read_name(directory) == nullptr)
        return true;
    g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED, "%s is not empty; specify a new or empty directory", path);
    return false;
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *)
{
    (void)remove(path);
    return 0;
}

bool ctc_remove_tree(const char *path)
{
    constexpr int MAX_OPEN_DIRECTORIES = 8;
    nftw(path, remove_entry, MAX_OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
    return remove(path) == 0 || errno == ENOENT;
}
