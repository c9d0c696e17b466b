#include "Engine/Review/findings_summary.h"

#include <math.h>

#include "Engine/Review/lesion_view.h"

static void add_finding(CtcFindingsSummary *summary, const CtcLesion *lesion, bool is_marked)
{
    if (lesion->decision != CTC_DECISION_ACCEPTED && (lesion->decision != CTC_DECISION_NONE || !is_marked))
        return;
    summary->count++;
    summary->largest_diameter_mm =
        fmax(summary->largest_diameter_mm, ctc_lesion_get_corrected_properties(lesion).diameter_mm);
}

CtcFindingsSummary ctc_summarize_findings(const CtcReview *review, const CtcStudyResult *result)
{
    CtcFindingsSummary summary = {.largest_diameter_mm = NAN};
    if (result == nullptr) {
        for (guint i = 0; i < review->lesions->len; i++)
            add_finding(&summary, review->lesions->pdata[i], false);
        return summary;
    }
    g_autoptr(GPtrArray) views = ctc_build_lesion_views(review, result);
    for (guint i = 0; i < views->len; i++) {
        const CtcLesionView *view = views->pdata[i];
        add_finding(&summary, view->lesion, view->marked);
    }
    return summary;
}
