#include "Engine/Detection/detection.h"

/* From C-RADS 2023, and Kim 2014 for the height of a flat lesion. The aspect ratio excludes a 6 mm hemisphere, which is
 * equally low. */
constexpr float MASS_DIAMETER_MM = 29.5f;
constexpr float FLAT_HEIGHT_MM = 3.0f;
constexpr float FLAT_MIN_ASPECT_RATIO = 2.5f;
constexpr float MASS_MIN_SCORE_FRACTION = 0.2f; /* of the threshold */
/* A neighbor may supply a detection's geometry if its odds are at least this fraction of the detection's. */
constexpr float MIN_NEIGHBOR_ODDS_RATIO = 0.02f;
constexpr float LOBE_FRACTION = 0.35f;
/* A proposal with less than this fraction of its region's diameter is a lobe, unless the region's size is uncertain. */
constexpr float MIN_COVERAGE = 0.7f;
constexpr float MAX_CERTAIN_ERROR = 0.15f;
/* Profiles that take the stalk or the adjacent wall for a head's base give less than this fraction of its height. */
constexpr float MIN_HEAD_HEIGHT_FRACTION = 0.6f;
/* Where profiles fit a polyp at all, they measure it better than the region's coarser mesh. On plaques and masses they
 * do not. */
constexpr float REGION_COST = 0.08f;

CtcMorphology ctc_detection_classify_morphology(const CtcDetection *detection, bool has_stalk)
{
    if (detection->diameter_mm >= MASS_DIAMETER_MM)
        return CTC_MORPHOLOGY_MASS;
    if (detection->height_mm <= FLAT_HEIGHT_MM &&
        detection->diameter_mm >= FLAT_MIN_ASPECT_RATIO * detection->height_mm)
        return CTC_MORPHOLOGY_FLAT;
    return has_stalk ? CTC_MORPHOLOGY_PEDUNCULATED : CTC_MORPHOLOGY_SESSILE;
}

bool ctc_detection_is_implausible_mass(const CtcDetection *detection, float threshold)
{
    return detection->morphology == CTC_MORPHOLOGY_MASS && detection->score < MASS_MIN_SCORE_FRACTION * threshold;
}

static int compare_scores_descending(const void *a, const void *b)
{
    float first = ((const CtcDetection *)a)->score, second = ((const CtcDetection *)b)->score;
    return (first < second) - (first > second);
}

/* Returns whether @a and @b overlap. The centers of two lesions that only touch are farther apart than these limits. */
static bool is_same_lesion(const CtcDetection *a, const CtcDetection *b)
{
    if ((a->is_region || a->covers_region || b->is_region) && a->region_id == b->region_id)
        return true;
    float distance_mm = ctc_vec3_get_distance(a->center_mm, b->center_mm);
    /* A large region is not spherical: a polyp in an adjacent loop can be nearer to its center than its own rim. */
    if ((a->is_region && a->diameter_mm >= MASS_DIAMETER_MM) || (b->is_region && b->diameter_mm >= MASS_DIAMETER_MM))
        return distance_mm < LOBE_FRACTION * ctc_min(a->diameter_mm, b->diameter_mm);
    return distance_mm < ctc_max(a->diameter_mm, b->diameter_mm) / 2 ||
           distance_mm < LOBE_FRACTION * (a->diameter_mm + b->diameter_mm);
}

static float compute_odds(float score)
{
    return score / (1.0001f - score);
}

/* Returns whether @proposal segments only a lobe of @region, or only the top of its pedunculated head. */
static bool is_part_of(const CtcDetection *proposal, const CtcDetection *region)
{
    if (!region->is_region || proposal->is_region)
        return false;
    return (region->predicted_error < MAX_CERTAIN_ERROR &&
            proposal->diameter_mm < MIN_COVERAGE * region->diameter_mm) ||
           (region->morphology == CTC_MORPHOLOGY_PEDUNCULATED &&
            proposal->height_mm < MIN_HEAD_HEIGHT_FRACTION * region->height_mm);
}

static float get_fit_cost(const CtcDetection *detection)
{
    bool is_polyp =
        detection->morphology == CTC_MORPHOLOGY_SESSILE || detection->morphology == CTC_MORPHOLOGY_PEDUNCULATED;
    return detection->predicted_error + (detection->is_region && is_polyp ? REGION_COST : 0);
}

static bool has_better_fit(const CtcDetection *neighbor, const CtcDetection *best)
{
    return is_part_of(best, neighbor) || (!is_part_of(neighbor, best) && get_fit_cost(neighbor) < get_fit_cost(best));
}

static bool is_eligible_neighbor(const CtcDetection *neighbor, const CtcDetection *first, float threshold)
{
    return (neighbor->is_region && neighbor->score >= threshold) ||
           compute_odds(neighbor->score) >= MIN_NEIGHBOR_ODDS_RATIO * compute_odds(first->score);
}

/* Returns the score of @first with the position and size of its best-fitting neighbor before @end, because the highest
 * score often belongs to a single lobe. */
static CtcDetection select_best_fit(const CtcDetection *first, const CtcDetection *end, float threshold)
{
    CtcDetection best = *first;
    CtcDetection lesion = *first;
    for (const CtcDetection *neighbor = first; neighbor < end; neighbor++)
        lesion.covers_region |= neighbor->is_region && neighbor->region_id == first->region_id &&
                                is_eligible_neighbor(neighbor, first, threshold);
    for (const CtcDetection *neighbor = first + 1; neighbor < end; neighbor++)
        if (is_eligible_neighbor(neighbor, first, threshold) && is_same_lesion(&lesion, neighbor) &&
            has_better_fit(neighbor, &best))
            best = *neighbor;
    best.score = first->score;
    best.covers_region = lesion.covers_region && best.region_id == first->region_id;
    return best;
}

void ctc_merge_detections(GArray *detections, float threshold)
{
    g_array_sort(detections, compare_scores_descending);
    CtcDetection *sorted = (CtcDetection *)detections->data;
    guint retained_count = 0;
    for (guint i = 0; i < detections->len; i++) {
        CtcDetection lesion = select_best_fit(sorted + i, sorted + detections->len, threshold);
        bool is_new = true;
        for (guint k = 0; k < retained_count && is_new; k++)
            is_new = !is_same_lesion(&sorted[k], &sorted[i]) && !is_same_lesion(&sorted[k], &lesion);
        if (is_new)
            sorted[retained_count++] = lesion;
    }
    g_array_set_size(detections, retained_count);
}
