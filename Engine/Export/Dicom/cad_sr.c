#include "Engine/Export/Dicom/cad_sr.h"

#include "Engine/Export/Dicom/cad_feature.h"

#define CODE_SUCCEEDED CTC_DCM("111222", "Succeeded")

static void append_optional_text(CtcDataSet *properties, CtcCode name, CtcTag tag, const char *value)
{
    if (*value != '\0')
        ctc_sr_append_text(properties, CTC_CONTAINS, name, tag, value);
}

/* TID 4122. Attributes that the images lack are omitted, because a content item cannot be empty. */
static void append_image_set_properties(CtcDataSet *report, const CtcSeriesResult *series, const CtcStack *stack)
{
    CtcDataSet *properties = ctc_sr_append_container(report, CTC_CONTAINS, CTC_DCM("112224", "Image Set Properties"));
    const CtcSlice *slice = stack->slices->len > 0 ? ctc_stack_get_slice(stack, 0) : nullptr;
    append_optional_text(properties, CTC_DCM("112227", "Frame of Reference UID"), CTC_TAG_UID,
                         slice != nullptr ? slice->frame_of_reference_uid.text : "");
    append_optional_text(properties, CTC_DCM("110180", "Study Instance UID"), CTC_TAG_UID,
                         ctc_dataset_get_text(report, CTC_TAG_STUDY_INSTANCE_UID));
    append_optional_text(properties, CTC_DCM("111060", "Study Date"), CTC_TAG_DATE,
                         ctc_dataset_get_text(report, CTC_TAG_STUDY_DATE));
    append_optional_text(properties, CTC_DCM("111061", "Study Time"), CTC_TAG_TIME,
                         ctc_dataset_get_text(report, CTC_TAG_STUDY_TIME));
    ctc_sr_append_code(properties, CTC_CONTAINS, CTC_DCM("121139", "Modality"), CTC_DCM("CT", "Computed Tomography"));
    if (slice == nullptr || stack->grid.nz == 0)
        return;
    const CtcCode per_pixel = CTC_UCUM("mm/{pixel}", "millimeters per pixel");
    ctc_sr_append_number(properties, CTC_CONTAINS, CTC_DCM("111026", "Horizontal Pixel Spacing"),
                         slice->column_spacing_mm, per_pixel);
    ctc_sr_append_number(properties, CTC_CONTAINS, CTC_DCM("111066", "Vertical Pixel Spacing"), slice->row_spacing_mm,
                         per_pixel);
    ctc_sr_append_number(properties, CTC_CONTAINS, CTC_DCM("112225", "Slice Thickness"), stack->thickness_mm,
                         CTC_CODE_MM);
    ctc_sr_append_number(properties, CTC_CONTAINS, CTC_DCM("112226", "Spacing between slices"),
                         stack->grid.spacing_mm.z, CTC_CODE_MM);
    ctc_sr_append_optional_code(properties, CTC_CONTAINS,
                                CTC_DCM("112228", "Recumbent Patient Position with respect to gravity"),
                                ctc_position_get_sct_code(series->position));
}

static void add_evidence_images(CtcDataSet *report, const CtcStack *stack, GHashTable *referenced_uids)
{
    for (guint i = 0; i < stack->slices->len; i++) {
        const CtcSlice *slice = ctc_stack_get_slice(stack, i);
        if (g_hash_table_add(referenced_uids, (void *)slice->instance_uid.text))
            ctc_sr_add_image_reference(ctc_sr_add_evidence_series(report, stack->series_uid.text),
                                       (CtcImageReference){slice->class_uid.text, slice->instance_uid.text, 0});
    }
}

/* CID 6047. */
static CtcCode get_findings_summary_code(const CtcStudyResult *result, bool has_findings)
{
    if (ctc_study_result_count_series(result, CTC_STATUS_ANALYZED) == 0)
        return CTC_DCM("111245", "No algorithms succeeded; without findings");
    if (ctc_study_result_count_series(result, CTC_STATUS_FAILED) > 0)
        return has_findings ? CTC_DCM("111244", "Not all algorithms succeeded; with findings")
                            : CTC_DCM("111243", "Not all algorithms succeeded; without findings");
    return has_findings ? CTC_DCM("111242", "All algorithms succeeded; with findings")
                        : CTC_DCM("111241", "All algorithms succeeded; without findings");
}

/* TID 4121. */
static void append_findings_summary(CtcDataSet *report, const CtcStudyResult *result)
{
    g_autoptr(GPtrArray) lesions = ctc_study_result_list_marked_lesions(result);
    CtcDataSet *summary =
        ctc_sr_append_code(report, CTC_CONTAINS, CTC_DCM("111017", "CAD Processing and Findings Summary"),
                           get_findings_summary_code(result, lesions->len > 0));
    for (guint i = 0; i < lesions->len; i++)
        ctc_cad_sr_append_lesion(summary, lesions->pdata[i], result);
}

/* The templates are not extensible, and this row of TID 4019 is the only one for free text about a detection. */
static void append_algorithm_parameter(CtcDataSet *detection, const char *text)
{
    g_autofree char *ascii = g_str_to_ascii(text, "C");
    ctc_sr_append_text(detection, CTC_HAS_PROPERTIES, CTC_DCM("111002", "Algorithm Parameters"), CTC_TAG_TEXT_VALUE,
                       ascii);
}

