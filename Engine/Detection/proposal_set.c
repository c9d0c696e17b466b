#include "Engine/Detection/proposal_set.h"

#include "Engine/Candidates/ct_features.h"
#include "Engine/Detection/seed_screening.h"
#include "Engine/HeightMap/view_search.h"

/* Distances to the rectal tube and the ileocecal valve are clamped to these values, beyond which they are
 * uninformative. */
constexpr int MAX_TUBE_DISTANCE_MM = 25;
constexpr int MAX_VALVE_DISTANCE_MM = 25;
constexpr float FINEST_LEVEL_MAX_MM = 12;

void ctc_append_proposal_features(CtcFeatureList *features, const CtcProposal *proposal, const CtcPyramid *pyramid,
                                  const CtcLocation *location)
{
    ctc_append_shape_features(features, proposal, pyramid);
    ctc_append_attenuation_features(features, proposal, pyramid->lumen);
    ctc_append_feature(features, "TubeDistance", ctc_min(location->tube_distance_mm, MAX_TUBE_DISTANCE_MM));
    ctc_append_feature(features, "ValveDistance", ctc_min(location->valve_distance_mm, MAX_VALVE_DISTANCE_MM));
}

static CtcSample create_sample(const CtcProposalSet *set, const CtcExtent *extent)
{
    return (CtcSample){.center_mm = extent->center_mm,
                       .diameter_mm = extent->diameter.mm,
                       .height_mm = extent->height_mm,
                       .location = ctc_anatomy_locate_point(set->anatomy, extent->center_mm)};
}

static CtcSample *get_region_sample(const CtcProposalSet *set, int region_id)
{
    return &g_array_index(set->samples, CtcSample, set->proposals->len + region_id - 1);
}

static void compute_region_sample(const CtcProposalSet *set, int region_id)
{
    const CtcWallRegion *region = set->regions->pdata[region_id - 1];
    CtcSample *sample = get_region_sample(set, region_id);
    *sample = create_sample(set, &region->extent);
    sample->is_region = true;
    sample->region_id = region_id;
    ctc_wall_region_compute_features(region, set->wall_map, sample->wall_features);
}

/* Needs the samples of the regions. */
static void compute_proposal_sample(const CtcProposalSet *set, guint index, bool is_dismissed)
{
    const CtcProposal *proposal = set->proposals->pdata[index];
    CtcSample *sample = &g_array_index(set->samples, CtcSample, index);
    *sample = create_sample(set, &proposal->extent);
    sample->is_dismissed = is_dismissed;
    sample->region_id = ctc_proposal_compute_cap_features(proposal, set->wall_map, set->regions, set->region_ids,
                                                          sample->wall_features);
    if (sample->region_id > 0)
        memcpy(sample->wall_features, get_region_sample(set, sample->region_id)->wall_features,
               CTC_REGION_FEATURE_COUNT * sizeof(float));
    CtcFeatureList features = {.values = sample->ct_features, .capacity = CTC_CT_FEATURE_COUNT};
    ctc_append_proposal_features(&features, proposal, set->pyramid, &sample->location);
    g_assert(features.count == features.capacity);
}

/* Appends a seed for each of @regions to @seeds, at the pyramid level that suits its size. */
static void add_region_seeds(GArray *seeds, const GPtrArray *regions)
{
    for (guint i = 0; i < regions->len; i++) {
        const CtcWallRegion *region = regions->pdata[i];
        float diameter_mm = region->extent.diameter.mm;
        CtcSeed seed = {region->frame.origin, region->frame.normal,
                        (diameter_mm > FINEST_LEVEL_MAX_MM) + (diameter_mm > 2 * FINEST_LEVEL_MAX_MM),
                        CTC_SEED_FILTER_WALL_MAP};
        g_array_append_val(seeds, seed);
    }
}

