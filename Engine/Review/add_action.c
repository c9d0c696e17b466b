#include "Engine/Review/add_action.h"

#include "Engine/Review/assessment.h"
#include "Engine/Review/error.h"
#include "Engine/Review/input_limits.h"
#include "Engine/Review/lesion_edit.h"

/* Two fits of one lesion differ in diameter by less than this factor. */
constexpr double MAX_DIAMETER_RATIO = 2;

/* Sets the segment and the distance from the anus of @measurement, if it lies near the series' centerline. */
static void locate_measurement(CtcLesionMeasurement *measurement, int series_index, const CtcActionCallbacks *callbacks)
{
    g_autoptr(CtcStoredCenterline) centerline = callbacks->load_centerline(series_index, callbacks->data);
    if (centerline == nullptr || !centerline->from_anus)
        return;
    const CtcCenterlineSample *sample =
        ctc_stored_centerline_find_nearest_sample(centerline, ctc_patient_point_to_vec3(measurement->center_mm));
    if (sample == nullptr)
        return;
    measurement->has_segment = true;
    measurement->segment = sample->segment;
    measurement->distance_from_anus_mm = sample->distance_mm;
}

/* Returns a new observation at the point of @action. The engine measures it unless @action has a diameter. */
static CtcObservation *create_point_observation(const CtcAction *action, const CtcStudyResult *result,
                                                const CtcActionCallbacks *callbacks, GError **error)
{
    if (!ctc_check_series_index(action->series_index, result, error))
        return nullptr;
    int series_index = (int)action->series_index;
    const CtcCorrections *entered = &action->corrections.values;
    const CtcSeriesResult *series = ctc_study_result_get_series(result, series_index);
    if (entered->has_diameter && !ctc_check_point_in_series(action->point_mm, series, error))
        return nullptr;
    CtcLesionMeasurement measurement = ctc_make_lesion_measurement(action->point_mm, entered->diameter_mm);
    if (!entered->has_diameter) {
        CtcCandidate candidate;
        if (!callbacks->measure_point(series_index, action->point_mm, &candidate, callbacks->data, error))
            return nullptr;
        measurement = ctc_candidate_get_measurement(&candidate);
    }
    if (series->status == CTC_STATUS_ANALYZED)
        locate_measurement(&measurement, series_index, callbacks);
    CtcObservation *observation = ctc_observation_new_from_reader(&measurement, series, series_index);
    observation->has_seed_point = !entered->has_diameter;
    observation->seed_point_mm = action->point_mm;
    return observation;
}

/* Returns the observation in @views that stands for @observation and sets *@owner to its lesion, or returns nullptr. An
 * untouched, unmarked candidate of a very different size only shares its center, as a fold does with a polyp on it. */
static const CtcObservation *find_existing_observation(const GPtrArray *views, const CtcObservation *observation,
                                                       CtcLesion **owner)
{
    CtcLesion *lesion = nullptr;
    const CtcObservation *existing = ctc_find_overlapping_observation(views, observation, &lesion);
    if (existing == nullptr)
        return nullptr;
    double ratio = existing->measurement.diameter_mm / observation->measurement.diameter_mm;
    if (observation->has_seed_point && lesion->uid == nullptr && !existing->anchor->marked &&
        fmax(ratio, 1 / ratio) > MAX_DIAMETER_RATIO)
        return nullptr;
    *owner = lesion;
    return existing;
}

bool ctc_preview_add_action(const CtcAction *action, const CtcReviewContext *context,
                            const CtcActionCallbacks *callbacks, CtcAddPreview *preview, GError **error)
{
    g_autoptr(CtcObservation) observation = create_point_observation(action, context->result, callbacks, error);
    if (observation == nullptr)
        return false;
    g_autoptr(GPtrArray) views = ctc_build_lesion_views(context->review, context->result);
    CtcLesion *lesion = nullptr;
    const CtcObservation *existing = find_existing_observation(views, observation, &lesion);
    *preview = (CtcAddPreview){.measurement = (existing != nullptr ? existing : observation)->measurement};
    g_autoptr(GPtrArray) visible_views = ctc_build_visible_lesion_views(context);
    for (guint i = 0; i < views->len; i++) {
        const CtcLesionView *view = views->pdata[i];
        if (view->lesion == lesion && ctc_find_lesion_view(visible_views, view->id) != nullptr)
            preview->lesion_id = g_strdup(view->id);
    }
    return true;
}

void ctc_add_preview_clear(CtcAddPreview *preview)
{
    g_clear_pointer(&preview->lesion_id, g_free);
}

bool ctc_apply_add_action(const CtcAction *action, const CtcReviewContext *context, const CtcActionCallbacks *callbacks,
                          char **added_uid, GError **error)
{
    if (!ctc_review_check_capacity(context->review, error))
        return false;
    if (!action->has_point && !action->corrections.values.has_diameter)
        return ctc_set_invalid_request_error(error, "Add needs a Point to measure at, or a DiameterMm.");
    g_autoptr(CtcLesion) new_lesion = ctc_lesion_new();
    CtcLesion *lesion = new_lesion;
    /* These include hidden marks, so that a polyp is never counted twice. */
    g_autoptr(GPtrArray) views = ctc_build_lesion_views(context->review, context->result);
    if (action->has_point) {
        CtcObservation *observation = create_point_observation(action, context->result, callbacks, error);
        if (observation == nullptr)
            return false;
        g_ptr_array_add(new_lesion->observations, observation);
        if (find_existing_observation(views, observation, &lesion) != nullptr &&
            lesion->decision == CTC_DECISION_REJECTED)
            return ctc_set_invalid_request_error(
                error, "The lesion at that point has been rejected. Accept it to reverse the rejection.");
    }
    if (!ctc_lesion_apply_edit(lesion, &action->corrections, error))
        return false;
    ctc_review_store_decision(context->review, lesion, CTC_DECISION_ACCEPTED, CTC_REJECTION_NONE);
    *added_uid = g_strdup(lesion->uid);
    return true;
}
