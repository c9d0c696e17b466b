#include "Plugin/Worklist/row.h"

#include <math.h>

#include "Engine/Base/dicom_format.h"
#include "Plugin/Store/analysis_state_json.h"
#include "Plugin/Worklist/search_text.h"

static CtcResultSummary *build_visible_summary(const CtcAnalysisState *state, bool are_marks_hidden)
{
    CtcStatus status = ctc_analysis_state_get_status(state);
    if (state->is_pending)
        return ctc_result_summary_new(status, state->error_message);
    if (state->summary == nullptr)
        return ctc_result_summary_new(status, nullptr);
    CtcResultSummary *summary = ctc_result_summary_new(status, state->summary->reason);
    ctc_warnings_append_unique(summary->warnings, state->summary->warnings);
    if (!are_marks_hidden) {
        summary->mark_count = state->summary->mark_count;
        summary->largest_diameter_mm = state->summary->largest_diameter_mm;
    }
    return summary;
}

static CtcFindingsSummary get_visible_findings(const CtcResultSummary *summary, CtcReviewSummary review)
{
    CtcFindingsSummary findings =
        review.has_findings ? review.findings : (CtcFindingsSummary){summary->mark_count, summary->largest_diameter_mm};
    if (review.marks_hidden || review.state == CTC_REVIEW_STATE_UNREADABLE ||
        (findings.count == 0 && summary->status != CTC_STATUS_ANALYZED))
        return (CtcFindingsSummary){CTC_MARK_COUNT_UNKNOWN, NAN};
    return findings;
}

CtcWorklistRow *ctc_worklist_row_new(CtcOrthancStudy *study, const CtcAnalysisState *state, CtcReviewSummary review,
                                     const char *setup_hash)
{
    CtcWorklistRow *row = g_atomic_rc_box_new(CtcWorklistRow);
    *row = (CtcWorklistRow){
        .study = study,
        .summary = build_visible_summary(state, review.marks_hidden),
        .is_settled = ctc_analysis_state_is_settled(state),
        .is_outdated = !state->is_pending && ctc_analysis_state_is_outdated(state, setup_hash),
        .progress = state->is_pending ? state->lease.progress : (CtcStudyProgress){},
        .result_id = g_strdup(state->result_id),
        .digest = g_strdup(state->digest),
        .review = review,
        .search_text = ctc_build_search_text(study),
        .date_key = g_strjoin(" ", study->date, study->time, study->id, nullptr),
    };
    row->findings = get_visible_findings(row->summary, review);
    return row;
}

static void clear_row(void *data)
{
    CtcWorklistRow *row = data;
    ctc_orthanc_study_free(row->study);
    ctc_result_summary_free(row->summary);
    g_free(row->result_id);
    g_free(row->digest);
    g_free(row->search_text);
    g_free(row->date_key);
}

CtcWorklistRow *ctc_worklist_row_ref(CtcWorklistRow *row)
{
    return g_atomic_rc_box_acquire(row);
}

void ctc_worklist_row_unref(CtcWorklistRow *row)
{
    g_atomic_rc_box_release_full(row, clear_row);
}

bool ctc_worklist_row_is_routine_ct(const CtcWorklistRow *row)
{
    return row->summary->status == CTC_STATUS_SKIPPED && row->review.state == CTC_REVIEW_STATE_UNREAD;
}

json_t *ctc_worklist_row_to_json(const CtcWorklistRow *row)
{
    const CtcOrthancStudy *study = row->study;
    g_autofree char *display_name = ctc_format_person_name(study->patient_name);
    json_t *json = json_pack("{s:s, s:s, s:s, s:s, s:s, s:s, s:s, s:s, s:s, s:s, s:s}", "ID", study->id, "PatientName",
                             study->patient_name, "PatientDisplayName", display_name, "PatientID", study->patient_id,
                             "PatientBirthDate", study->patient_birth_date, "PatientSex", study->patient_sex,
                             "StudyInstanceUID", study->uid, "StudyDate", study->date, "StudyTime", study->time,
                             "StudyDescription", study->description, "AccessionNumber", study->accession_number);
    json_object_update_new(json, ctc_result_summary_to_json(row->summary));
    json_object_set_new(json, "Findings",
                        row->findings.count != CTC_MARK_COUNT_UNKNOWN ? json_integer(row->findings.count)
                                                                      : json_null());
    json_object_set_new(json, "LargestFindingMm",
                        ctc_json_encode_rounded(row->findings.largest_diameter_mm, CTC_SIZE_DECIMALS));
    json_object_update_new(json, json_pack("{s:b, s:b, s:o, s:s?, s:s?}", "Settled", row->is_settled, "Outdated",
                                           row->is_outdated, "Progress", ctc_study_progress_to_json(&row->progress),
                                           "ResultId", row->result_id, "Digest", row->digest));
    json_object_set_new(json, "Review",
                        json_pack("{s:s, s:s?, s:b}", "State", ctc_review_state_get_name(row->review.state), "Category",
                                  ctc_category_get_name(row->review.category), "MarksHidden",
                                  row->review.marks_hidden));
    if (row->has_delivery)
        json_object_set_new(json, "Delivery",
                            json_string(ctc_name_table_get_name(&CTC_DELIVERY_STATE_NAMES, row->delivery)));
    return json;
}
