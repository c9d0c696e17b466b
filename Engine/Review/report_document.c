#include "Engine/Review/report_document.h"

static const char *const KEYWORDS[] = {
    [CTC_ATTRIBUTE_PATIENT_NAME] = "PatientName",
    [CTC_ATTRIBUTE_PATIENT_ID] = "PatientID",
    [CTC_ATTRIBUTE_ISSUER_OF_PATIENT_ID] = "IssuerOfPatientID",
    [CTC_ATTRIBUTE_PATIENT_BIRTH_DATE] = "PatientBirthDate",
    [CTC_ATTRIBUTE_PATIENT_SEX] = "PatientSex",
    [CTC_ATTRIBUTE_STUDY_INSTANCE_UID] = "StudyInstanceUID",
    [CTC_ATTRIBUTE_STUDY_DATE] = "StudyDate",
    [CTC_ATTRIBUTE_STUDY_TIME] = "StudyTime",
    [CTC_ATTRIBUTE_STUDY_ID] = "StudyID",
    [CTC_ATTRIBUTE_STUDY_DESCRIPTION] = "StudyDescription",
    [CTC_ATTRIBUTE_ACCESSION_NUMBER] = "AccessionNumber",
    [CTC_ATTRIBUTE_REFERRING_PHYSICIAN_NAME] = "ReferringPhysicianName",
    [CTC_ATTRIBUTE_INSTITUTION_NAME] = "InstitutionName",
};

const CtcNameTable CTC_STUDY_ATTRIBUTE_KEYWORDS = CTC_NAME_TABLE(KEYWORDS);

CtcReportDocument *ctc_report_document_new(CtcSignedReport *report, CtcReview *review)
{
    CtcReportDocument *document = g_new(CtcReportDocument, 1);
    for (int i = 0; i < CTC_STUDY_ATTRIBUTE_COUNT; i++)
        document->attributes[i] = g_strdup("");
    document->report = report;
    document->review = review;
    /* Held reviews, numbered marks and audit events may be another patient's, and must not leave in this SR. */
    if (review != nullptr) {
        ctc_ownership_reset(&review->ownership);
        g_array_set_size(review->mark_numbers, 0);
        g_ptr_array_set_size(review->audit_trail, 0);
    }
    return document;
}

void ctc_report_document_free(CtcReportDocument *document)
{
    for (int i = 0; i < CTC_STUDY_ATTRIBUTE_COUNT; i++)
        g_free(document->attributes[i]);
    ctc_signed_report_free(document->report);
    g_clear_pointer(&document->review, ctc_review_free);
    g_free(document);
}

char *ctc_format_report_view_path(const char *directory, guint lesion_index, guint observation_index)
{
    return g_strdup_printf("%s/%u-%u.png", directory, lesion_index + 1, observation_index + 1);
}
