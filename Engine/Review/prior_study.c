#include "Engine/Review/prior_study.h"

#include "Engine/Review/signed_lesions.h"

CtcPriorStudy *ctc_prior_study_new(const char *study_id, const char *study_date, const CtcReview *review,
                                   const CtcStudyResult *result)
{
    CtcPriorStudy *study = g_new(CtcPriorStudy, 1);
    study->study_id = g_strdup(study_id);
    study->study_date = g_strdup(study_date);
    study->category = ctc_review_get_latest_signature(review)->category;
    g_autoptr(CtcReview) signed_review = ctc_review_restore_signed_lesions(review);
    study->lesions = ctc_build_lesion_views(signed_review, result);
    for (guint i = 0; i < study->lesions->len;) {
        CtcLesionView *view = study->lesions->pdata[i];
        if (view->lesion->decision != CTC_DECISION_ACCEPTED) {
            g_ptr_array_remove_index(study->lesions, i);
            continue;
        }
        /* Candidate IDs are not unique across studies. */
        g_free(view->id);
        view->id = g_strdup(view->lesion->uid);
        i++;
        view->number = view->lesion->number > 0 ? view->lesion->number : (int)i;
    }
    return study;
}

void ctc_prior_study_free(CtcPriorStudy *study)
{
    g_free(study->study_id);
    g_free(study->study_date);
    g_ptr_array_unref(study->lesions);
    g_free(study);
}

const CtcPriorStudy *ctc_prior_studies_find_owner(const GPtrArray *studies, const char *lesion_id)
{
    for (guint i = 0; i < studies->len; i++) {
        const CtcPriorStudy *study = studies->pdata[i];
        if (ctc_find_lesion_view(study->lesions, lesion_id) != nullptr)
            return study;
    }
    return nullptr;
}

GArray *ctc_prior_studies_compute_growths(const GPtrArray *studies, const CtcLesion *lesion)
{
    GArray *growths = g_array_new(false, false, sizeof(CtcGrowth));
    for (guint i = 0; i < studies->len; i++) {
        const CtcPriorStudy *study = studies->pdata[i];
        for (guint j = 0; j < lesion->pairings->len; j++) {
            const char *prior_id = ((const CtcPriorLesion *)lesion->pairings->pdata[j])->id;
            /* A copy of a study has the same lesion ids, and is not compared again. */
            if (ctc_prior_studies_find_owner(studies, prior_id) != study)
                continue;
            const CtcLesionView *prior = ctc_find_lesion_view(study->lesions, prior_id);
            CtcGrowth growth = ctc_lesion_compute_growth(lesion, prior->lesion, study->study_date);
            g_array_append_val(growths, growth);
        }
    }
    return growths;
}
