#define _GNU_SOURCE
#include "Engine/Dicom/zip_input.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/statvfs.h>
#include <zip.h>

#include "Engine/Dicom/slice.h"
#include "Engine/Dicom/transient_directory.h"

/* CT deflates by a factor of 2 to 4. The allowance admits small synthetic series, which deflate much better. */
constexpr uint64_t MAX_EXPANSION_FACTOR = 50;
constexpr uint64_t EXPANSION_ALLOWANCE_BYTES = 256 << 20;
constexpr zip_int64_t MAX_ENTRY_COUNT = 200000;

struct CtcZipInput {
    CtcTransientDirectory *directory;
    guint subdirectory_count;
};

typedef struct {
    CtcZipInput *input;
    zip_t *archive;
    const char *name;
    GHashTable *directories; /* maps a directory in the archive to the directory of its extracted files */
    GPtrArray *paths;
} Extraction;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(zip_t, zip_discard)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(zip_file_t, zip_fclose)

static bool is_zip_archive(const char *path, const char *const *arguments)
{
    static const char SIGNATURE[] = {'P', 'K', 3, 4};
    const char *extension = strrchr(path, '.');
    if (!g_strv_contains(arguments, path) && (extension == nullptr || g_ascii_strcasecmp(extension, ".zip") != 0))
        return false;
    g_autoptr(FILE) file = fopen(path, "rbe");
    char start[sizeof SIGNATURE];
    return file != nullptr && fread(start, sizeof start, 1, file) == 1 && memcmp(start, SIGNATURE, sizeof start) == 0;
}

static bool set_extraction_error(GError **error, const char *cause)
{
    g_set_error_literal(error, CTC_ERROR, CTC_ERROR_FAILED, cause);
    return false;
}

/* Checks the declared sizes, which copy_entry() enforces. */
static bool check_expansion(const Extraction *extraction, const char *path, GError **error)
{
    GStatBuf status;
    struct statvfs volume;
    if (g_stat(path, &status) != 0 || statvfs(extraction->input->directory->path, &volume) != 0)
        return set_extraction_error(error, g_strerror(errno));
    zip_int64_t entry_count = zip_get_num_entries(extraction->archive, 0);
    double total_bytes = 0;
    zip_stat_t entry;
    for (zip_int64_t i = 0; i < entry_count; i++)
        total_bytes += zip_stat_index(extraction->archive, i, 0, &entry) == 0 ? (double)entry.size : 0;
    uint64_t max_bytes = EXPANSION_ALLOWANCE_BYTES + MAX_EXPANSION_FACTOR * status.st_size;
    uint64_t free_bytes = (uint64_t)volume.f_bavail * volume.f_frsize;
    if (entry_count > MAX_ENTRY_COUNT)
        g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED, "it has %jd entries, and the limit is %jd",
                    (intmax_t)entry_count, (intmax_t)MAX_ENTRY_COUNT);
    else if (total_bytes > (double)max_bytes)
        g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED, "it expands to %.0f bytes, and the limit for its size is %ju",
                    total_bytes, (uintmax_t)max_bytes);
    else if (2 * total_bytes > (double)free_bytes)
        g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED,
                    "it expands to %.0f bytes, over half of the %ju that are free in %s (TMPDIR)", total_bytes,
                    (uintmax_t)free_bytes, g_get_tmp_dir());
    else
        return true;
    return false;
}

static char *create_subdirectory(const Extraction *extraction)
{
    CtcZipInput *input = extraction->input;
    char *path = g_strdup_printf("%s/%u/%s", input->directory->path, input->subdirectory_count++, extraction->name);
    g_mkdir_with_parents(path, 0700);
    return path;
}

/* Returns a new path of the form NUMBER/ARCHIVE/NAME, so that messages name the archive. Only the last component of
 * `entry_name` is used, so no entry can leave the temporary directory. */
