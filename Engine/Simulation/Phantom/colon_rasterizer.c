/* Rasterizes the colon one frustum at a time: the region between two adjacent cross-sections. */
#include "Engine/Simulation/Phantom/canvas.h"
#include "Engine/Simulation/smooth_union.h"

constexpr float WALL_MM = 2.0f;
constexpr float COLLAPSED_WALL_MM = 7.0f;
constexpr int TAGGED_HU = 550;
constexpr int WATER_HU = 10;
constexpr int POLYP_HU = 45;
constexpr float FOLD_HALF_THICKNESS_MM = 1.2f;
/* A fold's height decreases to 0 at 75 degrees from its center. */
constexpr float FOLD_END_COSINE = 0.26f;
constexpr float FOLD_FILLET_MM = 2.5f;
constexpr float STALK_DIAMETERS = 0.2f;
/* Limits the slope correction where the radius changes quickly, as at the ends, so that the wall stays thin. */
constexpr float MIN_SLOPE_COSINE = 0.5f;
/* The lips of the ileocecal valve are a ring of fat under a thin mucosa. */
constexpr float VALVE_RING_MM = 7.0f;
constexpr float VALVE_LIP_MM = 5.5f;
constexpr float VALVE_MUCOSA_MM = 1.5f;

typedef struct {
    const CtcColonCrossSection *start, *end;
    const CtcFoldRing *ring;
    GPtrArray *sites; /* the CtcPolypSite pointers that can intersect the frustum */
    bool has_valve;
    CtcVec3 valve_mm, up;
    float slope_cosine, wall_mm, fluid_hu;
} Frustum;

static float compute_hypotenuse(float a, float b)
{
    return sqrtf(a * a + b * b);
}

/* The next three functions return the signed distance from @point to a shape on the wall, negative inside. @depth_mm is
 * the point's distance from the wall without these shapes, so that they follow its curvature. */

static float compute_fold_distance_mm(const CtcFoldRing *ring, CtcVec3 point, CtcVec3 outward, float depth_mm)
{
    float along_mm = ctc_vec3_dot(ctc_vec3_subtract(point, ring->frame.origin), ring->frame.normal),
          nearest_mm = INFINITY;
    for (int i = 0; i < CTC_FOLDS_PER_RING && ring->height_mm[i] > 0; i++) {
        float crest_mm =
            ring->height_mm[i] * (ctc_vec3_dot(outward, ring->crest[i]) - FOLD_END_COSINE) / (1 - FOLD_END_COSINE);
        float above_mm = ctc_max(depth_mm - crest_mm + FOLD_HALF_THICKNESS_MM, 0);
        nearest_mm =
            ctc_min(nearest_mm, compute_hypotenuse(along_mm - ring->offset_mm[i], above_mm) - FOLD_HALF_THICKNESS_MM);
    }
    return nearest_mm;
}

static float compute_polyp_distance_mm(const CtcPolypSite *site, CtcVec3 point, float depth_mm)
{
    const CtcPhantomLesion *lesion = &site->polyp.lesion;
    CtcVec3 offset = ctc_vec3_subtract(point, site->base_mm);
    float axial_mm = ctc_vec3_dot(offset, site->inward),
          radial_mm = ctc_vec3_get_length(ctc_vec3_cross(offset, site->inward));
    float a = lesion->diameter_mm / 2, h = lesion->height_mm;
    if (lesion->morphology == CTC_MORPHOLOGY_PEDUNCULATED)
        return ctc_min(compute_hypotenuse(radial_mm, axial_mm - (h - a)) - a,
                       compute_hypotenuse(radial_mm, ctc_max(axial_mm - (h - a), 0)) -
                           STALK_DIAMETERS * lesion->diameter_mm);
    /* Excludes the opposite wall, where @depth_mm is small too. */
    if (axial_mm > h + a)
        return INFINITY;
    float normalized_radius = compute_hypotenuse(radial_mm / a, depth_mm / h),
          gradient = compute_hypotenuse(radial_mm / (a * a), depth_mm / (h * h));
    return normalized_radius < 0.1f ? -ctc_min(a, h) : normalized_radius * (normalized_radius - 1) / gradient;
}

