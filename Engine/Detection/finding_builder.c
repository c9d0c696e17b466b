/* Builds a CtcFinding from a detection and the proposal or region that it refers to. */
#include "Engine/Detection/proposal_set.h"
#include "Engine/HeightMap/map_baseline.h"
#include "Engine/Image/ray.h"
#include "Engine/WallMap/region_mask.h"

#include <string.h>

#include "Engine/HeightMap/slopes.h"

constexpr float PURITY_SIGMA_MM = 1.5f;
constexpr double PURITY_EXPONENT = 24;
constexpr float NECK_STEP_MM = 0.5f;
constexpr float MAX_FOOT_OFFSET_MM = 2;

static CtcCaliper create_centered_caliper(CtcVec3 center_mm, CtcVec3 direction, float length_mm)
{
    return (CtcCaliper){length_mm, ctc_vec3_add_scaled(center_mm, direction, -length_mm / 2),
                        ctc_vec3_add_scaled(center_mm, direction, length_mm / 2)};
}

static CtcCaliper resize_caliper(CtcCaliper caliper, float length_mm)
{
    return create_centered_caliper(ctc_vec3_scale(ctc_vec3_add(caliper.from_mm, caliper.to_mm), 0.5f),
                                   ctc_vec3_normalize(ctc_vec3_subtract(caliper.to_mm, caliper.from_mm)), length_mm);
}

/* Returns the index of the pair of directions whose span is nearest to @mean_mm. */
static int find_typical_pair(const CtcExtent *extent, float mean_mm)
{
    int nearest = 0;
    for (int i = 1; i < CTC_DIRECTION_PAIR_COUNT; i++)
        nearest = fabsf(extent->span_mm[i] - mean_mm) < fabsf(extent->span_mm[nearest] - mean_mm) ? i : nearest;
    return nearest;
}

/* Sets the sizes of @finding. Widths and volume are scaled by the calibration of the diameter and height in @detection.
 */
static void set_sizes(CtcFinding *finding, const CtcDetection *detection, const CtcExtent *extent,
                      const CtcFrame *frame)
{
    CtcWidths widths = ctc_compute_widths(extent->span_mm);
    float calibration = detection->diameter_mm / ctc_max(extent->diameter.mm, widths.max_mm);
    finding->diameter = resize_caliper(extent->diameter, detection->diameter_mm);
    finding->height = (CtcCaliper){
        detection->height_mm, ctc_vec3_add_scaled(frame->origin, frame->normal, -detection->height_mm), frame->origin};
    finding->width = create_centered_caliper(extent->center_mm,
                                             ctc_get_radial_direction(frame, find_typical_pair(extent, widths.mean_mm)),
                                             widths.mean_mm * calibration);
    finding->min_width_mm = widths.min_mm * calibration;
    finding->max_width_mm = widths.max_mm * calibration;
    finding->volume_mm3 = extent->volume_mm3 * calibration * calibration * detection->height_mm / extent->height_mm;
}

/* The map gets the necks of the fitted surface, from which the sizes are measured. */
static void fill_from_proposal(CtcFinding *finding, const CtcProposal *proposal, const CtcSample *sample,
                               const CtcDetection *detection, const CtcLumen *lumen)
{
    const CtcLesionSurface *surface = &proposal->surface;
    set_sizes(finding, detection, &proposal->extent, &surface->frame);

    finding->mask = ctc_lesion_surface_create_mask(surface, &proposal->extent, lumen->cleansed);
    CtcMapView view = ctc_sample_render_height_map(sample, lumen->cleansed, &surface->frame, finding->map);
    for (int d = 0; d < CTC_DIRECTION_COUNT; d++)
        finding->map->necks[d] =
            ctc_map_view_project_point(&view, ctc_lesion_surface_get_point(surface, d, surface->necks[d].step));
}

/* Only a mass has the volume of its mask. A polyp's mask includes the wall under it, which a proposal's volume does
 * not, and growth must not appear where one exam measures a polyp as a proposal and the next as a region. */
static float estimate_region_volume_mm3(const CtcFinding *finding, const CtcWallRegion *region, const CtcWallMap *map)
{
    double sum = 0;
    if (finding->morphology == CTC_MORPHOLOGY_MASS) {
        for (size_t i = 0; i < ctc_grid_get_voxel_count(&finding->mask->grid); i++)
            sum += finding->mask->values[i];
        return (float)sum * powf(finding->mask->grid.spacing_mm.x, 3);
    }
    for (guint i = 0; i < region->nodes->len; i++)
        sum += ctc_wall_map_get_height_mm(map, g_array_index(region->nodes, guint, i));
    float fill_fraction = (float)sum / (float)region->nodes->len / (region->max_node_height_mm + 1e-3f);
    return (float)G_PI / 4 * finding->max_width_mm * finding->min_width_mm * finding->height.mm * fill_fraction;
}

