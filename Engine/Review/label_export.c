#include "Engine/Review/label_export.h"

#include "Engine/Review/view.h"

/* Returns a copy of @text that @strings owns, or nullptr if @text is empty. */
static char *intern_string(GStringChunk *strings, const char *text)
{
    return text[0] != '\0' ? g_string_chunk_insert_const(strings, text) : nullptr;
}

/* Returns the members that all rows of @view have in common. */
static CtcLabel create_lesion_label(const CtcLesionView *view, const char *study_uid, GStringChunk *strings)
{
    static const CtcLabelKind KINDS[] = {
        [CTC_DECISION_ACCEPTED] = CTC_LABEL_LESION,
        [CTC_DECISION_REJECTED] = CTC_LABEL_REJECTED,
        [CTC_DECISION_NONE] = CTC_LABEL_UNDECIDED,
    };
    CtcLabel label = ctc_label_create_empty(KINDS[view->lesion->decision]);
    g_autofree char *number = g_strdup_printf("%d", view->number);
    label.study_uid = intern_string(strings, study_uid);
    label.lesion_name = intern_string(strings, number);
    if (view->lesion->reason != CTC_REJECTION_NONE)
        label.note = intern_string(strings, ctc_name_table_get_name(&CTC_REJECTION_REASON_NAMES, view->lesion->reason));
    label.diameter_mm = (float)view->properties.diameter_mm;
    label.segment = view->properties.segment;
    label.has_morphology = view->properties.has_morphology;
    label.morphology = view->properties.morphology;
    return label;
}

/* A colonoscopy often names a neighboring segment. */
static bool may_be_missed_lesion(CtcSegment segment, const CtcColonoscopy *colonoscopy)
{
    for (guint i = 0; colonoscopy != nullptr && i < colonoscopy->findings->len; i++) {
        const CtcColonoscopyFinding *finding = &g_array_index(colonoscopy->findings, CtcColonoscopyFinding, i);
        if (finding->lesion_uid == nullptr &&
            (segment == CTC_SEGMENT_UNKNOWN || finding->segment == CTC_SEGMENT_UNKNOWN ||
             ABS(segment - finding->segment) <= 1))
            return true;
    }
    return false;
}

/* A benign finding is no polyp, and a colonoscopy may itself miss one, so neither is an example of either kind. */
static void apply_outcome(CtcLabel *label, const CtcLesionView *view, const CtcColonoscopy *colonoscopy,
                          bool is_confirmed_only, GStringChunk *strings)
{
    const CtcColonoscopyFinding *finding = ctc_colonoscopy_find_lesion(colonoscopy, view->lesion->uid);
    CtcBenignFinding benign = view->properties.qualifiers.benign;
    if (label->kind == CTC_LABEL_REJECTED &&
        (finding != nullptr ? finding->is_found : may_be_missed_lesion(label->segment, colonoscopy))) {
        label->kind = CTC_LABEL_UNDECIDED;
        label->note = intern_string(strings, "PossiblyFoundAtColonoscopy");
    }
    if (label->kind != CTC_LABEL_LESION)
        return;
    if (finding != nullptr)
        label->histology = finding->histology;
    const char *doubt = nullptr;
    if (finding != nullptr && !finding->is_found)
        doubt = "NotFoundAtColonoscopy";
    else if (benign != CTC_BENIGN_NONE && label->histology == CTC_HISTOLOGY_UNKNOWN)
        doubt = "Benign";
    else if (finding == nullptr && is_confirmed_only)
        doubt = "NoColonoscopyResult";
    if (doubt != nullptr) {
        label->kind = CTC_LABEL_UNDECIDED;
        label->note = intern_string(strings, doubt);
    }
}

