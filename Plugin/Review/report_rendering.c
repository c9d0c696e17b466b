#include "Plugin/Review/report_rendering.h"

#include "Engine/Review/anchoring.h"
#include "Engine/Review/report_document_json.h"
#include "Plugin/Base/owned_string.h"
#include "Plugin/Orthanc/report_settings.h"
#include "Plugin/Process/child.h"
#include "Plugin/Review/nearby_slices.h"
#include "Plugin/Review/series_list.h"
#include "Plugin/Store/bundle.h"

#define DOCUMENT_FILE "document.json"
#define VIEW_DIRECTORY "views"

/* A key image shows the slices within the lesion's diameter, and at least within this radius. */
constexpr double MIN_KEY_IMAGE_RADIUS_MM = 35;
/* The engine's margin around those, plus one thick slice. */
constexpr double KEY_IMAGE_MARGIN_MM = 10;

/* Sets the current series UID and scan number in each observation of @lesion, copies the slices around it to @scratch,
 * and sets *@has_images if there are any. A report does not need them, so missing images are not an error.
 */
static bool add_lesion_images(const CtcScratch *scratch, const CtcReportedLesion *lesion,
                              const CtcStudySnapshot *snapshot, bool *has_images, GError **error)
{
    for (guint i = 0; i < lesion->observations->len; i++) {
        CtcReportedObservation *reported = lesion->observations->pdata[i];
        CtcObservation *observation = reported->observation;
        int series_index = ctc_observation_find_series(observation, snapshot->result);
        if (series_index < 0)
            continue;
        ctc_replace_string(&observation->series_uid,
                           ctc_study_result_get_series(snapshot->result, series_index)->series_uid);
        reported->scan_number = ctc_get_scan_number(snapshot->result, series_index);
        g_autoptr(GError) cause = nullptr;
        if (ctc_scratch_add_nearby_slices(scratch, snapshot, series_index, observation->measurement.center_mm.z,
                                          fmax(MIN_KEY_IMAGE_RADIUS_MM, lesion->diameter_mm) + KEY_IMAGE_MARGIN_MM,
                                          &cause))
            *has_images = true;
        else if (!ctc_error_has_status(cause, CTC_HTTP_UNPROCESSABLE))
            return ctc_forward_error(error, &cause);
    }
    return true;
}

/* Returns the endoluminal view in the result of @study of the candidate that has the measurement of @observation, or
 * nullptr. The caller owns it. */
static GBytes *read_stored_view(const CtcStudyReview *study, const CtcObservation *observation)
{
    int series_index = ctc_observation_find_series(observation, study->snapshot->result);
    if (series_index < 0)
        return nullptr;
    const CtcSeriesResult *series = ctc_study_result_get_series(study->snapshot->result, series_index);
    for (guint i = 0; i < series->candidates->len; i++) {
        const CtcCandidate *candidate = ctc_series_result_get_candidate(series, i);
        CtcLesionMeasurement current = ctc_candidate_get_measurement(candidate);
        if (ctc_compute_center_distance(&current, &observation->measurement) > 0 ||
            current.diameter_mm != observation->measurement.diameter_mm)
            continue;
        g_autofree char *name = g_strdup_printf("%d/%s-view.png", series_index, candidate->id);
        return ctc_bundle_read_file(study->study_id, name, nullptr, nullptr);
    }
    return nullptr;
}

/* Copies the views that the reader has seen to @scratch. The engine detects the other lesions of @report again. */
static bool add_stored_views(const CtcScratch *scratch, const CtcSignedReport *report, const CtcStudyReview *study,
                             GError **error)
{
    for (guint i = 0; i < report->lesions->len; i++) {
        const GPtrArray *observations = ((const CtcReportedLesion *)report->lesions->pdata[i])->observations;
        for (guint k = 0; k < observations->len; k++) {
            const CtcReportedObservation *reported = observations->pdata[k];
            g_autoptr(GBytes) view = read_stored_view(study, reported->observation);
            g_autofree char *path = ctc_format_report_view_path(VIEW_DIRECTORY, i, k);
            if (view != nullptr && !ctc_scratch_write_file(scratch, path, view, error))
                return false;
        }
    }
    return true;
}

CtcReportDocument *ctc_build_report_document(const CtcStudyReview *study, const json_t *image_tags)
{
    const CtcReview *review = study->context.review;
    CtcReportDocument *document =
        ctc_report_document_new(ctc_signed_report_copy(review->signed_report), ctc_review_copy(review));
    document->review->scope = ctc_build_study_scope(study->study_id, study->snapshot->inputs->all_series);
    for (int i = 0; i < CTC_STUDY_ATTRIBUTE_COUNT; i++)
        ctc_replace_string(&document->attributes[i],
                           ctc_json_get_string(image_tags, ctc_name_table_get_name(&CTC_STUDY_ATTRIBUTE_KEYWORDS, i)));
    return document;
}

static void add_option(GStrvBuilder *arguments, const char *name, const char *value)
{
    if (value != nullptr)
        g_strv_builder_add_many(arguments, name, value, nullptr);
}

static GStrv build_arguments(bool has_images)
{
    const CtcReportSettings *settings = ctc_get_report_settings();
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    g_strv_builder_add_many(arguments, "report", DOCUMENT_FILE, "--output=.", "--encapsulate", "--for-viewers",
                            "--views=" VIEW_DIRECTORY, has_images ? CTC_SCRATCH_INPUT : nullptr, nullptr);
    add_option(arguments, "--paper-size", ctc_name_table_get_name(&CTC_PAPER_SIZE_NAMES, settings->layout.paper_size));
    add_option(arguments, "--letterhead", settings->layout.letterhead);
    add_option(arguments, "--logo", settings->layout.logo_path);
    add_option(arguments, "--catalog", settings->catalog_path);
    return g_strv_builder_end(arguments);
}

CtcScratch *ctc_render_report(const CtcStudyReview *study, const json_t *image_tags, GError **error)
{
    g_autoptr(CtcReportDocument) document = ctc_build_report_document(study, image_tags);
    g_autoptr(CtcScratch) scratch = ctc_scratch_new(error);
    if (scratch == nullptr)
        return nullptr;
    bool has_images = false;
    for (guint i = 0; i < document->report->lesions->len; i++)
        if (!add_lesion_images(scratch, document->report->lesions->pdata[i], study->snapshot, &has_images, error))
            return nullptr;
    g_autoptr(json_t) json = ctc_report_document_to_json(document);
    g_autoptr(GBytes) bytes = ctc_json_to_bytes(json);
    if (!add_stored_views(scratch, document->report, study, error) ||
        !ctc_scratch_write_file(scratch, DOCUMENT_FILE, bytes, error))
        return nullptr;
    g_auto(GStrv) arguments = build_arguments(has_images);
    CtcChild child = {.scratch = scratch, .arguments = (const char *const *)arguments};
    g_autoptr(GBytes) output = ctc_child_run(&child, error);
    return output != nullptr ? g_steal_pointer(&scratch) : nullptr;
}
