/* A polyp candidate in a result. Docs/result.md describes its JSON. */
#pragma once

#include "Engine/Base/json_reader.h"
#include "Engine/Model/morphology.h"
#include "Engine/Model/segment.h"

G_BEGIN_DECLS

/** Buffer sizes, including the terminator. */
constexpr size_t CTC_CANDIDATE_ID_SIZE = 24;
constexpr size_t CTC_UID_SIZE = 65;

/** The decimal places of values in JSON. */
constexpr int CTC_SIZE_DECIMALS = 1;
constexpr int CTC_POINT_DECIMALS = 2;
constexpr int CTC_SCORE_DECIMALS = 4;

/** `ctc-cad measure` reads the slices within the first distance of its point, and within the second for a lesion that
 * reaches beyond the first. */
constexpr float CTC_MEASURE_RADIUS_MM = 40;
constexpr float CTC_MEASURE_MASS_RADIUS_MM = 80;

typedef struct {
    CtcVec3 from_mm, to_mm;
} CtcCaliperEnds;

/** The end points of the three measurements. */
typedef struct {
    CtcCaliperEnds diameter, height, width;
} CtcCalipers;

/**
 * Plain data that can be copied by assignment. The engine stores unrounded values, and the encoder rounds them.
 * A number that is null in JSON is NAN.
 */
typedef struct {
    char id[CTC_CANDIDATE_ID_SIZE]; /* such as "S2C1"; "M" from `ctc-cad measure` */
    bool marked;                    /* score reaches the threshold */
    double score;                   /* 0 to 1 */
    CtcVec3 center_mm;
    char sop_instance_uid[CTC_UID_SIZE]; /* of the image nearest to center_mm */
    int frame;                           /* from 1; 0 in a single-frame image */
    double row, column;                  /* of center_mm in that image; the first pixel's center is 0, 0 */
    double diameter_mm, height_mm, width_mm, min_width_mm, max_width_mm;
    bool cut_off; /* it reaches missing slices or an end of the scan */
    double volume_mm3, mean_hu;
    CtcMorphology morphology;
    CtcSegment segment;
    double distance_from_anus_mm; /* NAN if unknown */
    CtcCalipers calipers;
    char match_id[CTC_CANDIDATE_ID_SIZE]; /* the id of the same lesion in another position; "" if there is none */
    int lesion_number; /* from 1, shared by all candidates of one lesion; 0, and absent in JSON, before matching */
} CtcCandidate;

/** Returns a copy of @candidate with every number rounded as in JSON, so that all outputs show the same values. */
CtcCandidate ctc_candidate_round_values(const CtcCandidate *candidate);

/** Returns a new JSON object for @candidate. */
[[nodiscard]] json_t *ctc_candidate_to_json(const CtcCandidate *candidate);

/** Decodes the object at @reader, which receives any error. */
CtcCandidate ctc_candidate_read_json(const CtcJsonReader *reader);

/** Decodes @json, the output of `ctc-cad measure --json`, to @candidate. Returns false and sets @error if invalid. */
[[nodiscard]] bool ctc_candidate_from_json(const json_t *json, CtcCandidate *candidate, GError **error);

/** Returns a new JSON object {Diameter, Height, Width} for @calipers. */
[[nodiscard]] json_t *ctc_calipers_to_json(const CtcCalipers *calipers);

/** Decodes the object member @key of @reader, which receives any error. */
CtcCalipers ctc_calipers_read_json(const CtcJsonReader *reader, const char *key);

G_END_DECLS
