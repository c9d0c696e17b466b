#include "Engine/Review/anchoring.h"

/* The repeatability of a measurement. A rejection applies only to a candidate within these tolerances. */
constexpr double CENTER_TOLERANCE_MM = 2;
constexpr double DIAMETER_TOLERANCE_MM = 1.5;
constexpr double DIAMETER_TOLERANCE_FRACTION = 0.2;
/* The radius of the smallest polyp that is reported. */
constexpr double MIN_MATCH_RADIUS_MM = 3;

typedef struct {
    CtcObservation *observation;
    CtcCandidate *candidate;
    double distance_mm;
} Association;

static bool is_same_identifier(const char *a, const char *b)
{
    return a != nullptr && a[0] != '\0' && g_strcmp0(a, b) == 0;
}

/* The checksum identifies a series whose UID was changed elsewhere; the position separates two scans with one UID. */
int ctc_find_matching_series(const CtcStudyResult *result, const char *series_uid, const char *pixel_checksum,
                             const CtcPosition *position)
{
    int best_index = -1;
    int best_score = 0;
    for (guint i = 0; i < result->series->len; i++) {
        const CtcSeriesResult *series = ctc_study_result_get_series(result, i);
        bool same_uid = is_same_identifier(series_uid, series->series_uid);
        bool same_pixels = is_same_identifier(pixel_checksum, series->pixel_checksum);
        int score = 4 * same_uid + 2 * same_pixels + (position != nullptr && *position == series->position);
        if ((same_uid || same_pixels) && score > best_score) {
            best_score = score;
            best_index = (int)i;
        }
    }
    return best_index;
}

int ctc_observation_find_series(const CtcObservation *observation, const CtcStudyResult *result)
{
    return ctc_find_matching_series(result, observation->series_uid, observation->pixel_checksum,
                                    &observation->position);
}

double ctc_compute_center_distance(const CtcLesionMeasurement *a, const CtcLesionMeasurement *b)
{
    return hypot(hypot(a->center_mm.x - b->center_mm.x, a->center_mm.y - b->center_mm.y),
                 a->center_mm.z - b->center_mm.z);
}

/* The smaller radius applies, so that a mass does not match a polyp next to it. */
bool ctc_is_same_lesion(const CtcLesionMeasurement *a, const CtcLesionMeasurement *b)
{
    bool has_diameters = !isnan(a->diameter_mm) && !isnan(b->diameter_mm);
    double radius_mm = has_diameters ? fmin(a->diameter_mm, b->diameter_mm) / 2 : 0;
    return ctc_compute_center_distance(a, b) <= fmax(radius_mm, MIN_MATCH_RADIUS_MM);
}

bool ctc_is_same_candidate(const CtcLesionMeasurement *rejected, const CtcLesionMeasurement *candidate)
{
    if (ctc_compute_center_distance(rejected, candidate) > CENTER_TOLERANCE_MM)
        return false;
    return isnan(rejected->diameter_mm) ||
           fabs(candidate->diameter_mm - rejected->diameter_mm) <=
               fmax(DIAMETER_TOLERANCE_MM, DIAMETER_TOLERANCE_FRACTION * rejected->diameter_mm);
}

static void append_possible_associations(GArray *associations, CtcObservation *observation, CtcDecision decision,
                                         const CtcStudyResult *result)
{
    int series_index = ctc_observation_find_series(observation, result);
    if (series_index < 0)
        return;
    const CtcSeriesResult *series = ctc_study_result_get_series(result, series_index);
    const CtcLesionMeasurement *stored = &observation->measurement;
    for (guint i = 0; i < series->candidates->len; i++) {
        CtcCandidate *candidate = ctc_series_result_get_candidate(series, i);
        CtcLesionMeasurement current = ctc_candidate_get_measurement(candidate);
        if (decision == CTC_DECISION_REJECTED ? ctc_is_same_candidate(stored, &current)
                                              : ctc_is_same_lesion(stored, &current)) {
            Association association = {observation, candidate, ctc_compute_center_distance(stored, &current)};
            g_array_append_val(associations, association);
        }
    }
}

static int compare_distances(const void *a, const void *b)
{
    double difference_mm = ((const Association *)a)->distance_mm - ((const Association *)b)->distance_mm;
    return (difference_mm > 0) - (difference_mm < 0);
}

GHashTable *ctc_associate_observations(const GPtrArray *lesions, const CtcStudyResult *result)
{
    g_autoptr(GArray) possible = g_array_new(false, false, sizeof(Association));
    for (guint i = 0; i < lesions->len; i++) {
        const CtcLesion *lesion = lesions->pdata[i];
        for (guint j = 0; j < lesion->observations->len; j++)
            append_possible_associations(possible, lesion->observations->pdata[j], lesion->decision, result);
    }
    g_array_sort(possible, compare_distances);

    GHashTable *associations = g_hash_table_new(nullptr, nullptr);
    for (guint i = 0; i < possible->len; i++) {
        const Association *association = &g_array_index(possible, Association, i);
        if (g_hash_table_contains(associations, association->observation) ||
            g_hash_table_contains(associations, association->candidate))
            continue;
        g_hash_table_insert(associations, association->observation, association->candidate);
        g_hash_table_insert(associations, association->candidate, association->observation);
    }
    return associations;
}
