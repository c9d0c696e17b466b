#include "Plugin/Process/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "Engine/Base/files.h"
#include "Plugin/Base/threads.h"
#include "Plugin/Orthanc/api.h"
#include "Plugin/Orthanc/settings.h"
#include "Plugin/Orthanc/storage_area.h"

#define DIRECTORY_PREFIX "orthanc-ctc-scratch-"

/* Stored results of all versions contain these texts. */
#define CREATE_ERROR_PREFIX "Could not create a scratch directory in "
#define WRITE_ERROR_PREFIX "Could not write to the scratch disk: "

/* Returns nullptr if the directory is locked or belongs to another user. */
static CtcScratch *lock_directory(const char *path)
{
    int directory_fd = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (directory_fd < 0)
        return nullptr;
    struct stat status;
    if (flock(directory_fd, LOCK_EX | LOCK_NB) != 0 || fstat(directory_fd, &status) != 0 ||
        status.st_uid != geteuid()) {
        close(directory_fd);
        return nullptr;
    }
    return g_memdup2(&(CtcScratch){g_strdup(path), directory_fd}, sizeof(CtcScratch));
}

CtcScratch *ctc_scratch_new(GError **error)
{
    const char *parent = ctc_get_settings()->scratch_directory;
    g_autofree char *path = g_build_filename(parent, DIRECTORY_PREFIX "XXXXXX", nullptr);
    CtcScratch *scratch = g_mkdtemp(path) != nullptr ? lock_directory(path) : nullptr;
    if (scratch == nullptr)
        ctc_set_http_error(error, CTC_HTTP_INTERNAL, CREATE_ERROR_PREFIX "%s: %s", parent, g_strerror(errno));
    return scratch;
}

void ctc_scratch_free(CtcScratch *scratch)
{
    if (!ctc_remove_tree(scratch->path))
        ctc_log_warning("Could not remove %s: %s", scratch->path, g_strerror(errno));
    close(scratch->directory_fd);
    g_free(scratch->path);
    g_free(scratch);
}

bool ctc_set_scratch_write_error(GError **error, const char *cause)
{
    return ctc_set_http_error(error, CTC_HTTP_INTERNAL, WRITE_ERROR_PREFIX "%s", cause);
}

/* The engine writes only to the scratch disk, and quotes the system's error. */
bool ctc_is_scratch_failure(const char *reason)
{
    return reason != nullptr &&
           (g_str_has_prefix(reason, CREATE_ERROR_PREFIX) || g_str_has_prefix(reason, WRITE_ERROR_PREFIX) ||
            strstr(reason, g_strerror(ENOSPC)) != nullptr || strstr(reason, g_strerror(EDQUOT)) != nullptr);
}

bool ctc_scratch_write_file(const CtcScratch *scratch, const char *name, GBytes *content, GError **error)
{
    g_autofree char *path = g_build_filename(scratch->path, name, nullptr);
    g_autofree char *directory = g_path_get_dirname(path);
    if (g_mkdir_with_parents(directory, S_IRWXU) != 0)
        return ctc_set_scratch_write_error(error, g_strerror(errno));
    g_autoptr(GError) cause = nullptr;
    return g_file_set_contents_full(path, g_bytes_get_data(content, nullptr), (gssize)g_bytes_get_size(content),
                                    G_FILE_SET_CONTENTS_NONE, S_IRUSR | S_IWUSR, &cause) ||
           ctc_set_scratch_write_error(error, cause->message);
}

int64_t ctc_scratch_get_available_bytes(void)
{
    struct statvfs disk;
    if (statvfs(ctc_get_settings()->scratch_directory, &disk) != 0)
        return 0;
    /* A file system without a size limit may report no blocks. */
    constexpr uint64_t UNLIMITED_BYTES = 1ULL << 60;
    return (int64_t)(disk.f_blocks > 0 ? MIN(disk.f_bavail * disk.f_frsize, UNLIMITED_BYTES) : UNLIMITED_BYTES);
}

bool ctc_scratch_check_space(int64_t size_bytes, GError **error)
{
    g_autoptr(CtcScratch) scratch = ctc_scratch_new(error);
    if (scratch == nullptr)
        return false;
    if (ctc_scratch_get_available_bytes() < size_bytes)
        return ctc_set_scratch_write_error(error, g_strerror(ENOSPC));
    /* Only a write reveals an exhausted quota. */
    g_autoptr(GBytes) content = g_bytes_new_static("", 1);
    return ctc_scratch_write_file(scratch, "write-test", content, error);
}

GBytes *ctc_scratch_read_file(const CtcScratch *scratch, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(scratch->path, name, nullptr);
    char *content = nullptr;
    size_t size = 0;
    return g_file_get_contents(path, &content, &size, error) ? g_bytes_new_take(content, size) : nullptr;
}

GBytes *ctc_scratch_take_file(const char *path, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, error);
    unlink(path);
    return file != nullptr ? g_mapped_file_get_bytes(file) : nullptr;
}

/* Returns false if the instance must be copied, which also reports any failure of the scratch disk. */
static bool link_instance(const CtcScratch *scratch, const CtcOrthancInstance *instance, const char *name)
{
    g_autofree char *target = ctc_storage_area_find_file(instance);
    return target != nullptr && (mkdirat(scratch->directory_fd, CTC_SCRATCH_INPUT, S_IRWXU) == 0 || errno == EEXIST) &&
           symlinkat(target, scratch->directory_fd, name) == 0;
}

bool ctc_scratch_add_instance(const CtcScratch *scratch, const CtcOrthancInstance *instance, GError **error)
{
    if (ctc_is_shutting_down())
        return ctc_set_http_error(error, CTC_HTTP_UNAVAILABLE, "Orthanc is shutting down");
    g_autofree char *name = g_strdup_printf(CTC_SCRATCH_INPUT "/%s.dcm", instance->id);
    /* Writing a copy through an existing link would modify the archive. */
    if (fstatat(scratch->directory_fd, name, &(struct stat){}, AT_SYMLINK_NOFOLLOW) == 0 ||
        link_instance(scratch, instance, name))
        return true;
    g_autoptr(GBytes) file = ctc_orthanc_get_bytes(error, "/instances/%s/file", instance->id);
    return file != nullptr && ctc_scratch_write_file(scratch, name, file, error);
}

bool ctc_scratch_check_links(const CtcScratch *scratch, GError **error)
{
    g_autofree char *input_path = g_build_filename(scratch->path, CTC_SCRATCH_INPUT, nullptr);
    g_autoptr(GDir) directory = g_dir_open(input_path, 0, nullptr);
    for (const char *name; directory != nullptr && (name = g_dir_read_name(directory)) != nullptr;) {
        g_autofree char *path = g_build_filename(input_path, name, nullptr);
        if (access(path, R_OK) != 0)
            return ctc_set_http_error(error, CTC_HTTP_CONFLICT, "An image was deleted or moved while it was in use");
    }
    return true;
}

void ctc_scratch_remove_abandoned(void)
{
    const char *parent = ctc_get_settings()->scratch_directory;
    g_autoptr(GDir) directory = g_dir_open(parent, 0, nullptr);
    for (const char *name; directory != nullptr && (name = g_dir_read_name(directory)) != nullptr;) {
        g_autofree char *path = g_build_filename(parent, name, nullptr);
        CtcScratch *abandoned = g_str_has_prefix(name, DIRECTORY_PREFIX) ? lock_directory(path) : nullptr;
        if (abandoned != nullptr)
            ctc_scratch_free(abandoned);
    }
}
