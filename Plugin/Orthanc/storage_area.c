#include "Plugin/Orthanc/storage_area.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "Plugin/Orthanc/settings.h"

/* The size is not enough: a deflated JPEG 2000 file may be as large as the original. */
static bool is_plain_dicom_file(int fd, int64_t expected_size)
{
    constexpr off_t PREAMBLE_BYTES = 128;
    struct stat status;
    char prefix[4];
    return fstat(fd, &status) == 0 && status.st_size == expected_size &&
           pread(fd, prefix, sizeof prefix, PREAMBLE_BYTES) == sizeof prefix &&
           memcmp(prefix, "DICM", sizeof prefix) == 0;
}

/* Orthanc names a file by its random UUID and never modifies it, so a file of that name has the right content. */
char *ctc_storage_area_find_file(const CtcOrthancInstance *instance)
{
    const char *uuid = instance->file_uuid;
    if (!g_uuid_string_is_valid(uuid))
        return nullptr;
    g_autofree char *path =
        g_strdup_printf("%s/%.2s/%.2s/%s", ctc_get_settings()->storage_directory, uuid, uuid + 2, uuid);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return nullptr;
    bool is_usable = is_plain_dicom_file(fd, instance->file_size);
    close(fd);
    return is_usable ? g_steal_pointer(&path) : nullptr;
}
