#include "Engine/Detection/point_measurement.h"

#include "Engine/Base/error.h"
#include "Engine/Detection/plausibility.h"
#include "Engine/Image/ray.h"
#include "Engine/Lumen/contents.h"
#include "Engine/WallMap/region_mask.h"

/* Seeds are used within this distance of the point at the finest pyramid level; it doubles with each level. */
constexpr float SEED_RADIUS_MM = 8;
/* The pointing error of a click, plus the error of a fitted surface. */
constexpr float CLICK_TOLERANCE_MM = 2;
/* Samples are scored if their bounding sphere is within this distance of the point. */
constexpr float SAMPLE_MARGIN_MM = 4;
/* A point within this distance of gas is described as lying on the surface that faces that gas. */
constexpr float SURFACE_DEPTH_MM = 4;

/* Fits the seeds near @point_mm, plus a polyp and a plaque at @point_mm for each pyramid level, because a reader may
 * select a lesion that no filter detects. */
static CtcProposalSet *extract_proposals_near(const CtcLumen *lumen, const CtcModel *model, CtcVec3 point_mm)
{
    CtcPyramid *pyramid = ctc_pyramid_new(lumen);
    g_autoptr(GArray) all_seeds = ctc_find_seeds(pyramid);
    g_autoptr(GArray) near_seeds = g_array_new(false, false, sizeof(CtcSeed));
    for (guint i = 0; i < all_seeds->len; i++) {
        const CtcSeed *seed = &g_array_index(all_seeds, CtcSeed, i);
        if (ctc_vec3_get_distance(seed->point_mm, point_mm) < SEED_RADIUS_MM * (1 << seed->level))
            g_array_append_val(near_seeds, *seed);
    }
    for (int level = 0; level < CTC_PYRAMID_LEVEL_COUNT; level++) {
        CtcSeed seed = {point_mm,
                        ctc_interpolator_compute_wall_normal(ctc_pyramid_get_interpolator(pyramid, level), point_mm),
                        level, CTC_SEED_FILTER_CURVATURE};
        g_array_append_val(near_seeds, seed);
        seed.filter = CTC_SEED_FILTER_WALL_MAP;
        g_array_append_val(near_seeds, seed);
    }
    return ctc_proposal_set_new(pyramid, near_seeds, nullptr, ctc_model_get_wall_network(model), true);
}

/* Returns a new array with the CtcDetection of each sample of @set that may reach @point_mm. They are not merged. */
static GArray *predict_samples_near(CtcProposalSet *set, const CtcModel *model, CtcVec3 point_mm)
{
    g_autoptr(GArray) indices = g_array_new(false, false, sizeof(int));
    for (int i = 0; i < (int)set->samples->len; i++) {
        const CtcSample *sample = &g_array_index(set->samples, CtcSample, i);
        if (sample->region_id > 0 ||
            ctc_vec3_get_distance(sample->center_mm, point_mm) < sample->diameter_mm / 2 + SAMPLE_MARGIN_MM)
            g_array_append_val(indices, i);
    }
    ctc_proposal_set_complete_samples(set, indices);
    return ctc_model_predict_unmerged(model, set->samples, indices, CTC_CLASSIFIER_FUSED);
}

/* A fit can end short of a lobe or an overhang, so the tolerance doubles within the sphere of the measured diameter. */
static bool contains_point(const CtcProposalSet *set, const CtcDetection *detection, CtcVec3 point_mm)
{
    if (detection->is_region)
        return ctc_wall_region_contains_point(ctc_proposal_set_get_region(set, detection), set->wall_map, point_mm,
                                              CLICK_TOLERANCE_MM);
    const CtcProposal *proposal = set->proposals->pdata[detection->sample_index];
    bool is_in_sphere =
        ctc_vec3_get_distance(detection->center_mm, point_mm) <= (detection->diameter_mm + CLICK_TOLERANCE_MM) / 2;
    return ctc_lesion_surface_compute_depth_mm(&proposal->surface, &proposal->extent, point_mm) >
           -CLICK_TOLERANCE_MM * (is_in_sphere ? 2 : 1);
}

/* Removes the CtcDetection elements of @lesions that score below @threshold. */
static void remove_unmarked(GArray *lesions, float threshold)
{
    for (guint i = lesions->len; i-- > 0;)
        if (g_array_index(lesions, CtcDetection, i).score < threshold)
            g_array_remove_index(lesions, i);
}

/* Returns a new finding of the lesion that contains @point_mm, or nullptr. Marks that do not contain it take part in
 * the merge, so that an oversized fit of a polyp does not claim the wall beside it. */
