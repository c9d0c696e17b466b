#include "Engine/Review/report_composition.h"

#include "Engine/Review/lesion_text.h"
#include "Engine/Review/report_text.h"

/* Returns how far along its segment @view lies, from 0 to 1, or NAN if that is unknown. */
static double compute_segment_fraction(const CtcLesionView *view, const CtcStudyResult *result)
{
    CtcSegment segment = view->properties.segment;
    for (guint i = 0; ctc_is_lesion_distance_reported(view) && i < view->lesion->observations->len; i++) {
        const CtcObservation *observation = view->lesion->observations->pdata[i];
        int series_index = observation->anchor->series_index;
        const CtcColonSummary *colon =
            series_index >= 0 ? ctc_study_result_get_series(result, series_index)->colon : nullptr;
        double offset_mm = observation->measurement.distance_from_anus_mm;
        if (colon == nullptr || segment == CTC_SEGMENT_UNKNOWN || observation->measurement.segment != segment ||
            isnan(offset_mm) || !(colon->segments[segment].length_mm > 0))
            continue;
        for (int earlier = 0; earlier < segment; earlier++)
            offset_mm -= colon->segments[earlier].length_mm;
        return ctc_round_to_decimals(CLAMP(offset_mm / colon->segments[segment].length_mm, 0, 1), 2);
    }
    return NAN;
}

static CtcReportedLesion *describe_lesion(const CtcLesionView *view, const CtcStudyResult *result)
{
    /* The name is not translated, because it is also the tracking identifier in DICOM. */
    g_autofree char *name = g_strdup_printf("Lesion %d", view->number);
    g_autofree char *description = ctc_format_lesion_description(view);
    CtcReportedLesion *reported = ctc_reported_lesion_new(name, description, view->properties.diameter_mm);
    reported->uid = g_strdup(view->lesion->uid);
    reported->has_morphology = view->properties.has_morphology;
    reported->morphology = view->properties.morphology;
    reported->segment = view->properties.segment;
    reported->segment_fraction = compute_segment_fraction(view, result);
    reported->qualifiers = view->properties.qualifiers;
    for (guint i = 0; i < view->lesion->observations->len; i++) {
        const CtcObservation *observation = view->lesion->observations->pdata[i];
        ctc_reported_lesion_add_observation(reported, ctc_observation_copy(observation),
                                            ctc_position_get_display_name(observation->position));
    }
    return reported;
}

CtcSignedReport *ctc_compose_signed_report(const CtcReviewContext *context, const CtcAssessment *assessment,
                                           const CtcSignature *signature)
{
    CtcSignedReport *report = ctc_signed_report_new(signature->signer, signature->time, signature->category);
    g_ptr_array_extend_and_steal(report->sections, ctc_compose_report_sections(context, assessment, signature));
    g_autoptr(GPtrArray) accepted = ctc_select_accepted_lesions(assessment->lesions);
    for (guint i = 0; i < accepted->len; i++)
        g_ptr_array_add(report->lesions, describe_lesion(accepted->pdata[i], context->result));
    g_ptr_array_extend_and_steal(report->snapshots, ctc_review_list_snapshots(context->review));
    report->replaced = ctc_signature_copy(ctc_review_get_latest_signature(context->review));
    return report;
}
