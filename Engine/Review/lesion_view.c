#include "Engine/Review/lesion_view.h"

#include <string.h>

#include "Engine/Model/series_selection.h"
#include "Engine/Review/anchoring.h"

/* Anchors a stored observation for which the result has no candidate, or which a reader measured. */
static CtcObservation *anchor_stored_measurement(const CtcObservation *stored, const CtcCandidate *candidate,
                                                 const CtcStudyResult *result, int series_index)
{
    CtcObservation *observation = ctc_observation_copy_without_anchor(stored);
    observation->anchor = g_new0(CtcAnchor, 1);
    observation->anchor->series_index = series_index;
    if (series_index < 0) {
        observation->anchor->origin = CTC_ORIGIN_IMAGES_GONE;
        return observation;
    }
    observation->anchor->origin = stored->reader_id != nullptr ? CTC_ORIGIN_READER : CTC_ORIGIN_EARLIER;

    /* The reader may have measured before the analysis determined the position and the segment. */
    const CtcSeriesResult *series = ctc_study_result_get_series(result, series_index);
    if (series->status == CTC_STATUS_ANALYZED)
        observation->position = series->position;
    if (candidate != nullptr) {
        observation->anchor->lesion_number = candidate->lesion_number;
        observation->measurement.has_segment = true;
        observation->measurement.segment = candidate->segment;
        observation->measurement.distance_from_anus_mm = candidate->distance_from_anus_mm;
    }
    if (stored->has_seed_point && stored->reader_id != nullptr)
        observation->anchor->files = g_strdup_printf("review/pictures/%s/M", stored->reader_id);
    return observation;
}

/* Moves the measurement of @observation to its anchor, and restores @accepted. The score and the location along the
 * colon are not part of what the reader accepted, unless the new location is in another segment. */
static void retain_accepted_measurement(CtcObservation *observation, const CtcLesionMeasurement *accepted)
{
    CtcLesionMeasurement current = observation->measurement;
    observation->anchor->has_remeasurement = true;
    observation->anchor->remeasurement = current;
    observation->measurement = *accepted;
    observation->measurement.score = current.score;
    if (accepted->segment != CTC_SEGMENT_UNKNOWN && accepted->segment != current.segment)
        return;
    observation->measurement.segment = current.segment;
    observation->measurement.distance_from_anus_mm = current.distance_from_anus_mm;
}

/* The engine's current measurement replaces its earlier one, but never one that a reader made or accepted. */
static CtcLesion *anchor_lesion(const CtcLesion *stored, const CtcStudyResult *result, GHashTable *associations)
{
    CtcLesion *lesion = ctc_lesion_copy_without_observations(stored);
    for (guint i = 0; i < stored->observations->len; i++) {
        const CtcObservation *source = stored->observations->pdata[i];
        const CtcCandidate *candidate = g_hash_table_lookup(associations, source);
        int series_index = ctc_observation_find_series(source, result);
        CtcObservation *observation = nullptr;
        if (candidate != nullptr && source->reader_id == nullptr) {
            const CtcSeriesResult *series = ctc_study_result_get_series(result, series_index);
            observation = ctc_observation_new_from_candidate(candidate, series, series_index);
            if (stored->decision == CTC_DECISION_ACCEPTED)
                retain_accepted_measurement(observation, &source->measurement);
        } else {
            observation = anchor_stored_measurement(source, candidate, result, series_index);
            observation->anchor->id = g_strdup_printf("%s-%u", stored->uid, i);
        }
        g_ptr_array_add(lesion->observations, observation);
    }
    return lesion;
}

bool ctc_lesion_has_candidate_number(const CtcLesion *lesion, int lesion_number)
{
    for (guint i = 0; i < lesion->observations->len; i++) {
        const CtcObservation *observation = lesion->observations->pdata[i];
        if (lesion_number > 0 && observation->anchor->lesion_number == lesion_number)
            return true;
    }
    return false;
}

static bool is_marked(const CtcLesion *lesion)
{
    for (guint i = 0; i < lesion->observations->len; i++)
        if (((const CtcObservation *)lesion->observations->pdata[i])->anchor->marked)
            return true;
    return false;
}

