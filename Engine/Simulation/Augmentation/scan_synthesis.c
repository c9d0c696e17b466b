#include "Engine/Simulation/Augmentation/scan_synthesis.h"

#include "Engine/Centerline/lumen_extraction.h"
#include "Engine/Simulation/Augmentation/scan_transform.h"

static void scale_ground_truth(CtcGroundTruth *ground_truth, const CtcGrid *original_grid, const CtcGrid *scaled_grid)
{
    CtcVec3 voxel = ctc_grid_locate_point(original_grid, ground_truth->properties.center_mm);
    float scale = cbrtf(scaled_grid->spacing_mm.x * scaled_grid->spacing_mm.y * scaled_grid->spacing_mm.z /
                        (original_grid->spacing_mm.x * original_grid->spacing_mm.y * original_grid->spacing_mm.z));
    ground_truth->properties.center_mm = ctc_grid_get_point(scaled_grid, voxel.x, voxel.y, voxel.z);
    ground_truth->properties.diameter_mm *= scale;
    ground_truth->properties.height_mm *= scale;
    ground_truth->properties.extent =
        (CtcSphere){ground_truth->properties.center_mm, ground_truth->properties.extent.radius_mm * scale};
}

static bool add_implants(CtcVolume *scan, const CtcSynthesisOptions *synthesis, GArray *ground_truths, GError **error)
{
    /* Extraction is forced for a transformed scan, whose gas volume can be below the minimum. */
    g_autoptr(CtcLumen) lumen = ctc_lumen_extract(scan, synthesis->transformed, error);
    if (lumen == nullptr)
        return false;
    g_autoptr(CtcAnatomy) anatomy = ctc_anatomy_trace(lumen);
    g_autofree CtcSphere *excluded_regions = g_new(CtcSphere, ground_truths->len);
    for (guint i = 0; i < ground_truths->len; i++)
        excluded_regions[i] = g_array_index(ground_truths, CtcGroundTruth, i).properties.extent;
    CtcImplantOptions options = synthesis->implants;
    options.excluded_regions = excluded_regions;
    options.excluded_region_count = ground_truths->len;
    g_autoptr(GArray) implants = ctc_insert_implants(scan, lumen, anatomy, &options);
    for (guint i = 0; i < implants->len; i++) {
        CtcGroundTruth ground_truth = ctc_ground_truth_create_from_implant(&g_array_index(implants, CtcImplant, i));
        g_array_append_val(ground_truths, ground_truth);
    }
    return true;
}

CtcVolume *ctc_synthesize_scan(CtcVolume *scan, const CtcSynthesisOptions *synthesis, GArray *ground_truths,
                               float *thickness_mm, GError **error)
{
    CtcScanTransform transform =
        synthesis->transformed ? ctc_sample_scan_transform(synthesis->implants.seed) : (CtcScanTransform){};
    /* Deforming a phantom would invalidate the exact sizes of its polyps. */
    if (ground_truths->len > 0 && g_array_index(ground_truths, CtcGroundTruth, 0).synthetic) {
        transform.scale_change = ctc_make_vec3(0, 0, 0);
        transform.wall_thickening = 0;
        transform.has_thick_segments = transform.untagged = false;
    }
    CtcGrid original_grid = scan->grid;
    ctc_scan_transform_deform_anatomy(&transform, scan);
    for (guint i = 0; i < ground_truths->len; i++)
        scale_ground_truth(&g_array_index(ground_truths, CtcGroundTruth, i), &original_grid, &scan->grid);
    if (!add_implants(scan, synthesis, ground_truths, error))
        return nullptr;
    for (guint i = 0; i < ground_truths->len; i++) {
        CtcImplant *properties = &g_array_index(ground_truths, CtcGroundTruth, i).properties;
        properties->center_mm = ctc_scan_transform_map_point(&transform, properties->center_mm);
        properties->extent.center_mm = ctc_scan_transform_map_point(&transform, properties->extent.center_mm);
    }
    *thickness_mm = ctc_max(*thickness_mm * (1 + transform.scale_change.z), transform.slice_mm);
    return ctc_scan_transform_simulate_acquisition(&transform, scan);
}
