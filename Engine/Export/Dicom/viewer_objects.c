#include "Engine/Export/Dicom/viewer_objects.h"

#include <glib/gstdio.h>

#include "Engine/Export/Dicom/key_capture.h"
#include "Engine/Export/Dicom/length_sr.h"
#include "Engine/Export/Dicom/location_images.h"

static bool remove_file(const char *directory, const char *name)
{
    g_autofree char *path = g_build_filename(directory, name, nullptr);
    return g_remove(path) == 0;
}

/* An earlier run in `directory` may have had more lesions, whose files would appear to belong to this run. */
static void remove_key_images(const char *directory)
{
    bool removed = true;
    for (int number = 1; removed; number++) {
        g_autofree char *name = g_strdup_printf(CTC_KEY_IMAGE_FILE, number);
        removed = remove_file(directory, name);
    }
}

static bool write_key_images(const GArray *locations, bool accepted, const CtcDataSet *source, const char *directory,
                             GError **error)
{
    remove_key_images(directory);
    CtcUid series = ctc_uid_new();
    int number = 0;
    for (guint begin = 0, end = 0; begin < locations->len; begin = end) {
        while (end < locations->len && ctc_reported_locations_get_element(locations, end)->lesion ==
                                           ctc_reported_locations_get_element(locations, begin)->lesion)
            end++;
        CtcDataSet *capture = ctc_key_capture_new(ctc_reported_locations_get_element(locations, begin),
                                                  (int)(end - begin), accepted, source);
        if (capture == nullptr)
            continue;
        g_autofree char *name = g_strdup_printf(CTC_KEY_IMAGE_FILE, ++number);
        ctc_dataset_set_text(capture, CTC_TAG_SERIES_INSTANCE_UID, series.text);
        ctc_dataset_set_number(capture, CTC_TAG_INSTANCE_NUMBER, number);
        if (!ctc_object_write_and_free(capture, directory, name, error))
            return false;
    }
    return true;
}

static bool write_measurements(const GArray *locations, bool accepted, const CtcDataSet *source, const char *directory,
                               GError **error)
{
    remove_file(directory, CTC_MEASUREMENTS_FILE);
    return locations->len == 0 || ctc_object_write_and_free(ctc_length_sr_new(locations, accepted, source), directory,
                                                            CTC_MEASUREMENTS_FILE, error);
}

bool ctc_write_viewer_objects(const GArray *locations, bool accepted, const CtcDataSet *source, unsigned exports,
                              const char *directory, GError **error)
{
    return (!(exports & CTC_EXPORT_MEASUREMENTS) ||
            write_measurements(locations, accepted, source, directory, error)) &&
           (!(exports & CTC_EXPORT_KEY_IMAGES) || write_key_images(locations, accepted, source, directory, error));
}

/* Converts `refs`, the CtcCandidateRef of one marked lesion, to the form of a signed report: the candidate with the
 * largest diameter describes the lesion. Appends a location for each candidate to `locations`. */
static CtcReportedLesion *create_marked_lesion(const GArray *refs, const CtcStudy *study, GArray *locations)
{
    g_autofree char *name =
        g_strdup_printf("Lesion %d", g_array_index(refs, CtcCandidateRef, 0).candidate->lesion_number);
    CtcReportedLesion *lesion = ctc_reported_lesion_new(name, "", 0);
    for (guint i = 0; i < refs->len; i++) {
        CtcCandidateRef ref = g_array_index(refs, CtcCandidateRef, i);
        CtcCandidate candidate = ctc_candidate_round_values(ref.candidate);
        if (i == 0 || candidate.diameter_mm > lesion->diameter_mm) {
            lesion->diameter_mm = candidate.diameter_mm;
            lesion->has_morphology = true;
            lesion->morphology = candidate.morphology;
            lesion->segment = candidate.segment;
        }
        const CtcReportedObservation *reported = ctc_reported_lesion_add_observation(
            lesion, ctc_observation_new_from_candidate(&candidate, ref.series, ref.series_index),
            ctc_position_get_name(ref.series->position));
        CtcReportedLocation location =
            ctc_make_reported_location(lesion, reported, study->stacks->pdata[ref.series_index]);
        g_array_append_val(locations, location);
    }
    return lesion;
}

bool ctc_write_mark_objects(const CtcStudyResult *result, const CtcStudy *study, const CtcDataSet *source,
                            unsigned exports, const char *directory, GError **error)
{
    g_autoptr(GPtrArray) marked_lesions = ctc_study_result_list_marked_lesions(result);
    g_autoptr(GPtrArray) lesions = g_ptr_array_new_with_free_func((GDestroyNotify)ctc_reported_lesion_free);
    g_autoptr(GArray) locations = ctc_reported_locations_new();
    for (guint i = 0; i < marked_lesions->len; i++)
        g_ptr_array_add(lesions, create_marked_lesion(marked_lesions->pdata[i], study, locations));
    if (exports & CTC_EXPORT_KEY_IMAGES)
        ctc_render_location_images(locations);
    return ctc_write_viewer_objects(locations, false, source, exports, directory, error);
}