static CtcLesion *find_or_append_lesion(GPtrArray *lesions, int lesion_number)
{
    for (guint i = 0; i < lesions->len; i++)
        if (ctc_lesion_has_candidate_number(lesions->pdata[i], lesion_number))
            return lesions->pdata[i];
    CtcLesion *lesion = ctc_lesion_new();
    g_ptr_array_add(lesions, lesion);
    return lesion;
}

/* Returns whether @repeat shows the lesion of @original again, in another reconstruction of the same position. Unless
 * the series of @repeat is superseded, a clearly different measurement is new information, and no repeat. */
static bool is_repeat_of(const CtcObservation *repeat, const CtcObservation *original, const CtcStudyResult *result)
{
    int series_index = repeat->anchor->series_index, original_index = original->anchor->series_index;
    if (original_index < 0 || original_index == series_index || repeat->position == CTC_POSITION_UNKNOWN ||
        repeat->position != original->position)
        return false;
    if (ctc_is_series_superseded(result, ctc_study_result_get_series(result, series_index)))
        return repeat->anchor->lesion_number == original->anchor->lesion_number ||
               ctc_is_same_lesion(&original->measurement, &repeat->measurement);
    return !ctc_is_series_superseded(result, ctc_study_result_get_series(result, original_index)) &&
           ctc_is_same_candidate(&original->measurement, &repeat->measurement);
}

static bool has_original(const CtcLesion *lesion, const CtcObservation *repeat, const CtcStudyResult *result)
{
    for (guint i = 0; i < lesion->observations->len; i++)
        if (is_repeat_of(repeat, lesion->observations->pdata[i], result))
            return true;
    return false;
}

typedef struct {
    const CtcStudyResult *result;
    GHashTable *associations;
    const GPtrArray *stored_views; /* CtcLesionView */
    GPtrArray *lesions;            /* CtcLesion; has no free function */
} CandidateGrouping;

/* A repeat of a stored lesion is not offered again. A repeat in a superseded series is not even added to an untouched
 * lesion, as it would set its size, unless it is the only mark. */
static bool is_redundant(const CandidateGrouping *grouping, const CtcObservation *observation, bool is_superseded)
{
    for (guint i = 0; i < grouping->stored_views->len; i++) {
        const CtcLesionView *view = grouping->stored_views->pdata[i];
        if (has_original(view->lesion, observation, grouping->result))
            return true;
    }
    for (guint i = 0; is_superseded && i < grouping->lesions->len; i++) {
        const CtcLesion *lesion = grouping->lesions->pdata[i];
        if (has_original(lesion, observation, grouping->result) && (is_marked(lesion) || !observation->anchor->marked))
            return true;
    }
    return false;
}

/* Groups the untouched candidates of the series that are, or are not, superseded by their lesion_number. */
static void group_candidates(const CandidateGrouping *grouping, bool is_superseded)
{
    for (guint i = 0; i < grouping->result->series->len; i++) {
        const CtcSeriesResult *series = ctc_study_result_get_series(grouping->result, i);
        if (ctc_is_series_superseded(grouping->result, series) != is_superseded)
            continue;
        for (guint j = 0; j < series->candidates->len; j++) {
            const CtcCandidate *candidate = ctc_series_result_get_candidate(series, j);
            g_autoptr(CtcObservation) observation = ctc_observation_new_from_candidate(candidate, series, (int)i);
            if (g_hash_table_contains(grouping->associations, candidate) ||
                is_redundant(grouping, observation, is_superseded))
                continue;
            CtcLesion *lesion = find_or_append_lesion(grouping->lesions, candidate->lesion_number);
            g_ptr_array_add(lesion->observations, g_steal_pointer(&observation));
        }
    }
}

