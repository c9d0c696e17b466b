/* The codec of the report fields, the member "Report", and of their edits. */
#pragma once

#include "Engine/Base/json_reader.h"
#include "Engine/Review/report_fields.h"

G_BEGIN_DECLS

/** Returns a new JSON object with every field of @fields, as a client sees them. */
[[nodiscard]] json_t *ctc_report_fields_to_view_json(const CtcReportFields *fields);

/**
 * Returns a new JSON object for @fields as they are stored and signed. It omits Segments and ExtracolonicFindings if
 * they are empty, so that the digests of version 0.1.0 stay valid.
 */
[[nodiscard]] json_t *ctc_report_fields_to_json(const CtcReportFields *fields);

/** Returns a new JSON object with a member for each segment, which has a grade or null for each aspect of @grades. */
[[nodiscard]] json_t *ctc_segment_grades_to_json(const CtcSegmentGrades *grades);

/** Decodes the object at @reader, which receives any error. The caller clears the result, also after an error. */
[[nodiscard]] CtcReportFields ctc_report_fields_read_json(const CtcJsonReader *reader);

/**
 * Decodes the members Segments and ExtracolonicFindings of the EditReport @request into @edit, whose values must be
 * initialized. A null member resets its field. Fails with CTC_REVIEW_ERROR_INVALID, naming the invalid member.
 */
[[nodiscard]] bool ctc_report_edit_decode_details(CtcReportEdit *edit, const json_t *request, GError **error);

G_END_DECLS
