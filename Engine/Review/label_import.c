#include "Engine/Review/label_import.h"

#include "Engine/Review/anchoring.h"
#include "Engine/Review/assessment.h"
#include "Engine/Review/error.h"
#include "Engine/Review/input_limits.h"
#include "Engine/Review/numbering.h"

constexpr int LABEL_DECIMALS = 2;

struct CtcLabelImporter {
    const CtcReviewContext *context;
    GPtrArray *initial_views; /* the numbered CtcLesionView of each visible lesion from before the import */
    GPtrArray *views;         /* the CtcLesionView of each lesion, including hidden marks, as of the current label */
    GHashTable *matched_uids; /* of the lesions that a label without a point has been matched with, or has added */
};

/* The rows of one lesion. */
typedef struct {
    const char *name; /* nullptr if they have none */
    CtcDecision decision;
    CtcRejectionReason reason;
    CtcLesionProperties properties;
    GPtrArray *observations; /* CtcObservation, one for each row with a point */
} LabeledLesion;

CtcLabelImporter *ctc_label_importer_new(const CtcReviewContext *context)
{
    CtcLabelImporter *importer = g_new(CtcLabelImporter, 1);
    importer->context = context;
    importer->initial_views = ctc_build_visible_lesion_views(context);
    importer->views = ctc_build_lesion_views(context->review, context->result);
    importer->matched_uids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    return importer;
}

void ctc_label_importer_free(CtcLabelImporter *importer)
{
    g_ptr_array_unref(importer->initial_views);
    g_ptr_array_unref(importer->views);
    g_hash_table_unref(importer->matched_uids);
    g_free(importer);
}

bool ctc_label_check_location(const CtcLabel *label, GError **error)
{
    return label->has_point || !label->has_slice ||
           ctc_set_invalid_request_error(error, "A Slice does not locate a lesion. Give X, Y and Z.");
}

/* A label's size of 0 means that it is not given, and becomes NAN. */
static double convert_label_size(float size_mm)
{
    return size_mm > 0 ? ctc_round_to_decimals(size_mm, LABEL_DECIMALS) : NAN;
}

/* Returns the properties that the largest of @labels gives. */
static CtcLesionProperties get_labeled_properties(const GPtrArray *labels)
{
    const CtcLabel *largest = labels->pdata[0];
    for (guint i = 1; i < labels->len; i++) {
        const CtcLabel *label = labels->pdata[i];
        if (label->diameter_mm > largest->diameter_mm)
            largest = label;
    }
    return (CtcLesionProperties){
        .diameter_mm = convert_label_size(largest->diameter_mm),
        .has_morphology = largest->has_morphology,
        .morphology = largest->morphology,
        .segment = largest->segment,
    };
}

/* Returns the index of the series that @label names by its UID or its position, or -1 unless there is exactly one. */
static int find_labeled_series(const CtcLabel *label, const CtcStudyResult *result)
{
    bool has_position = label->position != CTC_POSITION_UNKNOWN;
    if (label->series_uid != nullptr)
        return ctc_find_matching_series(result, label->series_uid, nullptr, has_position ? &label->position : nullptr);
    int series_index = -1;
    for (guint i = 0; i < result->series->len; i++) {
        const CtcSeriesResult *series = ctc_study_result_get_series(result, i);
        if (series->status != CTC_STATUS_ANALYZED || (has_position && series->position != label->position))
            continue;
        if (series_index >= 0)
            return -1;
        series_index = (int)i;
    }
    return series_index;
}

/* Validates @label and, if it has a point, appends it to @observations. */
static bool append_observation(GPtrArray *observations, const CtcLabel *label, const CtcStudyResult *result,
                               GError **error)
{
    double diameter_mm = convert_label_size(label->diameter_mm);
    if (!isnan(diameter_mm) && !ctc_check_diameter_range(diameter_mm, error))
        return false;
    if (!label->has_point)
        return ctc_label_check_location(label, error);
    CtcPatientPoint center_mm = ctc_patient_point_from_vec3(label->point_mm);
    if (!ctc_check_point_range(center_mm, "Center", error))
        return false;
    int series_index = find_labeled_series(label, result);
    if (series_index < 0)
        return ctc_set_invalid_request_error(error, "It does not name exactly one of the study's series.");
    const CtcSeriesResult *series = ctc_study_result_get_series(result, series_index);
    if (!ctc_check_point_in_series(center_mm, series, error))
        return false;

    CtcLesionMeasurement measurement = ctc_make_lesion_measurement(center_mm, diameter_mm);
    measurement.height_mm = convert_label_size(label->height_mm);
    measurement.has_morphology = label->has_morphology;
    measurement.morphology = label->morphology;
    measurement.has_segment = true;
    measurement.segment = label->segment;
    g_ptr_array_add(observations, ctc_observation_new_from_reader(&measurement, series, series_index));
    return true;
}

