/* A reader's correction of the centerline of one scan. Docs/colon.md describes its JSON and its effect. */
#pragma once

#include "Engine/Model/candidate.h"

G_BEGIN_DECLS

/** The maximum number of corrections of one study. */
constexpr size_t CTC_MAX_CORRECTION_COUNT = 64;
/** The buffer size of a pixel checksum, including the terminator. */
constexpr size_t CTC_PIXEL_CHECKSUM_SIZE = 33;

typedef enum : uint8_t {
    CTC_CORRECTION_EXCLUDE,  /* the bowel at the point is not colon */
    CTC_CORRECTION_INCLUDE,  /* the bowel at the point is colon */
    CTC_CORRECTION_BOUNDARY, /* the segment starts at the point */
} CtcCorrectionKind;

extern const CtcNameTable CTC_CORRECTION_KIND_NAMES;

/** Plain data that can be copied by assignment. */
typedef struct {
    CtcCorrectionKind kind;
    CtcSegment segment; /* from sigmoid to cecum for CTC_CORRECTION_BOUNDARY, otherwise CTC_SEGMENT_UNKNOWN */
    CtcVec3 point_mm;
    char series_uid[CTC_UID_SIZE];
    char pixel_checksum[CTC_PIXEL_CHECKSUM_SIZE]; /* as in CtcSeriesResult; "" if it is unknown */
} CtcCenterlineCorrection;

/** Returns a new JSON object for @correction. */
[[nodiscard]] json_t *ctc_centerline_correction_to_json(const CtcCenterlineCorrection *correction);

/** Decodes the object at @reader, which receives any error. PixelChecksum and Segment may be absent. */
CtcCenterlineCorrection ctc_centerline_correction_read_json(const CtcJsonReader *reader);

/** Returns a new, empty GArray of CtcCenterlineCorrection. Release it with g_array_unref(). */
[[nodiscard]] GArray *ctc_centerline_corrections_new(void);

/** Returns the element @index of @corrections, which owns it. */
static inline const CtcCenterlineCorrection *ctc_centerline_corrections_get_element(const GArray *corrections,
                                                                                    size_t index)
{
    return &g_array_index(corrections, CtcCenterlineCorrection, index);
}

/** Returns a new JSON array for @corrections. */
[[nodiscard]] json_t *ctc_centerline_corrections_to_json(const GArray *corrections);

/**
 * Decodes the array member @key of @reader, which receives any error, and appends its elements to @corrections. An
 * array of more than CTC_MAX_CORRECTION_COUNT elements is an error.
 */
void ctc_centerline_corrections_read_json(GArray *corrections, const CtcJsonReader *reader, const char *key);

G_END_DECLS
