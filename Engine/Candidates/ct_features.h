/* The second-stage features of a proposal. Each has a physical meaning and is invariant to the proposal's rotation. */
#pragma once

#include "Engine/Anatomy/anatomy.h"
#include "Engine/Candidates/feature_list.h"
#include "Engine/Candidates/proposal.h"

G_BEGIN_DECLS

/* The shape features in this range describe the profiles and necks, which are a height map in all but name. */
constexpr int CTC_PROFILE_FEATURES_START = 4;
constexpr int CTC_PROFILE_FEATURES_END = 66;

/**
 * Appends the size, profile and curvature features of @proposal, sampled in @pyramid, to @features. They separate
 * polyps from folds.
 */
void ctc_append_shape_features(CtcFeatureList *features, const CtcProposal *proposal, const CtcPyramid *pyramid);

/**
 * Appends the attenuation inside, below and above @proposal in @lumen to @features. These separate polyps from stool,
 * fat, the rectal tube and fluid-level artifacts.
 */
void ctc_append_attenuation_features(CtcFeatureList *features, const CtcProposal *proposal, const CtcLumen *lumen);

/** Returns the mean attenuation of the core of @proposal in @lumen, excluding the blurred surface layer. */
float ctc_proposal_compute_mean_hu(const CtcProposal *proposal, const CtcLumen *lumen);

G_END_DECLS