/* Takes ownership of @lesion. */
static CtcLesionView *create_view(CtcLesion *lesion)
{
    CtcLesionView *view = g_new0(CtcLesionView, 1);
    view->lesion = lesion;
    view->marked = is_marked(lesion);
    if (lesion->uid == nullptr)
        lesion->was_unmarked = !view->marked;
    view->added = true;
    view->score = NAN;
    for (guint i = 0; i < lesion->observations->len; i++) {
        const CtcObservation *observation = lesion->observations->pdata[i];
        view->added &= observation->reader_id != nullptr;
        if (observation->anchor->origin != CTC_ORIGIN_CANDIDATE)
            continue;
        view->score = fmax(view->score, observation->measurement.score);
        if (view->id == nullptr)
            view->id = g_strdup(observation->anchor->id);
    }
    if (view->id == nullptr)
        view->id = g_strdup(lesion->uid);
    view->properties = ctc_lesion_get_corrected_properties(lesion);
    view->growths = g_array_new(false, false, sizeof(CtcGrowth));
    return view;
}

static void free_view(void *data)
{
    CtcLesionView *view = data;
    ctc_lesion_free(view->lesion);
    g_free(view->id);
    g_array_unref(view->growths);
    g_free(view->suggested_join_id);
    g_free(view);
}

/* A rejected candidate that the result no longer has is hidden. It stays stored, as a later result may have it. */
static bool is_obsolete(const CtcLesionView *view)
{
    return view->lesion->decision == CTC_DECISION_REJECTED && isnan(view->score) && !view->added;
}

/* Scores are from 0 to 1, so marks get 3 to 4, lesions without a candidate 2, and unmarked candidates 0 to 1. */
static double compute_sort_key(const CtcLesionView *view)
{
    return isnan(view->score) ? 2 : view->score + (view->marked ? 3 : 0);
}

/* Lesions without a candidate compare equal, so a stable sort keeps them in the order in which they were stored. */
static int compare_views(const void *first, const void *second)
{
    const CtcLesionView *a = *(void *const *)first, *b = *(void *const *)second;
    double key_a = compute_sort_key(a), key_b = compute_sort_key(b);
    if (key_a != key_b)
        return key_a > key_b ? -1 : 1;
    return isnan(a->score) ? 0 : strcmp(a->id, b->id);
}

GPtrArray *ctc_build_lesion_views(const CtcReview *review, const CtcStudyResult *result)
{
    g_autoptr(GHashTable) associations = ctc_associate_observations(review->lesions, result);
    GPtrArray *views = g_ptr_array_new_with_free_func(free_view);
    for (guint i = 0; i < review->lesions->len; i++) {
        CtcLesionView *view = create_view(anchor_lesion(review->lesions->pdata[i], result, associations));
        if (is_obsolete(view))
            free_view(view);
        else
            g_ptr_array_add(views, view);
    }

    /* A candidate that is matched after a decision does not inherit that decision, because the match may be wrong. */
    g_autoptr(GPtrArray) untouched = g_ptr_array_new();
    const CandidateGrouping grouping = {result, associations, views, untouched};
    group_candidates(&grouping, false);
    group_candidates(&grouping, true);
    for (guint i = 0; i < untouched->len; i++)
        g_ptr_array_add(views, create_view(untouched->pdata[i]));
    g_ptr_array_sort(views, compare_views);
    return views;
}

CtcLesionView *ctc_find_lesion_view(const GPtrArray *views, const char *id)
{
    for (guint i = 0; i < views->len; i++) {
        CtcLesionView *view = views->pdata[i];
        if (g_str_equal(view->id, id))
            return view;
    }
    return nullptr;
}

CtcObservation *ctc_find_overlapping_observation(const GPtrArray *views, const CtcObservation *observation,
                                                 CtcLesion **owner)
{
    CtcObservation *nearest = nullptr;
    double min_distance_mm = INFINITY;
    for (guint i = 0; i < views->len; i++) {
        const CtcLesionView *view = views->pdata[i];
        for (guint j = 0; j < view->lesion->observations->len; j++) {
            CtcObservation *other = view->lesion->observations->pdata[j];
            double distance_mm = ctc_compute_center_distance(&observation->measurement, &other->measurement);
            if (other->anchor->series_index == observation->anchor->series_index && distance_mm < min_distance_mm &&
                ctc_is_same_lesion(&observation->measurement, &other->measurement)) {
                min_distance_mm = distance_mm;
                nearest = other;
                *owner = view->lesion;
            }
        }
    }
    return nearest;
}
