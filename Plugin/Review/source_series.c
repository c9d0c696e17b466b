#include "Plugin/Review/source_series.h"

#include <string.h>

#include "Plugin/Orthanc/api.h"

#define FRAME_OF_REFERENCE_URI "/instances/%s/content/0020-0052"
#define FIRST_FRAME_URI "/instances/%s/frames/0/raw"

/* Returns Orthanc's records of the series that agree with the record @series in indexed tags that a move retains. */
static json_t *find_similar_series(const json_t *series, GError **error)
{
    static const char *const TAG_NAMES[] = {"Modality", "SeriesNumber", "SeriesDate", "SeriesTime",
                                            "SeriesDescription"};
    json_t *query = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(TAG_NAMES); i++) {
        const char *value = ctc_orthanc_get_main_tag(series, TAG_NAMES[i]);
        /* These characters denote a list, a wildcard or a range. */
        if (value[0] != '\0' && strpbrk(value, "\\*?-") == nullptr)
            json_object_set_new(query, TAG_NAMES[i], json_string(value));
    }
    g_autoptr(json_t) request = json_pack("{ss sb so}", "Level", "Series", "Expand", true, "Query", query);
    g_autoptr(GBytes) body = ctc_json_to_bytes(request);
    return ctc_orthanc_post_bytes("/tools/find", body, error);
}

typedef struct {
    const char *position;
    GBytes *frame_of_reference; /* nullptr if the image has none */
    GBytes *pixels;             /* nullptr if they cannot be read */
} Image;

static bool are_bytes_equal(GBytes *a, GBytes *b)
{
    return a == nullptr || b == nullptr ? a == b : g_bytes_equal(a, b);
}

static bool contains_image(const json_t *series, const Image *image)
{
    const char *first_id = json_string_value(json_array_get(json_object_get(series, "Instances"), 0));
    if (first_id == nullptr)
        return false;
    g_autoptr(GBytes) frame_of_reference = ctc_orthanc_get_bytes(nullptr, FRAME_OF_REFERENCE_URI, first_id);
    if (!are_bytes_equal(frame_of_reference, image->frame_of_reference))
        return false;
    g_autoptr(GPtrArray) instances = ctc_orthanc_list_instances(ctc_json_get_string(series, "ID"), nullptr);
    for (guint i = 0; instances != nullptr && i < instances->len; i++) {
        const CtcOrthancInstance *instance = instances->pdata[i];
        if (!g_str_equal(instance->position, image->position))
            continue;
        g_autoptr(GBytes) pixels = ctc_orthanc_get_bytes(nullptr, FIRST_FRAME_URI, instance->id);
        if (are_bytes_equal(pixels, image->pixels) && (pixels != nullptr || frame_of_reference != nullptr))
            return true;
    }
    return false;
}

GPtrArray *ctc_find_source_series(const char *series_id, const char *instance_id, GError **error)
{
    g_autoptr(json_t) series = ctc_orthanc_get_json(error, "/series/%s", series_id);
    g_autoptr(json_t) instance =
        series != nullptr ? ctc_orthanc_get_json(error, "/instances/%s", instance_id) : nullptr;
    g_autoptr(json_t) candidates = instance != nullptr ? find_similar_series(series, error) : nullptr;
    if (candidates == nullptr)
        return nullptr;
    g_autoptr(GBytes) frame_of_reference = ctc_orthanc_get_bytes(nullptr, FRAME_OF_REFERENCE_URI, instance_id);
    g_autoptr(GBytes) pixels = ctc_orthanc_get_bytes(nullptr, FIRST_FRAME_URI, instance_id);
    Image image = {ctc_orthanc_get_main_tag(instance, "ImagePositionPatient"), frame_of_reference, pixels};
    GPtrArray *sources = g_ptr_array_new_with_free_func((GDestroyNotify)ctc_orthanc_series_free);
    for (size_t i = 0; i < json_array_size(candidates); i++) {
        const json_t *candidate = json_array_get(candidates, i);
        if (ctc_json_member_equals(candidate, "ParentStudy", ctc_json_get_string(series, "ParentStudy")) ||
            !contains_image(candidate, &image))
            continue;
        CtcOrthancSeries *source = ctc_orthanc_read_series(ctc_json_get_string(candidate, "ID"), nullptr);
        if (source != nullptr)
            g_ptr_array_add(sources, source);
    }
    return sources;
}
