#include "Engine/Candidates/proposal.h"

#include "Engine/Candidates/ct_features.h"

/* Well below the reporting limit of 6 mm, because blur shrinks a fitted surface. */
constexpr float MIN_DIAMETER_MM = 3.5f;
constexpr float MIN_HEIGHT_MM = 0.7f;
/* Tissue stays below METAL_HU even in the densest fluid. Denser objects are clips, tablets, barium or tube markers. */
constexpr int METAL_HU = 1000;
constexpr float DUPLICATE_TOLERANCE_FRACTION = 0.15f;

static CtcProposal *grow_proposal(const CtcPyramid *pyramid, const CtcSeed *seed)
{
    CtcProposal proposal = {};
    if (!ctc_lesion_surface_fit_to_seed(&proposal.surface, pyramid, seed))
        return nullptr;
    proposal.extent = ctc_lesion_surface_compute_extent(&proposal.surface);
    if (proposal.extent.diameter.mm < MIN_DIAMETER_MM || proposal.extent.height_mm < MIN_HEIGHT_MM)
        return nullptr;
    if (ctc_proposal_compute_mean_hu(&proposal, pyramid->lumen) > METAL_HU)
        return nullptr;
    proposal.seed_counts[seed->filter] = 1;
    return g_memdup2(&proposal, sizeof proposal);
}

static int compare_scores_descending(const void *a, const void *b)
{
    float first = (*(CtcProposal *const *)a)->surface.score, second = (*(CtcProposal *const *)b)->surface.score;
    return (first < second) - (first > second);
}

/* Returns the index of the first of @proposals that is a duplicate of @extent, or their count. */
static guint find_duplicate(const GPtrArray *proposals, const CtcExtent *extent)
{
    float tolerance_mm = DUPLICATE_TOLERANCE_FRACTION * extent->diameter.mm;
    for (guint i = 0; i < proposals->len; i++) {
        const CtcProposal *other = proposals->pdata[i];
        if (fabsf(other->extent.diameter.mm - extent->diameter.mm) < tolerance_mm &&
            ctc_vec3_get_distance(other->extent.center_mm, extent->center_mm) < tolerance_mm)
            return i;
    }
    return proposals->len;
}

void ctc_append_proposals(GPtrArray *proposals, const CtcPyramid *pyramid, const GArray *seeds)
{
    g_autofree CtcProposal **grown = g_new(CtcProposal *, seeds->len);
#pragma omp parallel for schedule(dynamic, 4)
    for (guint i = 0; i < seeds->len; i++)
        grown[i] = grow_proposal(pyramid, &g_array_index(seeds, CtcSeed, i));
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (guint i = 0; i < seeds->len; i++)
        if (grown[i] != nullptr)
            g_ptr_array_add(sorted, grown[i]);
    g_ptr_array_sort(sorted, compare_scores_descending);

    const guint first_new_index = proposals->len;
    for (guint i = 0; i < sorted->len; i++) {
        g_autofree CtcProposal *proposal = sorted->pdata[i];
        guint index = find_duplicate(proposals, &proposal->extent);
        if (index == proposals->len)
            g_ptr_array_add(proposals, g_steal_pointer(&proposal));
        else if (index >= first_new_index)
            for (int filter = 0; filter < CTC_SEED_FILTER_COUNT; filter++)
                ((CtcProposal *)proposals->pdata[index])->seed_counts[filter] += proposal->seed_counts[filter];
    }
}

GPtrArray *ctc_grow_proposals(const CtcPyramid *pyramid, const GArray *seeds)
{
    GPtrArray *proposals = g_ptr_array_new_with_free_func(g_free);
    ctc_append_proposals(proposals, pyramid, seeds);
    return proposals;
}
