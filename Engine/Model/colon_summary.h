/* The measurements of the colon in an analyzed series. */
#pragma once

#include "Engine/Base/json_reader.h"
#include "Engine/Model/distension.h"
#include "Engine/Model/segment.h"

G_BEGIN_DECLS

/** A smaller fraction under untagged fluid is a film on the dependent wall, which moves away in the other position. */
constexpr double CTC_UNTAGGED_MIN_FRACTION = 0.05;
/** If more than this fraction is under fluid in every position, some wall may be submerged in all of them. */
constexpr double CTC_UNTAGGED_UNSEEN_FRACTION = 0.4;

typedef struct {
    double length_mm, diameter_mm; /* 0 if the segment was not identified */
    CtcDistension distension;
    /* Both are NAN, and absent in JSON, in a result of version 0.1.0. */
    double untagged_fraction; /* of the wall, under untagged fluid */
    double tagged_fraction;   /* of the volume, filled with tagged fluid */
} CtcSegmentResult;

/** Plain data. The encoder rounds every length and volume to an integer. */
typedef struct {
    double gas_ml, fluid_ml, length_mm;
    CtcSegmentResult segments[CTC_SEGMENT_COUNT]; /* indexed by CtcSegment */
} CtcColonSummary;

/** Returns a new JSON object for @colon. */
[[nodiscard]] json_t *ctc_colon_summary_to_json(const CtcColonSummary *colon);

/** Decodes the object member @key of @reader, which receives any error. */
CtcColonSummary ctc_colon_summary_read_json(const CtcJsonReader *reader, const char *key);

G_END_DECLS