/* Weights the voxels by their depth in @mask, so that neither the gas above nor the fat below lowers the mean. */
static float measure_mean_hu(const CtcField *mask, const CtcVolume *ct)
{
    size_t count = ctc_grid_get_voxel_count(&mask->grid);
    g_autoptr(CtcField) purity = ctc_field_new(&mask->grid);
    memcpy(purity->values, mask->values, count * sizeof(float));
    ctc_field_blur(purity, ctc_make_vec3(PURITY_SIGMA_MM, PURITY_SIGMA_MM, PURITY_SIGMA_MM));
    double weight_sum = G_MINDOUBLE, hu_sum = 0;
    for (size_t i = 0; i < count; i++)
        if (mask->values[i] > 0) {
            double weight = pow(purity->values[i], PURITY_EXPONENT);
            weight_sum += weight;
            hu_sum +=
                weight * ct->hu[ctc_grid_find_nearest_index(&ct->grid, ctc_grid_get_point_at_index(&mask->grid, i))];
        }
    return (float)(hu_sum / weight_sum);
}

/* Follows the surface in @view from @tip along @direction to the edge of region @region_id, and returns the point of
 * the normal wall there, in the frame of @view. */
static CtcVec3 find_region_neck(const CtcProposalSet *set, int region_id, const CtcMapView *view, CtcVec3 tip,
                                CtcVec3 direction)
{
    CtcMapRay ray = {};
    CtcVec3 neck = ctc_vec3_add_scaled(tip, direction, NECK_STEP_MM);
    for (int step = 1; step * NECK_STEP_MM < view->side_mm / 2; step++) {
        ray = (CtcMapRay){tip.x + step * NECK_STEP_MM * direction.x, tip.y + step * NECK_STEP_MM * direction.y,
                          ray.depth_mm, 0};
        ctc_map_view_cast_rays(view, &ray, 1);
        CtcVec3 point_mm =
            ctc_frame_transform_to_patient(&view->frame, ctc_make_vec3(ray.u_mm, ray.v_mm, ray.depth_mm));
        int node =
            ctc_wall_map_find_node(set->wall_map, point_mm, ctc_volume_compute_wall_normal(view->clean, point_mm));
        if (node != CTC_NO_NODE && set->region_ids[node] == region_id) {
            neck = ctc_make_vec3(ray.u_mm, ray.v_mm, ray.height_mm - ctc_wall_map_get_height_mm(set->wall_map, node));
            continue;
        }
        /* Beyond a cliff or under an adjacent wall, the surface is not where the lesion's foot is. */
        return fabsf(ray.height_mm - neck.z) < MAX_FOOT_OFFSET_MM ? ctc_make_vec3(ray.u_mm, ray.v_mm, ray.height_mm)
                                                                  : neck;
    }
    return neck;
}

static void fill_from_region(CtcFinding *finding, const CtcProposalSet *set, const CtcSample *sample,
                             const CtcDetection *detection)
{
    const CtcWallRegion *region = ctc_proposal_set_get_region(set, detection);
    set_sizes(finding, detection, &region->extent, &region->frame);
    finding->mask = ctc_wall_region_create_mask(region, set->wall_map, set->pyramid);
    finding->volume_mm3 = estimate_region_volume_mm3(finding, region, set->wall_map);
    CtcMapView view = ctc_sample_render_height_map(sample, set->pyramid->lumen->cleansed, &region->frame, finding->map);
    constexpr CtcFrame map_frame = {.u = {1, 0, 0}, .v = {0, 1, 0}};
    for (int d = 0; d < CTC_DIRECTION_COUNT; d++)
        finding->map->necks[d] = find_region_neck(set, detection->region_id, &view, finding->map->tip,
                                                  ctc_get_radial_direction(&map_frame, d));
}

CtcFinding *ctc_proposal_set_create_finding(const CtcProposalSet *set, const CtcDetection *detection)
{
    const CtcSample *sample = &g_array_index(set->samples, CtcSample, detection->sample_index);
    CtcFinding *finding = g_new(CtcFinding, 1);
    *finding = (CtcFinding){.score = detection->score,
                            .center_mm = detection->center_mm,
                            .morphology = detection->morphology,
                            .location = sample->location,
                            .map = g_new(CtcHeightMap, 1)};
    if (sample->is_region)
        fill_from_region(finding, set, sample, detection);
    else
        fill_from_proposal(finding, set->proposals->pdata[detection->sample_index], sample, detection,
                           set->pyramid->lumen);
    finding->mean_hu = measure_mean_hu(finding->mask, set->pyramid->lumen->ct);
    ctc_height_map_subtract_baseline(finding->map, finding->height.mm, finding->diameter.mm);
    return finding;
}
