#define _GNU_SOURCE
#include "Engine/Dicom/catalog.h"

#include <string.h>

#include "Engine/Base/files.h"
#include "Engine/Dicom/grouping.h"
#include "Engine/Dicom/isolate.h"
#include "Engine/Dicom/nifti_series.h"

/* The series UID is searched within this many bytes of the start of a file. */
constexpr int HEADER_SEARCH_BYTES = 1 << 18;

typedef struct {
    const CtcCatalog *catalog;
    GArray **images; /* an array of CtcImage for each path */
} HeaderJob;

static void read_header(int item, void *context, GByteArray *result)
{
    const char *path = ((const HeaderJob *)context)->catalog->paths->pdata[item];
    if (ctc_is_nifti_path(path))
        ctc_nifti_read_images(path, result);
    else
        ctc_header_read(path, result);
}

static void receive_header(int item, void *context, GByteArray *result)
{
    static const CtcImage crashed = {.kind = CTC_IMAGE_INVALID, .reason = "is damaged: reading its header crashed"};
    const HeaderJob *job = context;
    GArray *images = job->images[item];
    if (result == nullptr)
        g_array_append_val(images, crashed);
    else
        g_array_append_vals(images, result->data, result->len / sizeof(CtcImage));
    for (guint i = 0; i < images->len; i++) {
        CtcSlice *slice = &g_array_index(images, CtcImage, i).slice;
        slice->path = job->catalog->paths->pdata[item];
        slice->frame_cache = job->catalog->frame_cache;
    }
}

/* Returns a GArray of CtcImage for each path of `catalog`. */
static GPtrArray *read_headers(const CtcCatalog *catalog, GError **error)
{
    const GPtrArray *paths = catalog->paths;
    g_autoptr(GPtrArray) images = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < paths->len; i++)
        g_ptr_array_add(images, g_array_new(false, false, sizeof(CtcImage)));
    HeaderJob job = {catalog, (GArray **)images->pdata};
    if (!ctc_run_isolated_job(&(CtcIsolatedJob){read_header, receive_header, &job}, paths->len, error))
        return nullptr;
    return g_steal_pointer(&images);
}

static const CtcImage *get_first_image(const GPtrArray *series)
{
    return series->pdata[0];
}

static bool is_in_same_directory(const char *a, const char *b)
{
    g_autofree char *directory_a = g_path_get_dirname(a);
    g_autofree char *directory_b = g_path_get_dirname(b);
    return g_str_equal(directory_a, directory_b);
}

static bool contains_uid(GMappedFile *file, const CtcUid *uid)
{
    size_t size = file == nullptr ? 0 : MIN(g_mapped_file_get_length(file), HEADER_SEARCH_BYTES);
    size_t length = strlen(uid->text);
    if (size <= length)
        return false;
    const char *found = memmem(g_mapped_file_get_contents(file), size - 1, uid->text, length);
    return found != nullptr && !g_ascii_isdigit(found[length]) && found[length] != '.';
}

/* Infers the series of a file whose UIDs are unreadable: a series in the same directory whose UID occurs in its
 * bytes, or else the only CT series in that directory. Returns nullptr if there is neither. */
static GPtrArray *infer_series(const char *path, const GPtrArray *all_series)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, nullptr);
    GPtrArray *candidate = nullptr;
    int candidate_count = 0;
    for (guint i = 0; i < all_series->len; i++) {
        const CtcImage *image = get_first_image(all_series->pdata[i]);
        if (!is_in_same_directory(path, image->slice.path))
            continue;
        if (contains_uid(file, &image->slice.series_uid))
            return all_series->pdata[i];
        if (image->kind != CTC_IMAGE_OTHER) {
            candidate = all_series->pdata[i];
            candidate_count++;
        }
    }
    return candidate_count == 1 ? candidate : nullptr;
}

