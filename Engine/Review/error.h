/* The GError domain of requests that the review rules refuse. Decoders of stored data fail with CTC_ERROR instead. */
#pragma once

#include <glib.h>
#include <stdint.h>

G_BEGIN_DECLS

#define CTC_REVIEW_ERROR g_quark_from_static_string("ctc-review-error")

typedef enum : uint8_t {
    CTC_REVIEW_ERROR_INVALID,   /* the request is malformed, or not allowed in the current state */
    CTC_REVIEW_ERROR_CONFLICT,  /* the review or the result has changed since the client read it */
    CTC_REVIEW_ERROR_FORBIDDEN, /* the role of the user does not allow the action */
} CtcReviewError;

/** Sets @error to CTC_REVIEW_ERROR_INVALID with the message that @format gives. Always returns false. */
bool ctc_set_invalid_request_error(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/** Sets @error to CTC_REVIEW_ERROR_CONFLICT. Always returns false. */
bool ctc_set_review_conflict_error(GError **error);

G_END_DECLS