/* Returns the number of rows. The colonoscopy gives no point, so each has only a segment and a size. */
static int append_missed_lesions(GArray *labels, const CtcReviewContext *context, GStringChunk *strings)
{
    const CtcColonoscopy *colonoscopy = context->review->colonoscopy;
    int missed_count = 0;
    for (guint i = 0; colonoscopy != nullptr && i < colonoscopy->findings->len; i++) {
        const CtcColonoscopyFinding *finding = &g_array_index(colonoscopy->findings, CtcColonoscopyFinding, i);
        if (finding->lesion_uid != nullptr)
            continue;
        g_autofree char *name = g_strdup_printf("Missed%d", ++missed_count);
        CtcLabel label = ctc_label_create_empty(CTC_LABEL_LESION);
        label.study_uid = intern_string(strings, context->result->study_uid);
        label.lesion_name = intern_string(strings, name);
        label.diameter_mm = (float)finding->diameter_mm;
        label.segment = finding->segment;
        label.histology = finding->histology;
        g_array_append_val(labels, label);
    }
    return missed_count;
}

/* Appends one row for each observation whose series exists. A CTC_LABEL_LESION without any gets a row without point. */
static void append_lesion_labels(GArray *labels, const CtcLesionView *view, CtcLabel common,
                                 const CtcStudyResult *result, GStringChunk *strings)
{
    guint initial_count = labels->len;
    for (guint i = 0; i < view->lesion->observations->len; i++) {
        const CtcObservation *observation = view->lesion->observations->pdata[i];
        if (observation->anchor->series_index < 0)
            continue;
        const CtcSeriesResult *series = ctc_study_result_get_series(result, observation->anchor->series_index);
        const CtcLesionMeasurement *measurement = &observation->measurement;
        CtcLabel label = common;
        label.series_uid = intern_string(strings, series->series_uid);
        label.position = series->position;
        label.has_point = true;
        label.point_mm = ctc_patient_point_to_vec3(measurement->center_mm);
        label.height_mm = isnan(measurement->height_mm) ? 0 : (float)measurement->height_mm;
        if (!view->lesion->corrections.has_diameter)
            label.diameter_mm = (float)measurement->diameter_mm;
        g_array_append_val(labels, label);
    }
    if (common.kind == CTC_LABEL_LESION && labels->len == initial_count)
        g_array_append_val(labels, common);
}

/* Only a signature asserts that a study has no other lesion. Unless its category is C1, it does not assert that for a
 * limited exam, or for an overridden category, which may stand for a lesion that is not listed. */
static bool is_fully_labeled(const CtcReviewView *view, bool has_accepted_lesion)
{
    const CtcAssessment *assessment = &view->assessment;
    return view->state == CTC_REVIEW_STATE_SIGNED &&
           (view->category == CTC_CATEGORY_C1 || (has_accepted_lesion && assessment->limitations->len == 0 &&
                                                  view->category == assessment->suggestion.category));
}

void ctc_review_export_labels(const CtcReviewContext *context, bool is_confirmed_only, GArray *labels,
                              GStringChunk *strings)
{
    if (is_confirmed_only && context->review->colonoscopy == nullptr)
        return;
    g_autoptr(CtcReviewView) view = ctc_review_view_new(context);
    int lesion_count = 0;
    for (guint i = 0; i < view->assessment.lesions->len; i++) {
        const CtcLesionView *lesion_view = view->assessment.lesions->pdata[i];
        if (lesion_view->number == 0)
            continue;
        CtcLabel common = create_lesion_label(lesion_view, context->result->study_uid, strings);
        apply_outcome(&common, lesion_view, context->review->colonoscopy, is_confirmed_only, strings);
        lesion_count += common.kind == CTC_LABEL_LESION;
        append_lesion_labels(labels, lesion_view, common, context->result, strings);
    }
    lesion_count += append_missed_lesions(labels, context, strings);
    bool fully_labeled = is_fully_labeled(view, lesion_count > 0);
    if (fully_labeled && lesion_count > 0)
        return;
    CtcLabel study_label = ctc_label_create_empty(fully_labeled ? CTC_LABEL_NEGATIVE : CTC_LABEL_PARTIAL);
    study_label.study_uid = intern_string(strings, context->result->study_uid);
    g_array_append_val(labels, study_label);
}