/* Returns the existing observation that @labeled refers to, or nullptr, and sets *@owner to its lesion. */
static CtcObservation *find_existing_observation(const CtcLabelImporter *importer, const CtcObservation *labeled,
                                                 CtcDecision decision, CtcLesion **owner)
{
    CtcObservation *existing = ctc_find_overlapping_observation(importer->views, labeled, owner);
    if (existing != nullptr && decision == CTC_DECISION_REJECTED &&
        !ctc_is_same_candidate(&labeled->measurement, &existing->measurement))
        return nullptr;
    return existing;
}

/* Fails if the decided @lesion differs from @label in its decision or, if it is accepted, in a value. */
static bool check_agreement(const CtcLesion *lesion, const LabeledLesion *label, GError **error)
{
    if (lesion->decision != label->decision)
        return ctc_set_invalid_request_error(error, "A reader has decided otherwise.");
    if (lesion->decision == CTC_DECISION_REJECTED)
        return true;
    CtcLesionProperties actual = ctc_lesion_get_corrected_properties(lesion);
    CtcCorrections differences = ctc_derive_corrections(&actual, &label->properties);
    if (!ctc_has_corrections(differences))
        return true;
    const char *column = differences.has_diameter ? "DiameterMm" : differences.has_segment ? "Segment" : "Morphology";
    return ctc_set_invalid_request_error(
        error, "The review has this lesion with another %s, which an import does not overwrite.", column);
}

/* Returns the text by which a later import recognizes @label, after the reader has corrected its lesion. */
static char *format_label_key(const LabeledLesion *label)
{
    return g_strdup_printf("%.0f um %s", 1000 * label->properties.diameter_mm,
                           ctc_segment_get_name(label->properties.segment));
}

typedef enum : uint8_t {
    MATCH_NONE,
    MATCH_SIMILAR,  /* it was entered without a point too, and may have been corrected since the label was written */
    MATCH_IMPORTED, /* it was imported from an equal label */
    MATCH_EQUAL,
} MatchQuality;

static MatchQuality compare_without_point(const CtcLesionView *view, const LabeledLesion *label, const char *label_key)
{
    bool is_same_diameter = !ctc_derive_corrections(&view->properties, &label->properties).has_diameter;
    CtcSegment segment = view->properties.segment;
    if (view->lesion->decision == CTC_DECISION_ACCEPTED && is_same_diameter && segment == label->properties.segment)
        return MATCH_EQUAL;
    if (g_strcmp0(view->lesion->label_key, label_key) == 0)
        return MATCH_IMPORTED;
    /* An export names a lesion by its number. */
    g_autofree char *number = g_strdup_printf("%d", view->lesion->number);
    bool is_similar = is_same_diameter || segment == label->properties.segment || segment == CTC_SEGMENT_UNKNOWN ||
                      label->properties.segment == CTC_SEGMENT_UNKNOWN || g_strcmp0(label->name, number) == 0;
    return view->lesion->observations->len == 0 && is_similar ? MATCH_SIMILAR : MATCH_NONE;
}

/* Returns the stored lesion that best matches @label, which has no point, or nullptr. A lesion matches only one label
 * exactly, because a study may have two equal ones. */
static const CtcLesion *match_label_without_point(const CtcLabelImporter *importer, const LabeledLesion *label)
{
    g_autofree char *label_key = format_label_key(label);
    const CtcLesion *best = nullptr;
    MatchQuality best_quality = MATCH_NONE;
    for (guint i = 0; i < importer->views->len; i++) {
        const CtcLesionView *view = importer->views->pdata[i];
        if (view->lesion->uid == nullptr || g_hash_table_contains(importer->matched_uids, view->lesion->uid))
            continue;
        MatchQuality quality = compare_without_point(view, label, label_key);
        if (quality > best_quality) {
            best = view->lesion;
            best_quality = quality;
        }
    }
    if (best_quality > MATCH_SIMILAR)
        g_hash_table_add(importer->matched_uids, g_strdup(best->uid));
    return best;
}

/* Returns the first lesion at a point of @label that a reader has decided or edited, or nullptr. */
static const CtcLesion *match_label_with_points(const CtcLabelImporter *importer, const LabeledLesion *label)
{
    for (guint i = 0; i < label->observations->len; i++) {
        CtcLesion *owner = nullptr;
        if (find_existing_observation(importer, label->observations->pdata[i], label->decision, &owner) != nullptr &&
            (owner->decision != CTC_DECISION_NONE || ctc_lesion_has_edits(owner)))
            return owner;
    }
    return nullptr;
}

