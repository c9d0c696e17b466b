/* The input of `ctc-cad report`: a signed report with its patient and study. Docs/reports.md describes its JSON. */
#pragma once

#include "Engine/Review/review.h"

G_BEGIN_DECLS

typedef enum : uint8_t {
    CTC_ATTRIBUTE_PATIENT_NAME,
    CTC_ATTRIBUTE_PATIENT_ID,
    CTC_ATTRIBUTE_ISSUER_OF_PATIENT_ID,
    CTC_ATTRIBUTE_PATIENT_BIRTH_DATE,
    CTC_ATTRIBUTE_PATIENT_SEX,
    CTC_ATTRIBUTE_STUDY_INSTANCE_UID,
    CTC_ATTRIBUTE_STUDY_DATE,
    CTC_ATTRIBUTE_STUDY_TIME,
    CTC_ATTRIBUTE_STUDY_ID,
    CTC_ATTRIBUTE_STUDY_DESCRIPTION,
    CTC_ATTRIBUTE_ACCESSION_NUMBER,
    CTC_ATTRIBUTE_REFERRING_PHYSICIAN_NAME,
    CTC_ATTRIBUTE_INSTITUTION_NAME,
} CtcStudyAttribute;

constexpr int CTC_STUDY_ATTRIBUTE_COUNT = CTC_ATTRIBUTE_INSTITUTION_NAME + 1;

/** The DICOM keyword of each CtcStudyAttribute. */
extern const CtcNameTable CTC_STUDY_ATTRIBUTE_KEYWORDS;

/** Owns all that it points to. */
typedef struct {
    char *attributes[CTC_STUDY_ATTRIBUTE_COUNT]; /* by CtcStudyAttribute, in UTF-8; "" if not given */
    CtcSignedReport *report;
    CtcReview *review; /* to be embedded in the SR; nullptr in a document that was written by hand */
} CtcReportDocument;

/** Returns a new document with empty attributes. Takes ownership of @report and of @review, which may be nullptr. */
[[nodiscard]] CtcReportDocument *ctc_report_document_new(CtcSignedReport *report, CtcReview *review);
void ctc_report_document_free(CtcReportDocument *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcReportDocument, ctc_report_document_free)

/**
 * Returns the path in @directory of the endoluminal view that `ctc-cad report --views` takes for observation
 * @observation_index of the report's lesion @lesion_index. The caller frees it.
 */
[[nodiscard]] char *ctc_format_report_view_path(const char *directory, guint lesion_index, guint observation_index);

G_END_DECLS
