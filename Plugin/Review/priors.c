#include "Plugin/Review/priors.h"

#include <string.h>

#include "Engine/Review/prior_study.h"
#include "Plugin/Http/access.h"
#include "Plugin/Review/patient.h"
#include "Plugin/Store/review_store.h"

static int compare_study_times(const CtcOrthancStudy *a, const CtcOrthancStudy *b)
{
    int order = strcmp(a->date, b->date);
    return order != 0 ? order : strcmp(a->time, b->time);
}

/* A copy of @current that /modify made has the same date and time, so it is not a prior. */
static bool is_earlier(const CtcOrthancStudy *other, const CtcOrthancStudy *current)
{
    return other->date[0] != '\0' && compare_study_times(other, current) < 0;
}

static bool has_findings(const CtcReview *review)
{
    return review->signatures->len > 0 || ctc_review_has_accepted_lesion(review);
}

static void exclude_prior(CtcStudyReview *current, const CtcOrthancStudy *earlier, bool is_other_patient)
{
    CtcExcludedPrior excluded = {g_strdup(earlier->id), g_strdup(earlier->date), is_other_patient, false};
    g_array_append_val(current->context.excluded_priors, excluded);
}

/* Inserts @earlier, whose review is @study, into @priors by decreasing date. */
static void insert_prior(GPtrArray *priors, const CtcOrthancStudy *earlier, const CtcStudyReview *study)
{
    guint index = 0;
    while (index < priors->len && strcmp(((CtcPriorStudy *)priors->pdata[index])->study_date, earlier->date) > 0)
        index++;
    g_ptr_array_insert(priors, (int)index,
                       ctc_prior_study_new(earlier->id, earlier->date, study->context.review, study->context.result));
}

/* The review is read first, because that is cheapest and most studies have none. */
static bool load_prior(CtcStudyReview *current, const CtcOrthancStudy *earlier, const CtcRequest *request,
                       GError **error)
{
    g_autoptr(CtcReview) review = ctc_review_store_read(earlier->id, nullptr, nullptr);
    if (review != nullptr && !has_findings(review) && review->ownership.held_reviews->len == 0)
        return true;
    /* The reader learns only that there is a study to ask about. */
    if (!ctc_request_can_see_study(request, earlier)) {
        CtcExcludedPrior excluded = {.study_id = g_strdup(""), .study_date = g_strdup(""), .is_unauthorized = true};
        g_array_append_val(current->context.excluded_priors, excluded);
        return true;
    }
    bool is_same_patient = false;
    if (!ctc_compare_study_patients(current->study_id, earlier->id, &is_same_patient, error))
        return false;
    if (!is_same_patient) {
        exclude_prior(current, earlier, true);
        return true;
    }
    g_autoptr(CtcStudyReview) study = ctc_study_review_open(earlier->id, error);
    if (study == nullptr)
        return false;
    if (study->context.review->signatures->len > 0)
        insert_prior(current->context.priors, earlier, study);
    else if (has_findings(study->context.review))
        exclude_prior(current, earlier, false);
    return true;
}

bool ctc_study_review_load_priors(CtcStudyReview *study, const CtcRequest *request, GError **error)
{
    g_autoptr(CtcOrthancStudy) current = ctc_orthanc_read_study(study->study_id, error);
    g_autoptr(GPtrArray) patient_studies =
        current != nullptr ? ctc_orthanc_list_patient_studies(current, error) : nullptr;
    if (patient_studies == nullptr)
        return false;
    for (guint i = 0; i < patient_studies->len; i++) {
        const CtcOrthancStudy *other = patient_studies->pdata[i];
        g_autoptr(GError) cause = nullptr;
        if (is_earlier(other, current) && !load_prior(study, other, request, &cause) &&
            !ctc_orthanc_is_study_absent(other->id))
            return ctc_set_http_error(error, CTC_HTTP_INTERNAL, "The patient's earlier study %s cannot be read. %s",
                                      other->id, cause->message);
    }
    return true;
}
