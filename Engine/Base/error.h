/* The engine's GError domain. Messages are shown to users: they name the cause and never identify a patient. */
#pragma once

#include <glib.h>
#include <stdint.h>

G_BEGIN_DECLS

#define CTC_ERROR g_quark_from_static_string("ctc-error")

typedef enum : uint8_t {
    CTC_ERROR_FAILED,  /* the input is damaged or unusable, or output could not be written */
    CTC_ERROR_NOT_CTC, /* a valid series is not a CT colonography: it is skipped, not failed */
    CTC_ERROR_USAGE,   /* an argument is invalid */
} CtcErrorCode;

/**
 * Collects the @count @errors of a parallel loop, each of which may be nullptr: moves the first to @error and frees
 * the others. Returns true if there was no error.
 */
[[nodiscard]] bool ctc_propagate_first_error(GError **errors, size_t count, GError **error);

G_END_DECLS
