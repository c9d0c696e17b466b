#include "Engine/Analysis/measure.h"

#include "Engine/Analysis/model_option.h"
#include "Engine/Analysis/result_builder.h"
#include "Engine/Base/files.h"
#include "Engine/Centerline/lumen_extraction.h"
#include "Engine/Detection/point_measurement.h"
#include "Engine/Dicom/catalog.h"
#include "Engine/Export/Viewer/series_files.h"

#define CANDIDATE_ID "M"

/* The slices around the point, and the lesion in them. Owns all that it points to. */
typedef struct {
    CtcVolume *scan;
    CtcLumen *lumen;
    CtcFinding *finding;
} Neighborhood;

static void neighborhood_free(Neighborhood *neighborhood)
{
    g_clear_pointer(&neighborhood->finding, ctc_finding_free);
    g_clear_pointer(&neighborhood->lumen, ctc_lumen_free);
    g_clear_pointer(&neighborhood->scan, ctc_volume_free);
    g_free(neighborhood);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Neighborhood, neighborhood_free)

static Neighborhood *measure_neighborhood(const CtcStack *stack, const CtcModel *model,
                                          const CtcMeasureOptions *options, float radius_mm, GError **error)
{
    g_autoptr(Neighborhood) neighborhood = g_new0(Neighborhood, 1);
    neighborhood->scan = ctc_stack_read_near(stack, options->point_mm, radius_mm, error);
    if (neighborhood->scan == nullptr)
        return nullptr;
    const CtcLumen *lumen = neighborhood->lumen =
        ctc_lumen_extract_near(neighborhood->scan, options->point_mm, radius_mm, error);
    if (lumen == nullptr)
        return nullptr;
    neighborhood->finding =
        options->known_diameter_mm > 0
            ? ctc_find_known_lesion(lumen, model, options->point_mm, options->known_diameter_mm, error)
            : ctc_measure_lesion_at(lumen, model, options->point_mm, error);
    return neighborhood->finding != nullptr ? g_steal_pointer(&neighborhood) : nullptr;
}

static bool measure_in_stack(const CtcStack *stack, const CtcModel *model, const CtcMeasureOptions *options,
                             CtcCandidate *candidate, GError **error)
{
    g_autoptr(Neighborhood) small = measure_neighborhood(stack, model, options, CTC_MEASURE_RADIUS_MM, error);
    if (small == nullptr)
        return false;
    bool reaches_edge =
        ctc_vec3_get_distance(small->finding->center_mm, options->point_mm) + small->finding->diameter.mm / 2 >
        CTC_MEASURE_RADIUS_MM;
    g_autoptr(Neighborhood) large =
        reaches_edge ? measure_neighborhood(stack, model, options, CTC_MEASURE_MASS_RADIUS_MM, nullptr) : nullptr;
    const Neighborhood *result = large != nullptr ? large : small;
    *candidate = ctc_build_candidate(CANDIDATE_ID, result->finding, ctc_model_get_threshold(model), stack);
    const char *directory = options->output_directory;
    if (directory == nullptr)
        return true;
    CtcVec3 gravity = ctc_position_get_gravity(ctc_stack_get_slice(stack, 0)->position);
    g_autoptr(CtcWall) wall = ctc_wall_new(result->lumen, &gravity);
    return ctc_make_directory(directory, error) &&
           ctc_write_finding_files(directory, CANDIDATE_ID, result->finding, result->scan, wall, error);
}

bool ctc_measure_candidate(const char *const *paths, const CtcMeasureOptions *options, CtcCandidate *candidate,
                           GError **error)
{
    g_autoptr(CtcModel) model = ctc_load_model_option(options->model_path, error);
    if (model == nullptr)
        return false;
    g_autoptr(CtcCatalog) catalog = ctc_catalog_scan(paths, error);
    if (catalog == nullptr)
        return false;
    const CtcStack *stack = ctc_catalog_select_stack(catalog, options->series_uid, options->scan_number, error);
    return stack != nullptr && measure_in_stack(stack, model, options, candidate, error);
}
