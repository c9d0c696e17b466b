#include "Plugin/Review/measurement.h"

#include "Engine/Review/anchoring.h"
#include "Engine/Review/lesion_view.h"
#include "Plugin/Base/json.h"
#include "Plugin/Review/nearby_slices.h"
#include "Plugin/Store/bundle.h"

static bool measure_point(int series_index, CtcPatientPoint point_mm, CtcCandidate *candidate, void *data,
                          GError **error)
{
    const CtcStudyReview *study = data;
    g_autoptr(CtcScratch) scratch = ctc_scratch_new(error);
    return scratch != nullptr &&
           ctc_measure_in_nearby_slices(scratch, study->snapshot, series_index, point_mm, 0, candidate, error);
}

static CtcStoredCenterline *load_centerline(int series_index, void *data)
{
    const CtcStudyReview *study = data;
    g_autofree char *file_name = g_strdup_printf("%d/colon.json", series_index);
    g_autoptr(GBytes) file = ctc_bundle_read_file(study->study_id, file_name, nullptr, nullptr);
    g_autoptr(json_t) json = ctc_json_from_bytes(file, nullptr);
    return json != nullptr ? ctc_stored_centerline_from_json(json, nullptr) : nullptr;
}

CtcActionCallbacks ctc_make_action_callbacks(CtcStudyReview *study)
{
    return (CtcActionCallbacks){measure_point, load_centerline, study};
}

/* Returns the observation in @views with @reader_id if the engine measured it and its series exists, or nullptr. */
static const CtcObservation *find_measured_observation(const GPtrArray *views, const char *reader_id)
{
    for (guint i = 0; i < views->len; i++) {
        const CtcLesionView *view = views->pdata[i];
        for (guint j = 0; j < view->lesion->observations->len; j++) {
            const CtcObservation *observation = view->lesion->observations->pdata[j];
            if (g_strcmp0(observation->reader_id, reader_id) == 0 && observation->anchor->files != nullptr)
                return observation;
        }
    }
    return nullptr;
}

/* Returns a new scratch directory with the images of @observation. Its seed point reproduces it exactly, unless another
 * version of the engine or another model measured it; then the fit with its center and diameter is rendered. */
static CtcScratch *render_observation(const CtcStudySnapshot *snapshot, const CtcObservation *observation,
                                      GError **error)
{
    const CtcLesionMeasurement *stored = &observation->measurement;
    int series_index = observation->anchor->series_index;
    CtcCandidate candidate;
    g_autoptr(CtcScratch) scratch = ctc_scratch_new(error);
    if (scratch == nullptr)
        return nullptr;
    if (ctc_measure_in_nearby_slices(scratch, snapshot, series_index, observation->seed_point_mm, 0, &candidate,
                                     nullptr)) {
        CtcLesionMeasurement current = ctc_candidate_get_measurement(&candidate);
        if (ctc_is_same_candidate(stored, &current))
            return g_steal_pointer(&scratch);
    }
    g_autoptr(CtcScratch) retry_scratch = ctc_scratch_new(error);
    if (retry_scratch == nullptr ||
        !ctc_measure_in_nearby_slices(retry_scratch, snapshot, series_index, stored->center_mm, stored->diameter_mm,
                                      &candidate, error))
        return nullptr;
    return g_steal_pointer(&retry_scratch);
}

/* The images of a reader's measurement are rendered on each request, so that /modify need not migrate them. */
bool ctc_handle_get_measurement_file(const CtcRequest *request, GError **error)
{
    g_autoptr(CtcStudyReview) study = ctc_study_review_open(request->groups[0], error);
    if (study == nullptr)
        return false;
    g_autoptr(GPtrArray) views = ctc_build_lesion_views(study->context.review, study->context.result);
    const CtcObservation *observation = find_measured_observation(views, request->groups[1]);
    if (observation == nullptr)
        return ctc_set_http_error(error, CTC_HTTP_NOT_FOUND, "The study has no such measurement.");
    g_autoptr(CtcScratch) scratch = render_observation(study->snapshot, observation, error);
    if (scratch == nullptr)
        return false;
    const char *file_name = request->groups[2];
    g_autoptr(GBytes) file = ctc_scratch_read_file(scratch, file_name, error);
    return ctc_response_send_bytes(request, file,
                                   g_str_has_suffix(file_name, ".png") ? "image/png" : "application/json");
}
