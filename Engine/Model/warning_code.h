/* The codes of the warnings that Docs/colon.md lists. */
#pragma once

#include <stdint.h>

#include "Engine/Base/name_table.h"

G_BEGIN_DECLS

typedef enum : uint8_t {
    CTC_WARNING_MISSING_SLICES,
    CTC_WARNING_COLLAPSED_SEGMENT,
    CTC_WARNING_POOR_DISTENSION,
    CTC_WARNING_UNTAGGED_FLUID,
    CTC_WARNING_COLON_CUT_OFF,
    CTC_WARNING_INCOMPLETE_COLON,
    CTC_WARNING_WRONG_POSITION,
    CTC_WARNING_THICK_SLICES,
    CTC_WARNING_SINGLE_POSITION,
    CTC_WARNING_COLLAPSED_IN_ALL_POSITIONS,
    CTC_WARNING_UNSEEN_IN_ALL_POSITIONS,
    CTC_WARNING_LOSSY_COMPRESSION,
    CTC_WARNING_OMITTED_IMAGES,
    CTC_WARNING_UNSPECIFIED_UNITS,
    CTC_WARNING_CORRECTION_NOT_APPLIED,
    CTC_WARNING_UNKNOWN, /* a code from a later engine version; CtcWarning retains its name */
} CtcWarningCode;

extern const CtcNameTable CTC_WARNING_CODE_NAMES;

/** Returns the static name of @warning_code in JSON, such as "CollapsedSegment". */
const char *ctc_warning_code_get_name(CtcWarningCode warning_code);

/** Sets @warning_code to the value whose name is @name. Returns false, leaving @warning_code unchanged, if there is
 * none. */
[[nodiscard]] bool ctc_warning_code_parse_name(const char *name, CtcWarningCode *warning_code);

G_END_DECLS