/* Fails unless the review already has all that @label says about @lesion. */
static bool check_label_is_stored(const CtcLabelImporter *importer, const LabeledLesion *label, const CtcLesion *lesion,
                                  GError **error)
{
    if (lesion->decision == CTC_DECISION_NONE)
        return ctc_set_invalid_request_error(error, "A reader has edited this lesion, and has yet to decide it.");
    if (!check_agreement(lesion, label, error))
        return false;
    for (guint i = 0; i < label->observations->len; i++) {
        CtcLesion *owner = nullptr;
        if (find_existing_observation(importer, label->observations->pdata[i], label->decision, &owner) == nullptr ||
            (label->decision == CTC_DECISION_ACCEPTED ? owner != lesion : owner->decision != label->decision))
            return ctc_set_invalid_request_error(error, "The review has this lesion without one of its points, and an "
                                                        "import does not change a decided lesion.");
    }
    return true;
}

/* Moves @observation from @source to @target, and updates @source in @review. */
static void move_observation(CtcReview *review, CtcObservation *observation, CtcLesion *source, CtcLesion *target)
{
    g_ptr_array_add(target->observations, ctc_observation_copy(observation));
    g_ptr_array_remove(source->observations, observation);
    if (source->observations->len == 0)
        ctc_review_remove_lesion(review, source);
    else if (source->uid != nullptr)
        ctc_review_store_lesion(review, source);
}

/* Fails unless each point of the rejecting @label has a candidate. */
static bool check_candidates_exist(const CtcLabelImporter *importer, const LabeledLesion *label, GError **error)
{
    bool has_candidates = label->observations->len > 0;
    for (guint i = 0; i < label->observations->len; i++) {
        CtcLesion *owner = nullptr;
        has_candidates &=
            find_existing_observation(importer, label->observations->pdata[i], label->decision, &owner) != nullptr;
    }
    return has_candidates || ctc_set_invalid_request_error(error, "There is no such candidate to reject.");
}

static void store_labeled_lesion(CtcLabelImporter *importer, const LabeledLesion *label)
{
    CtcReview *review = importer->context->review;
    g_autoptr(CtcLesion) lesion = ctc_lesion_new();
    for (guint i = 0; i < label->observations->len; i++) {
        CtcLesion *owner = nullptr;
        CtcObservation *existing =
            find_existing_observation(importer, label->observations->pdata[i], label->decision, &owner);
        if (existing != nullptr)
            move_observation(review, existing, owner, lesion);
        else if (label->decision == CTC_DECISION_ACCEPTED)
            g_ptr_array_add(lesion->observations, ctc_observation_copy(label->observations->pdata[i]));
    }
    CtcLesionProperties measured = ctc_lesion_get_measured_properties(lesion);
    if (label->decision == CTC_DECISION_ACCEPTED)
        lesion->corrections = ctc_derive_corrections(&measured, &label->properties);
    if (label->observations->len == 0)
        lesion->label_key = format_label_key(label);
    ctc_review_store_decision(review, lesion, label->decision, label->reason);
    if (label->observations->len == 0)
        g_hash_table_add(importer->matched_uids, g_strdup(lesion->uid));
    ctc_review_record_mark_numbers(review, importer->initial_views, importer->context->result);
    ctc_review_assign_numbers(review, importer->initial_views);
    g_ptr_array_unref(importer->views);
    importer->views = ctc_build_lesion_views(review, importer->context->result);
}

static bool import_labeled_lesion(CtcLabelImporter *importer, const LabeledLesion *label, GError **error)
{
    if (label->decision == CTC_DECISION_REJECTED && !check_candidates_exist(importer, label, error))
        return false;
    const CtcLesion *existing = label->observations->len > 0 ? match_label_with_points(importer, label)
                                                             : match_label_without_point(importer, label);
    if (existing != nullptr)
        return check_label_is_stored(importer, label, existing, error);
    if (importer->context->review->signatures->len > 0)
        return ctc_set_invalid_request_error(error, "The study is signed, and an import does not change it.");
    if (!ctc_review_check_capacity(importer->context->review, error))
        return false;
    store_labeled_lesion(importer, label);
    return true;
}

bool ctc_label_importer_add_lesion(CtcLabelImporter *importer, const GPtrArray *labels, GError **error)
{
    g_autoptr(GPtrArray) observations = g_ptr_array_new_with_free_func((GDestroyNotify)ctc_observation_free);
    for (guint i = 0; i < labels->len; i++)
        if (!append_observation(observations, labels->pdata[i], importer->context->result, error))
            return false;
    const CtcLabel *first_row = labels->pdata[0];
    LabeledLesion label = {first_row->lesion_name, CTC_DECISION_ACCEPTED, CTC_REJECTION_NONE,
                           get_labeled_properties(labels), observations};
    if (first_row->kind == CTC_LABEL_REJECTED) {
        int reason = ctc_name_table_find_value(&CTC_REJECTION_REASON_NAMES, first_row->note);
        label.decision = CTC_DECISION_REJECTED;
        label.reason = reason >= 0 ? (CtcRejectionReason)reason : CTC_REJECTION_OTHER;
    }
    return import_labeled_lesion(importer, &label, error);
}
