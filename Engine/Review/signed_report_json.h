/* The codec of a signed report: the member "Signed" of a review, and the body of a report document. */
#pragma once

#include "Engine/Review/signed_report.h"

G_BEGIN_DECLS

/** Returns a new JSON array of {Title, Text} objects for @sections (CtcReportSection). */
[[nodiscard]] json_t *ctc_report_sections_to_json(const GPtrArray *sections);

/** Returns a new JSON object for @report. */
[[nodiscard]] json_t *ctc_signed_report_to_json(const CtcSignedReport *report);

/** Decodes the object at @reader, which receives any error. The caller frees the result, also after an error. */
[[nodiscard]] CtcSignedReport *ctc_signed_report_read_json(const CtcJsonReader *reader);

G_END_DECLS
