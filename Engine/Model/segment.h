/* The six segments of the colon, in order from the anus. */
#pragma once

#include <stdint.h>

#include "Engine/Base/name_table.h"

G_BEGIN_DECLS

typedef enum : uint8_t {
    CTC_SEGMENT_RECTUM,
    CTC_SEGMENT_SIGMOID,
    CTC_SEGMENT_DESCENDING,
    CTC_SEGMENT_TRANSVERSE,
    CTC_SEGMENT_ASCENDING,
    CTC_SEGMENT_CECUM,
    CTC_SEGMENT_UNKNOWN,
} CtcSegment;

/** The number of segments, excluding CTC_SEGMENT_UNKNOWN. */
constexpr int CTC_SEGMENT_COUNT = CTC_SEGMENT_UNKNOWN;

extern const CtcNameTable CTC_SEGMENT_NAMES;

/** Returns the static name of @segment in JSON, such as "Sigmoid". */
const char *ctc_segment_get_name(CtcSegment segment);

/** Sets @segment to the value whose name is @name. Returns false, leaving @segment unchanged, if there is none. */
[[nodiscard]] bool ctc_segment_parse_name(const char *name, CtcSegment *segment);

/** Returns the static name of @segment in sentences, such as "sigmoid colon"; "colon" if it is unknown. */
const char *ctc_segment_get_anatomical_name(CtcSegment segment);

G_END_DECLS