CtcProposalSet *ctc_proposal_set_new(CtcPyramid *pyramid, const GArray *seeds, const CtcAnatomy *anatomy,
                                     const CtcGraphNetwork *network, bool includes_dismissed)
{
    CtcProposalSet *set = g_new(CtcProposalSet, 1);
    *set = (CtcProposalSet){anatomy, pyramid, ctc_wall_map_new(pyramid, network),
                            .samples = g_array_new(false, false, sizeof(CtcSample))};
    set->region_ids = g_new(int, set->wall_map->mesh->graph->count);
    set->regions = ctc_wall_map_find_regions(set->wall_map, pyramid, set->region_ids);
    g_autoptr(GArray) retained = g_array_new(false, false, sizeof(CtcSeed));
    g_autoptr(GArray) dismissed = g_array_new(false, false, sizeof(CtcSeed));
    ctc_screen_seeds(seeds, set->wall_map, retained, dismissed);
    add_region_seeds(retained, set->regions);
    set->proposals = ctc_grow_proposals(pyramid, retained);
    guint retained_count = set->proposals->len;
    if (includes_dismissed)
        ctc_append_proposals(set->proposals, pyramid, dismissed);
    g_array_set_size(set->samples, set->proposals->len + set->regions->len);
#pragma omp parallel for schedule(dynamic)
    for (guint i = 0; i < set->regions->len; i++)
        compute_region_sample(set, (int)i + 1);
#pragma omp parallel for schedule(dynamic, 2)
    for (guint i = 0; i < set->proposals->len; i++)
        compute_proposal_sample(set, i, i >= retained_count);
    return set;
}

CtcProposalSet *ctc_extract_proposals(const CtcLumen *lumen, const CtcAnatomy *anatomy, const CtcGraphNetwork *network,
                                      bool includes_dismissed)
{
    CtcPyramid *pyramid = ctc_pyramid_new(lumen);
    g_autoptr(GArray) seeds = ctc_find_seeds(pyramid);
    return ctc_proposal_set_new(pyramid, seeds, anatomy, network, includes_dismissed);
}

void ctc_proposal_set_free(CtcProposalSet *set)
{
    ctc_pyramid_free(set->pyramid);
    g_ptr_array_unref(set->proposals);
    ctc_wall_map_free(set->wall_map);
    g_ptr_array_unref(set->regions);
    g_free(set->region_ids);
    g_array_unref(set->samples);
    g_free(set);
}

CtcMapView ctc_sample_render_height_map(const CtcSample *sample, const CtcVolume *clean, const CtcFrame *frame,
                                        CtcHeightMap *map)
{
    /* The centroid of a region can lie in the lumen, so a point under its summit is used. */
    CtcVec3 inside_mm = sample->is_region ? ctc_vec3_add_scaled(frame->origin, frame->normal, -sample->height_mm / 2)
                                          : sample->center_mm;
    CtcMapView view = ctc_find_best_map_view(clean, &sample->location, inside_mm, sample->diameter_mm, frame->normal);
    ctc_map_view_render_map(&view, map);
    map->tip = ctc_height_map_find_tip(map, sample->diameter_mm);
    return view;
}

void ctc_proposal_set_add_third_stage_features(CtcProposalSet *set, int index)
{
    CtcSample *sample = &g_array_index(set->samples, CtcSample, index);
    if (sample->is_region)
        return;
    const CtcProposal *proposal = set->proposals->pdata[index];
    g_autofree CtcHeightMap *map = g_new(CtcHeightMap, 1);
    CtcMapView view =
        ctc_sample_render_height_map(sample, set->pyramid->lumen->cleansed, &proposal->surface.frame, map);
    CtcFeatureList features = {.values = sample->map_features, .capacity = CTC_MAP_FEATURE_COUNT};
    ctc_append_topographic_features(&features, &view, map->tip);
    ctc_append_wavelet_features(&features, map);
    const CtcLumen *lumen = set->pyramid->lumen;
    ctc_measure_sections(lumen->cleansed, lumen->ct, sample->center_mm, sample->diameter_mm / 2, &sample->sections);
}

void ctc_proposal_set_complete_samples(CtcProposalSet *set, const GArray *indices)
{
#pragma omp parallel for schedule(dynamic)
    for (guint i = 0; i < indices->len; i++)
        ctc_proposal_set_add_third_stage_features(set, g_array_index(indices, int, i));
}

CtcProposalSet *ctc_extract_all_proposals(const CtcLumen *lumen, const CtcAnatomy *anatomy,
                                          const CtcGraphNetwork *network)
{
    CtcProposalSet *set = ctc_extract_proposals(lumen, anatomy, network, true);
#pragma omp parallel for schedule(dynamic)
    for (guint i = 0; i < set->samples->len; i++)
        ctc_proposal_set_add_third_stage_features(set, (int)i);
    return set;
}
