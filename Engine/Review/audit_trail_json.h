/* The codec of the stored audit trail, and the encoder of GET review/audit. */
#pragma once

#include "Engine/Base/json_reader.h"
#include "Engine/Review/review.h"

G_BEGIN_DECLS

/** Returns a new JSON array for @trail (CtcAuditEvent) as a review stores it. */
[[nodiscard]] json_t *ctc_audit_trail_to_json(const GPtrArray *trail);

/** Decodes the array at @array, which receives any error, and appends its events to @trail. */
void ctc_audit_trail_read_json(GPtrArray *trail, const CtcJsonReader *array);

/**
 * Returns a new JSON array with the events of @review as readers see them, oldest first. An event on a series that has
 * left for another patient has no details. Valid after ctc_review_reconcile_series().
 */
[[nodiscard]] json_t *ctc_review_audit_view_to_json(const CtcReview *review);

G_END_DECLS
