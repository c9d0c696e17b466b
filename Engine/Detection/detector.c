#include "Engine/Detection/detector.h"

#include "Engine/Detection/prediction.h"
#include "Engine/Detection/proposal_set.h"

constexpr int MAX_UNMARKED_FINDINGS = 10;

GPtrArray *ctc_detect_findings(const CtcLumen *lumen, const CtcAnatomy *anatomy, const CtcModel *model, float threshold)
{
    g_autoptr(CtcProposalSet) set = ctc_extract_proposals(lumen, anatomy, ctc_model_get_wall_network(model),
                                                          ctc_model_scores_dismissed_seeds(model));
    g_autoptr(GArray) passed = ctc_model_screen_samples(model, set->samples, CTC_CLASSIFIER_FUSED);
    ctc_proposal_set_complete_samples(set, passed);
    g_autoptr(GArray) detections = ctc_model_predict_subset(model, set->samples, passed, CTC_CLASSIFIER_FUSED);
    guint marked_count = 0;
    while (marked_count < detections->len && g_array_index(detections, CtcDetection, marked_count).score >= threshold)
        marked_count++;
    GPtrArray *findings = g_ptr_array_new_with_free_func((GDestroyNotify)ctc_finding_free);
    g_ptr_array_set_size(findings, (int)MIN(detections->len, marked_count + MAX_UNMARKED_FINDINGS));
#pragma omp parallel for schedule(dynamic)
    for (guint i = 0; i < findings->len; i++)
        findings->pdata[i] = ctc_proposal_set_create_finding(set, &g_array_index(detections, CtcDetection, i));
    return findings;
}