static void assign_orphans(const GPtrArray *orphans, const GPtrArray *all_series, GPtrArray *unreadable)
{
    for (guint i = 0; i < orphans->len; i++) {
        CtcImage *orphan = orphans->pdata[i];
        GPtrArray *series = infer_series(orphan->slice.path, all_series);
        g_autoptr(GError) error = ctc_file_error_new(CTC_ERROR_FAILED, orphan->slice.path, orphan->reason);
        if (series != nullptr)
            g_ptr_array_add(series, orphan);
        else
            g_ptr_array_add(unreadable, g_strdup(error->message));
    }
}

static int compare_series(const void *first, const void *second)
{
    const CtcSlice *a = &get_first_image(*(GPtrArray *const *)first)->slice;
    const CtcSlice *b = &get_first_image(*(GPtrArray *const *)second)->slice;
    int order = strcmp(a->study_uid.text, b->study_uid.text);
    if (order == 0 && a->series_number != b->series_number)
        return a->series_number < b->series_number ? -1 : 1;
    return order != 0 ? order : strcmp(a->series_uid.text, b->series_uid.text);
}

/* Returns a GPtrArray of CtcImage for each series, in the catalog's order. */
static GPtrArray *group_by_series(const GPtrArray *files, GPtrArray *unreadable)
{
    GPtrArray *all_series = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) series_by_uids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    g_autoptr(GPtrArray) orphans = g_ptr_array_new();
    for (guint f = 0; f < files->len; f++)
        for (guint i = 0; i < ((GArray *)files->pdata[f])->len; i++) {
            CtcImage *image = &g_array_index((GArray *)files->pdata[f], CtcImage, i);
            if (image->slice.study_uid.text[0] == '\0' || image->slice.series_uid.text[0] == '\0') {
                g_ptr_array_add(orphans, image);
                continue;
            }
            g_autofree char *uids = g_strjoin(" ", image->slice.study_uid.text, image->slice.series_uid.text, nullptr);
            GPtrArray *series = g_hash_table_lookup(series_by_uids, uids);
            if (series == nullptr) {
                g_ptr_array_add(all_series, series = g_ptr_array_new());
                g_hash_table_insert(series_by_uids, g_steal_pointer(&uids), series);
            }
            g_ptr_array_add(series, image);
        }
    assign_orphans(orphans, all_series, unreadable);
    g_ptr_array_sort(all_series, compare_series);
    return all_series;
}

static void study_free(CtcStudy *study)
{
    g_ptr_array_unref(study->stacks);
    g_free(study);
}

static void add_studies(CtcCatalog *catalog, const GPtrArray *all_series)
{
    CtcStudy *study = nullptr;
    for (guint i = 0; i < all_series->len; i++) {
        const CtcUid *uid = &get_first_image(all_series->pdata[i])->slice.study_uid;
        if (study == nullptr || !g_str_equal(study->uid.text, uid->text)) {
            study = g_new(CtcStudy, 1);
            *study = (CtcStudy){*uid, g_ptr_array_new_with_free_func((GDestroyNotify)ctc_stack_free)};
            g_ptr_array_add(catalog->studies, study);
        }
        ctc_frame_cache_trim(catalog->frame_cache);
        ctc_group_series(all_series->pdata[i], study->stacks);
    }
    for (guint i = 0; i < catalog->studies->len; i++)
        ctc_reject_scattered_scan(((const CtcStudy *)catalog->studies->pdata[i])->stacks);
}