static float compute_valve_distance_mm(const Frustum *frustum, CtcVec3 point, float depth_mm)
{
    float radial_mm = ctc_vec3_get_distance(ctc_make_vec3(frustum->valve_mm.x, point.y, point.z), frustum->valve_mm);
    if (fabsf(point.x - frustum->valve_mm.x) > 3 * VALVE_LIP_MM)
        return INFINITY;
    return compute_hypotenuse(radial_mm - VALVE_RING_MM, depth_mm - 1) - VALVE_LIP_MM;
}

static void rasterize_voxel(CtcPhantomCanvas *canvas, const Frustum *frustum, CtcVec3 point, size_t index)
{
    const CtcColonCrossSection *start = frustum->start, *end = frustum->end;
    float start_distance_mm = ctc_vec3_dot(ctc_vec3_subtract(point, start->frame.origin), start->frame.normal);
    float end_distance_mm = ctc_vec3_dot(ctc_vec3_subtract(end->frame.origin, point), end->frame.normal);
    if (start_distance_mm < 0 || end_distance_mm <= 0 || canvas->lumen[index] != CTC_NOT_LUMEN)
        return;
    float t = start_distance_mm / (start_distance_mm + end_distance_mm);
    CtcVec3 radial = ctc_vec3_subtract(
        point, ctc_vec3_add_scaled(start->frame.origin, ctc_vec3_subtract(end->frame.origin, start->frame.origin), t));
    float depth_mm = (ctc_interpolate_linear(start->radius_mm, end->radius_mm, t) - ctc_vec3_get_length(radial)) *
                     frustum->slope_cosine;
    float bowel_coverage = ctc_canvas_compute_coverage(canvas, depth_mm + frustum->wall_mm);
    if (bowel_coverage == 0)
        return;

    float tissue_hu = ctc_interpolate_linear(canvas->image->hu[index], CTC_TISSUE_HU, bowel_coverage);
    float lumen_depth_mm = ctc_compute_smooth_union(
        depth_mm, compute_fold_distance_mm(frustum->ring, point, ctc_vec3_normalize(radial), depth_mm), FOLD_FILLET_MM);
    for (guint i = 0; i < frustum->sites->len; i++) {
        float distance_mm = compute_polyp_distance_mm(frustum->sites->pdata[i], point, depth_mm);
        tissue_hu = distance_mm < 0 && depth_mm > 0 ? POLYP_HU : tissue_hu;
        lumen_depth_mm = ctc_min(lumen_depth_mm, distance_mm);
    }
    if (frustum->has_valve) {
        float distance_mm = compute_valve_distance_mm(frustum, point, depth_mm);
        tissue_hu = ctc_interpolate_linear(tissue_hu, CTC_PHANTOM_FAT_HU,
                                           ctc_canvas_compute_coverage(canvas, -distance_mm - VALVE_MUCOSA_MM));
        lumen_depth_mm = ctc_min(lumen_depth_mm, distance_mm);
    }
    float fluid_depth_mm = start->fluid_level_mm - ctc_vec3_dot(point, frustum->up);
    float content_hu =
        ctc_interpolate_linear(CTC_GAS_HU, frustum->fluid_hu, ctc_canvas_compute_coverage(canvas, fluid_depth_mm));
    canvas->image->hu[index] = ctc_round_hu(
        ctc_interpolate_linear(tissue_hu, content_hu, ctc_canvas_compute_coverage(canvas, lumen_depth_mm)));
    if (lumen_depth_mm > 0)
        canvas->lumen[index] = fluid_depth_mm > 0 ? CTC_LUMEN_FLUID : CTC_LUMEN_GAS;
}

