#include "Engine/Registration/match.h"

/* Standard deviations between two observations of one lesion. Published centerline matching has a mean error of 26
 * mm. */
constexpr int ARC_LENGTH_SD_MM = 25;
constexpr float LOG_DIAMETER_SD = 0.25f;
constexpr int HU_SD = 80;
/* The cost of lying on opposite walls. It only breaks near ties, because the bowel twists and a stalk moves. */
constexpr int OPPOSITE_WALL_COST = 3;
/* Three standard deviations. */
constexpr int MAX_COST = 9;
/* Between reconstructions, a center moves less than the lesion's radius, or less than this for a small lesion. */
constexpr int SAME_POSITION_MIN_RADIUS_MM = 5;
/* Lets two high-scoring lesions match before a low-scoring candidate that has a slightly lower cost. */
constexpr int SCORE_WEIGHT = 6;

typedef struct {
    const CtcMatchInput *lesion;
    float arc_length_mm; /* along the second centerline; NAN if unknown */
    CtcVec3 outward;     /* the unit vector from the centerline; zero if unknown */
} Descriptor;

typedef struct {
    float rank;
    int first, second;
} Pair;

static Descriptor describe_lesion(const CtcAnatomy *anatomy, const CtcMatchInput *lesion)
{
    return (Descriptor){lesion, ctc_anatomy_locate_point(anatomy, lesion->center_mm).arc_length_mm,
                        ctc_anatomy_get_outward_direction(anatomy, lesion->center_mm)};
}

static float compute_cost(const Descriptor *a, const Descriptor *b)
{
    CtcVec3 deviations = {(a->arc_length_mm - b->arc_length_mm) / ARC_LENGTH_SD_MM,
                          logf(a->lesion->diameter_mm / b->lesion->diameter_mm) / LOG_DIAMETER_SD,
                          (a->lesion->mean_hu - b->lesion->mean_hu) / HU_SD};
    return ctc_vec3_dot(deviations, deviations) + OPPOSITE_WALL_COST * (1 - ctc_vec3_dot(a->outward, b->outward)) / 2;
}

/* Nothing moves between two reconstructions, so the cost depends only on the centers, on or off the centerline. */
static float compute_same_position_cost(const CtcMatchInput *a, const CtcMatchInput *b)
{
    float radius_mm = ctc_max(SAME_POSITION_MIN_RADIUS_MM, ctc_max(a->diameter_mm, b->diameter_mm) / 2);
    return MAX_COST * ctc_vec3_get_distance(a->center_mm, b->center_mm) / radius_mm;
}

static int compare_ranks(const void *a, const void *b)
{
    float difference = ((const Pair *)a)->rank - ((const Pair *)b)->rank;
    return (difference > 0) - (difference < 0);
}

static GArray *find_feasible_pairs(const CtcMapping *mapping, const CtcMatchInput *first, int first_count,
                                   const CtcMatchInput *second, int second_count)
{
    GArray *pairs = g_array_new(false, false, sizeof(Pair));
    bool same_position = ctc_anatomy_has_same_position(mapping->first, mapping->second);
    g_autofree Descriptor *second_descriptors = g_new(Descriptor, second_count);
    for (int j = 0; j < second_count; j++)
        second_descriptors[j] = describe_lesion(mapping->second, &second[j]);
    for (int i = 0; i < first_count; i++) {
        Descriptor descriptor = describe_lesion(mapping->first, &first[i]);
        if (!isnan(descriptor.arc_length_mm))
            descriptor.arc_length_mm = ctc_mapping_map_distance(mapping, descriptor.arc_length_mm);
        for (int j = 0; j < second_count; j++) {
            float cost = same_position ? compute_same_position_cost(&first[i], &second[j])
                                       : compute_cost(&descriptor, &second_descriptors[j]);
            Pair pair = {cost - SCORE_WEIGHT * first[i].score * second[j].score, i, j};
            if (cost <= MAX_COST)
                g_array_append_val(pairs, pair);
        }
    }
    g_array_sort(pairs, compare_ranks);
    return pairs;
}

void ctc_mapping_match_lesions(const CtcMapping *mapping, const CtcMatchInput *first, int first_count,
                               const CtcMatchInput *second, int second_count, int *match_indices)
{
    for (int i = 0; i < first_count; i++)
        match_indices[i] = -1;
    if (mapping == nullptr)
        return;
    g_autoptr(GArray) pairs = find_feasible_pairs(mapping, first, first_count, second, second_count);
    g_autofree bool *is_matched = g_new0(bool, second_count);
    for (guint k = 0; k < pairs->len; k++) {
        Pair pair = g_array_index(pairs, Pair, k);
        if (match_indices[pair.first] >= 0 || is_matched[pair.second])
            continue;
        match_indices[pair.first] = pair.second;
        is_matched[pair.second] = true;
    }
}
