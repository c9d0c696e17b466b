#include "Engine/Detection/plausibility.h"

#include "Engine/Image/statistics.h"
#include "Engine/Lumen/contents.h"

constexpr float APEX_RADIUS_MM = 2.5f;
/* A dome rises above the chord between its feet by this fraction of its diameter in every direction. A fold has no
 * height along its ridge, and the impression of an organ is shallower. */
constexpr float MIN_DOME_HEIGHT_FRACTION = 0.125f;
/* Blur flattens a bump below the reporting limit of C-RADS, so it needs only a neck on most sides. */
constexpr float DIMINUTIVE_MAX_MM = 6;
constexpr float OPEN_NECK_FRACTION = 0.3f;
constexpr float MIN_NECK_SCORE = 0.25f;
/* A flat lesion on a concave wall is no dome. It differs from that wall in thickness and coating, which the score
 * reflects. This is a fraction of the model's threshold. */
constexpr float FLAT_MIN_SCORE_FRACTION = 0.03f;

static bool is_dome(const CtcExtent *extent)
{
    return ctc_compute_quantile(extent->chord_height_mm, CTC_DIRECTION_PAIR_COUNT, 0) >=
           MIN_DOME_HEIGHT_FRACTION * extent->diameter.mm;
}

static bool has_closed_neck(const CtcLesionSurface *surface)
{
    float scores[CTC_DIRECTION_COUNT];
    for (int d = 0; d < CTC_DIRECTION_COUNT; d++)
        scores[d] = surface->necks[d].score;
    return ctc_compute_quantile(scores, CTC_DIRECTION_COUNT, OPEN_NECK_FRACTION) >= MIN_NECK_SCORE;
}

bool ctc_is_plausible_lesion(const CtcProposalSet *set, const CtcDetection *detection, float threshold)
{
    if (!detection->is_region) {
        const CtcProposal *proposal = set->proposals->pdata[detection->sample_index];
        if (!ctc_lumen_find_contents(set->pyramid->lumen, proposal->surface.frame.origin, APEX_RADIUS_MM).has_lumen)
            return false;
        if (is_dome(&proposal->extent) ||
            (detection->diameter_mm < DIMINUTIVE_MAX_MM && has_closed_neck(&proposal->surface)))
            return true;
    }
    return detection->score >= threshold * FLAT_MIN_SCORE_FRACTION &&
           !ctc_detection_is_implausible_mass(detection, threshold);
}
