/* Applies each line of the input to one study's review. A line is the body of an action; or a review that is embedded
 * in an SR, if it has a FormatVersion; or a JSON array with one string, the labels CSV of one lesion. */
#include <stdint.h>

#include "Engine/Review/action_json.h"
#include "Engine/Review/label_import.h"
#include "Engine/Review/prior_study.h"
#include "Engine/Review/review_json.h"
#include "Engine/Review/revision_json.h"
#include "Engine/Review/signing.h"
#include "Engine/Review/view_json.h"

static void append_series(CtcStudyResult *result, const char *uid, CtcPosition position, char candidate_id,
                          int lesion_number)
{
    CtcCandidate candidate = {.id = {candidate_id},
                              .marked = true,
                              .score = 0.9,
                              .diameter_mm = 8,
                              .volume_mm3 = 100,
                              .morphology = CTC_MORPHOLOGY_FLAT,
                              .segment = CTC_SEGMENT_SIGMOID,
                              .lesion_number = lesion_number};
    CtcSeriesResult *series = ctc_series_result_new(uid, CTC_STATUS_ANALYZED, nullptr);
    series->position = position;
    g_array_append_val(series->candidates, candidate);
    g_ptr_array_add(result->series, series);
}

/* Returns a prior study with one 6 mm lesion, whose Id is "P". */
static CtcPriorStudy *create_prior_study(const CtcStudyResult *result)
{
    g_autoptr(CtcReview) review = ctc_review_new();
    g_autoptr(CtcLesion) lesion = ctc_lesion_new();
    lesion->uid = g_strdup("P");
    lesion->corrections = (CtcCorrections){.has_diameter = true, .diameter_mm = 6};
    ctc_review_store_decision(review, lesion, CTC_DECISION_ACCEPTED, CTC_REJECTION_NONE);
    g_autoptr(GArray) image_counts = g_array_new(false, false, sizeof(guint));
    g_autoptr(GPtrArray) priors = g_ptr_array_new();
    g_autoptr(CtcStudyResult) empty_result = ctc_study_result_new("1", "model", 0.5);
    CtcReviewContext context = {
        .review = review, .result = empty_result, .image_counts = image_counts, .priors = priors};
    g_assert_true(ctc_review_sign_report(&context, &(CtcSigningRequest){"Reader", "", true}, nullptr));
    return ctc_prior_study_new("earlier", "20240131", review, result);
}

static bool measure_point(int, CtcPatientPoint point_mm, CtcCandidate *candidate, void *, GError **)
{
    *candidate = (CtcCandidate){.center_mm = ctc_patient_point_to_vec3(point_mm), .diameter_mm = 7};
    return true;
}

static CtcStoredCenterline *load_no_centerline(int, void *)
{
    return nullptr;
}

static void import_labels(const CtcReviewContext *context, const json_t *csv)
{
    if (!json_is_string(csv))
        return;
    g_autoptr(GArray) labels = ctc_labels_parse_csv(json_string_value(csv), json_string_length(csv), nullptr);
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (guint i = 0; labels != nullptr && i < labels->len; i++) {
        CtcLabel *label = &g_array_index(labels, CtcLabel, i);
        if (label->kind == g_array_index(labels, CtcLabel, 0).kind &&
            (label->kind == CTC_LABEL_LESION || label->kind == CTC_LABEL_REJECTED))
            g_ptr_array_add(rows, label);
    }
    if (rows->len == 0)
        return;
    g_autoptr(CtcLabelImporter) importer = ctc_label_importer_new(context);
    g_autoptr(GError) error = nullptr;
    bool is_imported = ctc_label_importer_add_lesion(importer, rows, &error);
    g_assert_true(is_imported == (error == nullptr));
}

static void apply_request(const CtcReviewContext *context, json_t *request)
{
    g_autofree char *revision = ctc_compute_view_revision(context);
    json_object_update_missing_new(request, json_pack("{ss}", "Revision", revision));
    /* The Id of an added lesion is random, so an integer selects a lesion by its index. */
    g_autoptr(GPtrArray) views = ctc_build_visible_lesion_views(context);
    const json_t *index = json_object_get(request, "Lesion");
    if (json_is_integer(index) && (size_t)json_integer_value(index) < views->len) {
        const CtcLesionView *view = views->pdata[json_integer_value(index)];
        json_object_set_new(request, "Lesion", json_string(view->id));
    }
    g_autoptr(CtcReview) original = ctc_review_copy(context->review);
    g_autoptr(GError) error = nullptr;
    g_autoptr(CtcAction) action = ctc_action_from_json(request, context, &error);
    g_autofree char *added_uid = nullptr;
    CtcActionCallbacks callbacks = {measure_point, load_no_centerline, nullptr};
    bool is_applied = action != nullptr && ctc_action_apply(action, context, &callbacks, &added_uid, &error);
    g_assert_true(is_applied == (error == nullptr));
    g_assert_true(is_applied || ctc_review_is_equal(context->review, original));
}

static void apply_line(const CtcReviewContext *context, json_t *json)
{
    if (json_is_array(json)) {
        import_labels(context, json_array_get(json, 0));
    } else if (json_object_get(json, "FormatVersion") != nullptr) {
        g_autoptr(CtcReview) embedded = ctc_review_from_json(json, nullptr);
        if (embedded != nullptr)
            ctc_review_import_signature(context->review, embedded);
    } else {
        apply_request(context, json);
    }
}

/* Asserts that the review of @context can be stored, read again and shown. */
static void assert_review_round_trip(CtcReviewContext *context)
{
    g_autofree char *text = ctc_review_format_json(context->review);
    g_autoptr(json_t) stored = json_loads(text, 0, nullptr);
    g_autoptr(GError) error = nullptr;
    ctc_review_free(context->review);
    context->review = ctc_review_from_json(stored, &error);
    g_assert_no_error(error);
    g_autoptr(CtcReviewView) view = ctc_review_view_new(context);
    g_autoptr(json_t) json = ctc_review_view_to_json(view, nullptr);
    g_assert_true(json_is_string(json_object_get(json, "Text")));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(CtcStudyResult) result = ctc_study_result_new("1", "model", 0.5);
    append_series(result, "1.1", CTC_POSITION_SUPINE, 'A', 1);
    append_series(result, "1.2", CTC_POSITION_PRONE, 'B', 1);
    append_series(result, "1.3", CTC_POSITION_UNKNOWN, 'C', 2);
    g_autoptr(GArray) image_counts = g_array_new(false, false, sizeof(guint));
    g_autoptr(GPtrArray) priors = g_ptr_array_new_with_free_func((GDestroyNotify)ctc_prior_study_free);
    g_ptr_array_add(priors, create_prior_study(result));
    CtcReviewContext context = {
        .review = ctc_review_new(), .result = result, .image_counts = image_counts, .priors = priors};

    g_autofree char *text = g_strndup(size > 0 ? (const char *)data : "", size);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line != nullptr; line++) {
        g_autoptr(json_t) json = json_loads(*line, 0, nullptr);
        if (json == nullptr)
            continue;
        apply_line(&context, json);
        assert_review_round_trip(&context);
    }
    ctc_review_free(context.review);
    return 0;
}