CtcCatalog *ctc_catalog_scan(const char *const *paths, GError **error)
{
    g_autoptr(CtcCatalog) catalog = g_new0(CtcCatalog, 1);
    catalog->studies = g_ptr_array_new_with_free_func((GDestroyNotify)study_free);
    catalog->unreadable = g_ptr_array_new_with_free_func(g_free);
    catalog->frame_cache = ctc_frame_cache_new();
    catalog->paths = ctc_list_files(paths, catalog->unreadable, error);
    if (catalog->paths == nullptr)
        return nullptr;
    catalog->zip_input = ctc_zip_input_extract(catalog->paths, paths, catalog->unreadable);
    g_autoptr(GPtrArray) files = read_headers(catalog, error);
    if (files == nullptr)
        return nullptr;
    g_autoptr(GPtrArray) all_series = group_by_series(files, catalog->unreadable);
    add_studies(catalog, all_series);
    if (catalog->studies->len > 0)
        return g_steal_pointer(&catalog);
    bool has_cause = catalog->unreadable->len > 0;
    g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED, "No DICOM images were found.%s%s", has_cause ? " " : "",
                has_cause ? (const char *)catalog->unreadable->pdata[0] : "");
    return nullptr;
}

void ctc_catalog_free(CtcCatalog *catalog)
{
    g_ptr_array_unref(catalog->studies);
    g_ptr_array_unref(catalog->unreadable);
    g_clear_pointer(&catalog->paths, g_ptr_array_unref);
    g_clear_pointer(&catalog->zip_input, ctc_zip_input_free);
    ctc_frame_cache_free(catalog->frame_cache);
    g_free(catalog);
}

GPtrArray *ctc_catalog_get_stacks(const CtcCatalog *catalog, const char *series_uid)
{
    GPtrArray *found = g_ptr_array_new();
    for (guint s = 0; s < catalog->studies->len; s++) {
        const GPtrArray *stacks = ((const CtcStudy *)catalog->studies->pdata[s])->stacks;
        for (guint i = 0; i < stacks->len; i++) {
            CtcStack *stack = stacks->pdata[i];
            if (series_uid != nullptr ? g_str_equal(stack->series_uid.text, series_uid)
                                      : !g_error_matches(stack->error, CTC_ERROR, CTC_ERROR_NOT_CTC))
                g_ptr_array_add(found, stack);
        }
    }
    return found;
}

CtcVolume *ctc_volume_read(const char *path, GError **error)
{
    g_autoptr(CtcCatalog) catalog = ctc_catalog_scan((const char *[]){path, nullptr}, error);
    if (catalog == nullptr)
        return nullptr;
    g_autoptr(GPtrArray) stacks = ctc_catalog_get_stacks(catalog, nullptr);
    if (stacks->len == 1)
        return ctc_stack_read(stacks->pdata[0], error);
    g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED, "%s contains %u axial CT series; expected exactly one.", path,
                stacks->len);
    return nullptr;
}

static void set_ambiguous_stack_error(const GPtrArray *stacks, GError **error)
{
    g_autoptr(GString) list = g_string_new(nullptr);
    for (guint i = 0; i < stacks->len; i++) {
        const CtcStack *stack = stacks->pdata[i];
        g_string_append_printf(list, "\n  %u: series %d, %u slices, %s", i + 1, stack->series_number,
                               stack->slices->len, stack->series_uid.text);
    }
    g_set_error(error, CTC_ERROR, CTC_ERROR_USAGE, "there are %u scans: choose one with --series or --scan%s",
                stacks->len, list->str);
}

const CtcStack *ctc_catalog_select_stack(const CtcCatalog *catalog, const char *series_uid, int scan_number,
                                         GError **error)
{
    g_autoptr(GPtrArray) stacks = ctc_catalog_get_stacks(catalog, series_uid);
    if (stacks->len == 0)
        g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED, "There is no such CT series.");
    else if (scan_number == 0 && stacks->len > 1)
        set_ambiguous_stack_error(stacks, error);
    else if (scan_number < 0 || scan_number > (int)stacks->len)
        g_set_error(error, CTC_ERROR, CTC_ERROR_USAGE, "--scan must lie between 1 and %u, but is %d", stacks->len,
                    scan_number);
    else
        return stacks->pdata[MAX(scan_number - 1, 0)];
    return nullptr;
}
