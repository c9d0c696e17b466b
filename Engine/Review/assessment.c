#include "Engine/Review/assessment.h"

#include "Engine/Review/duplicates.h"
#include "Engine/Review/exam_quality.h"
#include "Engine/Review/numbering.h"
#include "Engine/Review/prior_study.h"

GPtrArray *ctc_build_visible_lesion_views(const CtcReviewContext *context)
{
    GPtrArray *views = ctc_build_lesion_views(context->review, context->result);
    bool marks_hidden = ctc_review_hides_marks(context->review, context->second_reader);
    for (guint i = 0; i < views->len;) {
        CtcLesionView *view = views->pdata[i];
        if (view->lesion->uid == nullptr && marks_hidden) {
            g_ptr_array_remove_index(views, i);
            continue;
        }
        g_array_unref(view->growths);
        view->growths = ctc_prior_studies_compute_growths(context->priors, view->lesion);
        i++;
    }
    ctc_number_lesion_views(views, context->review, context->result);
    return views;
}

void ctc_assessment_add_blocker(CtcAssessment *assessment, CtcBlockerCode code, const char *message)
{
    CtcBlocker blocker = {.code = code};
    g_strlcpy(blocker.message, message, sizeof blocker.message);
    g_array_append_val(assessment->blockers, blocker);
}

const char *ctc_assessment_get_blocker_message(const CtcAssessment *assessment)
{
    return assessment->blockers->len > 0 ? g_array_index(assessment->blockers, CtcBlocker, 0).message : nullptr;
}

static void add_unfinished_work_blockers(CtcAssessment *assessment, const CtcReviewContext *context)
{
    if (ctc_review_has_conflict(context->review))
        ctc_assessment_add_blocker(assessment, CTC_BLOCKER_REVIEW_CONFLICT, "A conflicting review is unresolved.");
    if (ctc_is_analysis_pending(context))
        ctc_assessment_add_blocker(assessment, CTC_BLOCKER_ANALYSIS_PENDING, "The analysis has not finished.");
    if (ctc_review_hides_marks(context->review, context->second_reader))
        ctc_assessment_add_blocker(assessment, CTC_BLOCKER_MARKS_HIDDEN, "The marks have not been shown yet.");
    int undecided_count = 0;
    for (guint i = 0; i < assessment->lesions->len; i++) {
        const CtcLesionView *view = assessment->lesions->pdata[i];
        undecided_count += view->number > 0 && view->lesion->decision == CTC_DECISION_NONE;
    }
    if (undecided_count > 0) {
        g_autofree char *message =
            g_strdup_printf("%d %s undecided.", undecided_count, undecided_count == 1 ? "mark is" : "marks are");
        ctc_assessment_add_blocker(assessment, CTC_BLOCKER_UNDECIDED_MARKS, message);
    }
}

/* A smaller change, which cannot change the category, is only shown. */
static bool is_significant_size_change(double accepted_mm, double remeasured_mm)
{
    return !isnan(remeasured_mm) && (fabs(remeasured_mm - accepted_mm) >= CTC_DIAMETER_REPEATABILITY_MM ||
                                     ctc_get_size_class(remeasured_mm) != ctc_get_size_class(accepted_mm));
}

void ctc_assessment_add_lesion_blockers(CtcAssessment *assessment)
{
    for (guint i = 0; i < assessment->lesions->len; i++) {
        const CtcLesionView *view = assessment->lesions->pdata[i];
        if (view->lesion->decision != CTC_DECISION_ACCEPTED)
            continue;
        if (is_significant_size_change(view->properties.diameter_mm,
                                       ctc_lesion_get_remeasured_diameter(view->lesion))) {
            g_autofree char *message =
                g_strdup_printf("Lesion %d has a new size: use it, or keep the accepted one.", view->number);
            ctc_assessment_add_blocker(assessment, CTC_BLOCKER_SIZE_CHANGED, message);
        }
        if (view->suggested_join_id != nullptr) {
            const CtcLesionView *other = ctc_find_lesion_view(assessment->lesions, view->suggested_join_id);
            g_autofree char *message = g_strdup_printf(
                "Lesions %d and %d may be one polyp: join them, or keep them separate.", other->number, view->number);
            ctc_assessment_add_blocker(assessment, CTC_BLOCKER_POSSIBLE_DUPLICATE, message);
        }
    }
}

CtcAssessment ctc_compute_assessment(const CtcReviewContext *context)
{
    CtcAssessment assessment = {
        .lesions = ctc_build_visible_lesion_views(context),
        .limitations = ctc_list_limitations(context->result, &context->review->fields.grades),
        .proposed_grades = ctc_propose_segment_grades(context->result),
        .blockers = g_array_new(false, false, sizeof(CtcBlocker)),
    };
    ctc_suggest_joins(assessment.lesions);
    add_unfinished_work_blockers(&assessment, context);
    assessment.suggestion = ctc_suggest_category(assessment.lesions, assessment.limitations->len > 0,
                                                 ctc_assessment_get_blocker_message(&assessment));

    const CtcReportFields *fields = &context->review->fields;
    const char *recommendation = fields->texts[CTC_REPORT_TEXT_RECOMMENDATION];
    const char *technique = fields->texts[CTC_REPORT_TEXT_TECHNIQUE];
    assessment.category = fields->category != CTC_CATEGORY_NONE ? fields->category : assessment.suggestion.category;
    assessment.recommendation =
        g_strdup(recommendation[0] != '\0' ? recommendation : ctc_category_get_recommendation(assessment.category));
    assessment.technique = technique[0] != '\0' ? g_strdup(technique) : ctc_format_technique(context->result);
    assessment.grades = ctc_segment_grades_merge_values(assessment.proposed_grades, &fields->grades);
    return assessment;
}

void ctc_assessment_clear(CtcAssessment *assessment)
{
    g_ptr_array_unref(assessment->lesions);
    g_ptr_array_unref(assessment->limitations);
    g_array_unref(assessment->blockers);
    g_free(assessment->suggestion.reason);
    g_free(assessment->recommendation);
    g_free(assessment->technique);
}
