#include "Engine/Detection/region_inputs.h"

#include "Engine/Learning/logistic_regression.h"

constexpr float MAX_PROPOSAL_LOG_ODDS = 9;
/* The rectal tube and the ileocecal valve raise false regions within this distance. */
constexpr float LANDMARK_RADIUS_MM = 15;

static float compute_proximity(float distance_mm)
{
    return 1 - ctc_min(distance_mm / LANDMARK_RADIUS_MM, 1);
}

void ctc_compute_region_inputs(const CtcSample *sample, float proposal_score, float inputs[CTC_REGION_INPUT_COUNT])
{
    const float *features = sample->wall_features;
    float proposal_log_odds =
        ctc_clamp(ctc_compute_logit(proposal_score), -MAX_PROPOSAL_LOG_ODDS, MAX_PROPOSAL_LOG_ODDS);
    /* Profiles describe a polyp, but neither a plaque nor a mass, for which a low score says little. */
    float polyp_likeness =
        ctc_clamp(5 * (features[CTC_REGION_TALLNESS] - 0.15f), 0, 1) * ctc_clamp((30 - sample->diameter_mm) / 10, 0, 1);
    const float values[] = {
        features[CTC_REGION_CONFIDENCE],
        features[CTC_REGION_EDGE_SHARPNESS],
        features[CTC_REGION_LOG_AREA] - 5,
        features[CTC_REGION_LOG_FULLNESS],
        fabsf(features[CTC_REGION_LOG_APPARENT_RATIO]),
        ctc_max(features[CTC_REGION_DECOY_LOG_ODDS] + 5, 0),
        compute_proximity(sample->location.tube_distance_mm),
        compute_proximity(sample->location.valve_distance_mm),
        proposal_log_odds / 3,
        polyp_likeness * proposal_log_odds / 3,
    };
    static_assert(G_N_ELEMENTS(values) == CTC_REGION_INPUT_COUNT);
    memcpy(inputs, values, sizeof values);
}
