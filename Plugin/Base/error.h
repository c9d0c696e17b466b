/* The plugin's GError domain. The error code is the HTTP status of the response that reports it. A message names the
 * cause and contains no value that identifies a patient. */
#pragma once

#include <glib.h>
#include <stdint.h>

G_BEGIN_DECLS

#define CTC_HTTP_ERROR g_quark_from_string("ctc-http-error")

typedef enum : uint16_t {
    CTC_HTTP_OK = 200,
    CTC_HTTP_NOT_MODIFIED = 304,
    CTC_HTTP_BAD_REQUEST = 400,
    CTC_HTTP_FORBIDDEN = 403,
    CTC_HTTP_NOT_FOUND = 404,
    CTC_HTTP_CONFLICT = 409,
    CTC_HTTP_TOO_LARGE = 413,
    CTC_HTTP_UNPROCESSABLE = 422,
    CTC_HTTP_INTERNAL = 500,
    CTC_HTTP_UNAVAILABLE = 503,
    CTC_HTTP_INSUFFICIENT_STORAGE = 507,
} CtcHttpStatus;

/** Sets @error to @status and the message that @format gives. Always returns false, for use in a return statement. */
bool ctc_set_http_error(GError **error, CtcHttpStatus status, const char *format, ...) G_GNUC_PRINTF(3, 4);

/** Returns whether @error, which may be nullptr, is a CTC_HTTP_ERROR with the code @status. */
bool ctc_error_has_status(const GError *error, CtcHttpStatus status);

/** Moves *@cause to @error and sets *@cause to nullptr. Always returns false, for use in a return statement. */
bool ctc_forward_error(GError **error, GError **cause);

G_END_DECLS
