/* A signed report as the content of a message to another system. */
#pragma once

#include "Engine/Review/report_document.h"

G_BEGIN_DECLS

/** The LOINC code of the procedure, which both HL7 v2 and FHIR messages have. */
#define CTC_PROCEDURE_CODE "60515-4"
#define CTC_PROCEDURE_MEANING "CT Colon and Rectum W air contrast PR"

/** The size of CtcReportMessage.version: the 20 characters that HL7 v2.5.1 allows in MSH-10, and the terminator. */
constexpr size_t CTC_REPORT_VERSION_SIZE = 21;

/** Borrows all that it points to. */
typedef struct {
    const CtcReportDocument *document;
    const char *report_id; /* a UUID that is the same for a report and its corrections */
    const char *version;   /* differs between them, and is the same each time that one of them is sent */
    bool is_correction;
    GBytes *pdf; /* may be nullptr */
} CtcReportMessage;

G_END_DECLS