/* Restricts @range to the voxels of a row that are on @side of @plane, plus one voxel for rounding. */
static void clip_row(int range[2], const CtcGrid *grid, CtcVec3 row_start, const CtcFrame *plane, float side)
{
    float start_mm = side * ctc_vec3_dot(ctc_vec3_subtract(row_start, plane->origin), plane->normal);
    float step_mm = side * plane->normal.x * grid->spacing_mm.x;
    if (fabsf(step_mm) < 1e-3f) {
        if (start_mm < -1)
            range[1] = range[0];
        return;
    }
    int crossing = (int)ctc_clamp(-start_mm / step_mm, -2, grid->nx);
    if (step_mm > 0)
        range[0] = MAX(range[0], crossing);
    else
        range[1] = MIN(range[1], crossing + 2);
}

static void rasterize_frustum(CtcPhantomCanvas *canvas, const Frustum *frustum)
{
    const CtcGrid *grid = &canvas->image->grid;
    CtcVec3 center = frustum->start->frame.origin;
    float radius_mm = ctc_max(frustum->start->radius_mm, frustum->end->radius_mm) + 2 +
                      (frustum->wall_mm + canvas->edge_width_mm) / frustum->slope_cosine;
    CtcBox box = ctc_grid_get_box_around(grid, center, radius_mm);
#pragma omp parallel for schedule(static, 1)
    for (int z = box.low[2]; z < box.high[2]; z++)
        for (int y = box.low[1]; y < box.high[1]; y++) {
            CtcVec3 start = ctc_grid_get_point(grid, 0, y, z);
            if (compute_hypotenuse(start.y - center.y, start.z - center.z) > radius_mm)
                continue;
            int range[] = {box.low[0], box.high[0]};
            clip_row(range, grid, start, &frustum->start->frame, 1);
            clip_row(range, grid, start, &frustum->end->frame, -1);
            for (int x = range[0]; x < range[1]; x++)
                rasterize_voxel(canvas, frustum, ctc_grid_get_point(grid, x, y, z), ctc_grid_get_index(grid, x, y, z));
        }
}

void ctc_canvas_rasterize_colon(CtcPhantomCanvas *canvas, const CtcColonGeometry *geometry,
                                const CtcPhantomOptions *options)
{
    const CtcColonCrossSection *valve = ctc_colon_geometry_get_section(geometry, geometry->valve_section_index);
    for (guint i = 0; i + 1 < geometry->sections->len; i++) {
        const CtcColonCrossSection *start = ctc_colon_geometry_get_section(geometry, i), *end = start + 1;
        g_autoptr(GPtrArray) sites = g_ptr_array_new();
        for (guint s = 0; s < geometry->sites->len; s++) {
            CtcPolypSite *site = &g_array_index(geometry->sites, CtcPolypSite, s);
            /* The margin is large because the cross-sections are closer together on the inside of a bend. */
            if (fabsf(site->polyp.distance_from_anus_mm - start->distance_mm) < 2 * site->polyp.lesion.diameter_mm + 8)
                g_ptr_array_add(sites, site);
        }
        float length_mm = end->distance_mm - start->distance_mm;
        Frustum frustum = {
            .start = start,
            .end = end,
            .ring = &g_array_index(geometry->rings, CtcFoldRing, start->ring_index),
            .sites = sites,
            .has_valve = !options->small && fabsf(start->distance_mm - valve->distance_mm) < 3 * VALVE_RING_MM,
            .valve_mm = ctc_colon_geometry_get_valve_point(geometry),
            .up = ctc_vec3_scale(geometry->gravity, -1),
            .slope_cosine =
                ctc_max(length_mm / compute_hypotenuse(length_mm, end->radius_mm - start->radius_mm), MIN_SLOPE_COSINE),
            .wall_mm = ctc_interpolate_linear(COLLAPSED_WALL_MM, WALL_MM, ctc_clamp(start->radius_mm / 10, 0, 1)),
            .fluid_hu = options->untagged ? WATER_HU : TAGGED_HU,
        };
        rasterize_frustum(canvas, &frustum);
    }
}
