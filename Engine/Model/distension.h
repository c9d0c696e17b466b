/* How well gas distends a segment of the colon. */
#pragma once

#include <stdint.h>

#include "Engine/Base/name_table.h"

G_BEGIN_DECLS

typedef enum : uint8_t {
    CTC_DISTENSION_ADEQUATE,
    CTC_DISTENSION_POOR,      /* open, but narrow over much of its length */
    CTC_DISTENSION_COLLAPSED, /* closed over a length that could hide a lesion */
    CTC_DISTENSION_UNKNOWN,   /* not identified, or mostly not scanned */
} CtcDistension;

extern const CtcNameTable CTC_DISTENSION_NAMES;

/** Returns the static name of @distension in JSON, such as "Poor". */
const char *ctc_distension_get_name(CtcDistension distension);

/** Sets @distension to the value whose name is @name. Returns false, leaving @distension unchanged, if there is none.
 */
[[nodiscard]] bool ctc_distension_parse_name(const char *name, CtcDistension *distension);

G_END_DECLS