static void append_warnings(CtcDataSet *detection, const GArray *warnings)
{
    for (guint i = 0; i < warnings->len; i++) {
        g_autofree char *text = g_strconcat("Limitation: ", ctc_warnings_get_element(warnings, i)->message, nullptr);
        append_algorithm_parameter(detection, text);
    }
}

static void append_series_uid(CtcDataSet *parent, const CtcSeriesResult *series)
{
    ctc_sr_append_text(parent, CTC_HAS_PROPERTIES, CTC_DCM("112002", "Series Instance UID"), CTC_TAG_UID,
                       series->series_uid);
}

/* TID 4017. */
static void append_detection_performed(CtcDataSet *container, const CtcSeriesResult *series,
                                       const CtcStudyResult *result)
{
    CtcDataSet *detection =
        ctc_sr_append_code(container, CTC_CONTAINS, CTC_DCM("111022", "Detection Performed"), CTC_CODE_POLYP);
    ctc_cad_sr_append_algorithm_identification(detection, CTC_HAS_PROPERTIES, result);
    if (series->status == CTC_STATUS_FAILED) {
        /* The reason is omitted: it contains a file name, which may identify the patient. */
        append_algorithm_parameter(detection,
                                   "Limitation: This series could not be analysed, and nothing in it was seen.");
    } else {
        g_autofree char *threshold = g_strdup_printf("Marks have a score of at least %g. No person has reviewed them.",
                                                     ctc_round_to_decimals(result->threshold, CTC_SCORE_DECIMALS));
        append_algorithm_parameter(detection, threshold);
        append_warnings(detection, series->warnings);
        append_warnings(detection, result->warnings);
    }
    append_series_uid(detection, series);
}

/* The container of TID 4015 for the series with `status`: either the successful or the failed detections. */
static void append_detections_performed(CtcDataSet *summary, CtcCode name, CtcStatus status,
                                        const CtcStudyResult *result)
{
    if (ctc_study_result_count_series(result, status) == 0)
        return;
    CtcDataSet *container = ctc_sr_append_container(summary, CTC_INFERRED_FROM, name);
    for (size_t i = 0; i < result->series->len; i++)
        if (ctc_study_result_get_series(result, i)->status == status)
            append_detection_performed(container, ctc_study_result_get_series(result, i), result);
}

static void append_summary_of_detections(CtcDataSet *report, const CtcStudyResult *result)
{
    CtcCode status = CODE_SUCCEEDED;
    if (ctc_study_result_count_series(result, CTC_STATUS_FAILED) > 0)
        status = ctc_study_result_count_series(result, CTC_STATUS_ANALYZED) > 0
                     ? CTC_DCM("111223", "Partially Succeeded")
                     : CTC_DCM("111224", "Failed");
    CtcDataSet *summary = ctc_sr_append_code(report, CTC_CONTAINS, CTC_DCM("111064", "Summary of Detections"), status);
    append_detections_performed(summary, CTC_DCM("111063", "Successful Detections"), CTC_STATUS_ANALYZED, result);
    append_detections_performed(summary, CTC_DCM("111025", "Failed Detections"), CTC_STATUS_FAILED, result);
}

/* TID 4016 and 4018: one analysis for each pair of series that was matched. */
static void append_summary_of_analyses(CtcDataSet *report, const CtcStudyResult *result)
{
    const GArray *pairs = result->correspondences;
    CtcDataSet *summary = ctc_sr_append_code(report, CTC_CONTAINS, CTC_DCM("111065", "Summary of Analyses"),
                                             pairs->len > 0 ? CODE_SUCCEEDED : CTC_DCM("111225", "Not Attempted"));
    if (pairs->len == 0)
        return;
    CtcDataSet *container =
        ctc_sr_append_container(summary, CTC_INFERRED_FROM, CTC_DCM("111062", "Successful Analyses"));
    for (size_t i = 0; i < pairs->len; i++) {
        CtcDataSet *analysis = ctc_sr_append_code(container, CTC_CONTAINS, CTC_DCM("111004", "Analysis Performed"),
                                                  CTC_SCT("133884007", "Spatial collocation analysis"));
        ctc_cad_sr_append_algorithm_identification(analysis, CTC_HAS_PROPERTIES, result);
        const CtcCorrespondence *pair = &g_array_index(pairs, CtcCorrespondence, i);
        append_series_uid(analysis, ctc_study_result_get_series(result, pair->first_series));
        append_series_uid(analysis, ctc_study_result_get_series(result, pair->second_series));
    }
}

CtcDataSet *ctc_cad_sr_new(const CtcStudyResult *result, const CtcStudy *study, const CtcDataSet *source)
{
    const CtcSrDescriptor descriptor = {CTC_COLON_CAD_SR_STORAGE, "4120", CTC_DCM("112220", "Colon CAD Report"),
                                        "Colon CAD " CTC_NOT_REVIEWED, CTC_SERIES_CAD_SR};
    CtcDataSet *report = ctc_sr_new(&descriptor, source);
    ctc_dataset_set_text(report, CTC_TAG_COMPLETION_FLAG_DESCRIPTION,
                         "Computer-aided marks that no person has reviewed");
    g_autoptr(GHashTable) referenced_uids = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < study->stacks->len; i++)
        if (ctc_study_result_get_series(result, i)->status != CTC_STATUS_SKIPPED) {
            append_image_set_properties(report, ctc_study_result_get_series(result, i), study->stacks->pdata[i]);
            add_evidence_images(report, study->stacks->pdata[i], referenced_uids);
        }
    append_findings_summary(report, result);
    append_summary_of_detections(report, result);
    append_summary_of_analyses(report, result);
    return report;
}