static CtcFinding *select_lesion(const CtcProposalSet *set, const GArray *detections, float threshold, CtcVec3 point_mm)
{
    g_autoptr(GArray) lesions = g_array_new(false, false, sizeof(CtcDetection));
    const CtcDetection *best_region = nullptr;
    for (guint i = 0; i < detections->len; i++) {
        const CtcDetection *detection = &g_array_index(detections, CtcDetection, i);
        bool is_at_point = contains_point(set, detection, point_mm);
        if ((!is_at_point && detection->score < threshold) || !ctc_is_plausible_lesion(set, detection, threshold))
            continue;
        g_array_append_val(lesions, *detection);
        if (is_at_point && detection->is_region && (best_region == nullptr || detection->score > best_region->score))
            best_region = detection;
    }
    /* An unmarked lobe must not supply the size of a marked region. */
    if (best_region != nullptr && best_region->score >= threshold)
        remove_unmarked(lesions, threshold);
    ctc_merge_detections(lesions, threshold);
    for (guint i = 0; i < lesions->len; i++)
        if (contains_point(set, &g_array_index(lesions, CtcDetection, i), point_mm))
            return ctc_proposal_set_create_finding(set, &g_array_index(lesions, CtcDetection, i));
    /* The merge may have replaced a region by a lobe in another part of it. */
    return best_region != nullptr ? ctc_proposal_set_create_finding(set, best_region) : nullptr;
}

/* Returns why no lesion can be at @point_mm, or nullptr if it lies on or in scanned tissue. */
static const char *find_point_error(const CtcLumen *lumen, CtcVec3 point_mm)
{
    const CtcGrid *grid = &lumen->ct->grid;
    CtcLumenContents contents = ctc_lumen_find_contents(lumen, point_mm, CLICK_TOLERANCE_MM);
    if (!contents.has_tissue && !contents.has_lumen && !contents.has_other_gas)
        return "The point lies outside the series.";
    if (lumen->ct->missing[ctc_grid_find_nearest_index(grid, point_mm) / grid->nx / grid->ny])
        return "The point lies in slices that are missing from the series.";
    if (contents.has_tissue)
        return nullptr;
    return contents.has_lumen ? "The point lies in the open lumen, not on a lesion."
                              : "The point lies in gas outside the colon.";
}

static const char *describe_tissue_without_lesion(const CtcLumen *lumen, CtcVec3 point_mm)
{
    CtcLumenContents contents = ctc_lumen_find_contents(lumen, point_mm, SURFACE_DEPTH_MM);
    if (contents.has_lumen)
        return "Nothing stands out from the colon's wall at that point.";
    return contents.has_other_gas ? "The point lies on the skin, the lung or another surface outside the colon."
                                  : "The point lies in tissue that does not protrude into the colon's lumen.";
}

CtcFinding *ctc_measure_lesion_at(const CtcLumen *lumen, const CtcModel *model, CtcVec3 point_mm, GError **error)
{
    const char *point_error = find_point_error(lumen, point_mm);
    if (point_error != nullptr) {
        g_set_error_literal(error, CTC_ERROR, CTC_ERROR_FAILED, point_error);
        return nullptr;
    }
    g_autoptr(CtcProposalSet) set = extract_proposals_near(lumen, model, point_mm);
    g_autoptr(GArray) detections = predict_samples_near(set, model, point_mm);
    CtcFinding *finding = select_lesion(set, detections, ctc_model_get_threshold(model), point_mm);
    if (finding == nullptr)
        g_set_error_literal(error, CTC_ERROR, CTC_ERROR_FAILED, describe_tissue_without_lesion(lumen, point_mm));
    return finding;
}

CtcFinding *ctc_find_known_lesion(const CtcLumen *lumen, const CtcModel *model, CtcVec3 center_mm, float diameter_mm,
                                  GError **error)
{
    g_autoptr(CtcProposalSet) set = extract_proposals_near(lumen, model, center_mm);
    g_autoptr(GArray) detections = predict_samples_near(set, model, center_mm);
    const CtcDetection *best = nullptr;
    float min_error_mm = INFINITY;
    for (guint i = 0; i < detections->len; i++) {
        const CtcDetection *detection = &g_array_index(detections, CtcDetection, i);
        float distance_mm = ctc_vec3_get_distance(detection->center_mm, center_mm);
        float error_mm = distance_mm + fabsf(detection->diameter_mm - diameter_mm) / 2;
        if (distance_mm <= ctc_min(diameter_mm, detection->diameter_mm) / 2 && error_mm < min_error_mm) {
            min_error_mm = error_mm;
            best = detection;
        }
    }
    if (best != nullptr)
        return ctc_proposal_set_create_finding(set, best);
    g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED, "No lesion of about %.1f mm has its centre at that point.",
                diameter_mm);
    return nullptr;
}
