/* The steps from seeds to samples and findings. They are separate so that detection computes the third-stage features
 * only for samples that pass the second stage. */
#pragma once

#include "Engine/Candidates/proposal.h"
#include "Engine/Detection/finding.h"
#include "Engine/Detection/prediction.h"

G_BEGIN_DECLS

/* The proposals and wall regions of one series. */
typedef struct {
    const CtcAnatomy *anatomy; /* borrowed; may be nullptr */
    CtcPyramid *pyramid;
    CtcWallMap *wall_map;
    GPtrArray *proposals; /* CtcProposal */
    GPtrArray *regions;   /* CtcWallRegion */
    int *region_ids;      /* one per node of wall_map, as in CtcSample */
    GArray *samples;      /* CtcSample: one per proposal, then one per region */
} CtcProposalSet;

/**
 * Finds the regions of the wall map that @network gives for @pyramid, grows proposals from them and from the CtcSeed
 * elements of @seeds, and computes all their samples without the third-stage features. Seeds that the wall map rules
 * out are used only if @includes_dismissed, and do not change the other proposals. Takes ownership of @pyramid, and
 * borrows @anatomy, which may be nullptr. Free the result with ctc_proposal_set_free().
 */
[[nodiscard]] CtcProposalSet *ctc_proposal_set_new(CtcPyramid *pyramid, const GArray *seeds, const CtcAnatomy *anatomy,
                                                   const CtcGraphNetwork *network, bool includes_dismissed);

/** Returns ctc_proposal_set_new() for all the seeds of @lumen, with @anatomy, @network and @includes_dismissed. The
 * first two must outlive it. */
[[nodiscard]] CtcProposalSet *ctc_extract_proposals(const CtcLumen *lumen, const CtcAnatomy *anatomy,
                                                    const CtcGraphNetwork *network, bool includes_dismissed);

/** Frees @set and its pyramid. */
void ctc_proposal_set_free(CtcProposalSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcProposalSet, ctc_proposal_set_free)

/** Computes the height-map and section features of sample @index of @set. Thread-safe for distinct indices. */
void ctc_proposal_set_add_third_stage_features(CtcProposalSet *set, int index);

/** Calls ctc_proposal_set_add_third_stage_features() on @set for each of @indices (int), in parallel. */
void ctc_proposal_set_complete_samples(CtcProposalSet *set, const GArray *indices);

/** Returns the region of @set that @detection refers to; @detection must have is_region. */
static inline const CtcWallRegion *ctc_proposal_set_get_region(const CtcProposalSet *set, const CtcDetection *detection)
{
    return (const CtcWallRegion *)set->regions->pdata[detection->region_id - 1];
}

/** Returns a new finding for @detection, which refers to a sample of @set. Free it with ctc_finding_free(). */
[[nodiscard]] CtcFinding *ctc_proposal_set_create_finding(const CtcProposalSet *set, const CtcDetection *detection);

/**
 * Renders the heights and the tip of @map, but not its necks, for @sample in @clean. @frame is the frame of the
 * sample's surface or region. Returns the view that was selected, which borrows @clean.
 */
CtcMapView ctc_sample_render_height_map(const CtcSample *sample, const CtcVolume *clean, const CtcFrame *frame,
                                        CtcHeightMap *map);

/** Appends the CTC_CT_FEATURE_COUNT second-stage features of @proposal, at @location in @pyramid, to @features. */
void ctc_append_proposal_features(CtcFeatureList *features, const CtcProposal *proposal, const CtcPyramid *pyramid,
                                  const CtcLocation *location);

/** Like ctc_extract_proposals() on @lumen, @anatomy and @network, but with the dismissed seeds, and the third-stage
 * features of every sample. */
[[nodiscard]] CtcProposalSet *ctc_extract_all_proposals(const CtcLumen *lumen, const CtcAnatomy *anatomy,
                                                        const CtcGraphNetwork *network);

G_END_DECLS