static char *build_entry_path(const Extraction *extraction, const char *entry_name)
{
    g_autofree char *parent = g_path_get_dirname(entry_name);
    g_autofree char *name = g_path_get_basename(entry_name);
    const char *directory = g_hash_table_lookup(extraction->directories, parent);
    g_autofree char *path = directory != nullptr ? g_build_filename(directory, name, nullptr) : nullptr;
    if (path != nullptr && !g_file_test(path, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&path);
    char *new_directory = create_subdirectory(extraction);
    g_hash_table_insert(extraction->directories, g_steal_pointer(&parent), new_directory);
    return g_build_filename(new_directory, name, nullptr);
}

static bool copy_entry(zip_t *archive, const zip_stat_t *entry, const char *path, GError **error)
{
    g_autoptr(zip_file_t) source = zip_fopen_index(archive, entry->index, 0);
    if (source == nullptr)
        return set_extraction_error(error, zip_strerror(archive));
    g_autoptr(FILE) destination = fopen(path, "wbxe");
    if (destination == nullptr)
        return set_extraction_error(error, g_strerror(errno));
    char buffer[1 << 16];
    zip_int64_t size = 0;
    for (uint64_t total_size = 0; (size = zip_fread(source, buffer, sizeof buffer)) > 0;) {
        total_size += size;
        if (total_size > entry->size)
            return set_extraction_error(error, "an entry exceeds its declared size");
        if (fwrite(buffer, size, 1, destination) != 1 || fflush(destination) != 0)
            return set_extraction_error(error, g_strerror(errno));
    }
    return size == 0 || set_extraction_error(error, zip_file_strerror(source));
}

static bool extract_entry(const Extraction *extraction, zip_int64_t index, GError **error)
{
    zip_stat_t entry;
    if (zip_stat_index(extraction->archive, index, 0, &entry) != 0)
        return set_extraction_error(error, zip_strerror(extraction->archive));
    if (entry.size == 0)
        return true;
    char *path = build_entry_path(extraction, entry.name);
    g_ptr_array_add(extraction->paths, path);
    if (!copy_entry(extraction->archive, &entry, path, error))
        return false;
    return !is_zip_archive(path, (const char *[]){nullptr}) ||
           set_extraction_error(error, "it contains another archive; extract it first");
}

/* Returns a new array of the extracted paths, or nullptr with `error`. */
static GPtrArray *extract_archive(CtcZipInput *input, const char *path, GError **error)
{
    if (input->directory == nullptr)
        input->directory = ctc_transient_directory_new("ctc-zip-XXXXXX", error);
    if (input->directory == nullptr)
        return nullptr;
    int error_code = 0;
    g_autoptr(zip_t) archive = zip_open(path, ZIP_RDONLY, &error_code);
    if (archive == nullptr) {
        zip_error_t cause;
        zip_error_init_with_code(&cause, error_code);
        set_extraction_error(error, error_code == ZIP_ER_NOZIP ? "it is truncated" : zip_error_strerror(&cause));
        zip_error_fini(&cause);
        return nullptr;
    }
    g_autofree char *name = g_path_get_basename(path);
    g_autoptr(GHashTable) directories = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    const Extraction extraction = {input, archive, name, directories, paths};
    if (!check_expansion(&extraction, path, error))
        return nullptr;
    for (zip_int64_t i = 0; i < zip_get_num_entries(archive, 0); i++)
        if (!extract_entry(&extraction, i, error))
            return nullptr;
    return g_steal_pointer(&paths);
}

CtcZipInput *ctc_zip_input_extract(GPtrArray *files, const char *const *arguments, GPtrArray *error_messages)
{
    CtcZipInput *input = nullptr;
    for (guint i = files->len; i-- > 0;) {
        if (!is_zip_archive(files->pdata[i], arguments))
            continue;
        if (input == nullptr)
            input = g_new0(CtcZipInput, 1);
        g_autofree char *path = g_ptr_array_steal_index(files, i);
        g_autoptr(GError) cause = nullptr;
        GPtrArray *paths = extract_archive(input, path, &cause);
        if (paths != nullptr) {
            g_ptr_array_extend_and_steal(files, paths);
            continue;
        }
        g_autofree char *reason = g_strconcat("is a ZIP archive that cannot be extracted: ", cause->message, nullptr);
        g_autoptr(GError) error = ctc_file_error_new(CTC_ERROR_FAILED, path, reason);
        g_ptr_array_add(error_messages, g_strdup(error->message));
    }
    return input;
}

void ctc_zip_input_free(CtcZipInput *input)
{
    g_clear_pointer(&input->directory, ctc_transient_directory_free);
    g_free(input);
}
