/* The known lesions and non-lesions of a scan, from labels or from implants. */
#pragma once

#include "Engine/Base/json.h"
#include "Engine/Labels/histology.h"
#include "Engine/Simulation/Lesions/implant.h"

G_BEGIN_DECLS

/* C-RADS reports polyps of this diameter and larger. */
constexpr float CTC_EVALUATED_LESION_MIN_MM = 6;

typedef enum : uint8_t {
    CTC_GROUND_TRUTH_LESION,
    CTC_GROUND_TRUTH_LESION_IN_SLICE, /* only the z coordinate of its center is known */
    CTC_GROUND_TRUTH_DECOY,
    CTC_GROUND_TRUTH_REJECTED,
    CTC_GROUND_TRUTH_UNDECIDED,
    CTC_GROUND_TRUTH_LESION_IN_SEGMENT, /* it has no center */
    CTC_GROUND_TRUTH_LISTED_SLICE,      /* the slice of one of the lesions that use listed slices */
} CtcGroundTruthRole;

/** Contains no pointers, so the feature cache stores it as bytes. */
typedef struct {
    CtcGroundTruthRole role;
    bool uses_listed_slices; /* a lesion in a slice has no center, and lies in any one of its scan's listed slices */
    CtcImplant properties;   /* a label sets only the center, extent, segment and sizes; unknown sizes are 0 */
    bool synthetic;          /* all properties are set and exact */
    bool has_morphology;
    CtcMorphology morphology;
    CtcHistology histology;
    int lesion_id; /* of a labeled lesion: equal in every series of its study, and unique among studies */
} CtcGroundTruth;

/** Returns the synthetic ground truth, a lesion or a decoy, that describes @implant. */
CtcGroundTruth ctc_ground_truth_create_from_implant(const CtcImplant *implant);

/** Sets the center of @ground_truth, a label, to @center_mm, and its extent from its diameter. */
void ctc_ground_truth_set_center(CtcGroundTruth *ground_truth, CtcVec3 center_mm);

/** Returns true if @ground_truth is a lesion, however it is located. */
static inline bool ctc_ground_truth_is_lesion(const CtcGroundTruth *ground_truth)
{
    return ground_truth->role == CTC_GROUND_TRUTH_LESION || ground_truth->role == CTC_GROUND_TRUTH_LESION_IN_SLICE ||
           ground_truth->role == CTC_GROUND_TRUTH_LESION_IN_SEGMENT;
}

/** Returns true if the morphology of @ground_truth is known and equals @morphology. */
static inline bool ctc_ground_truth_has_morphology(const CtcGroundTruth *ground_truth, CtcMorphology morphology)
{
    return ground_truth->has_morphology && ground_truth->morphology == morphology;
}

/** Returns true if @ground_truth is a mass: by its morphology if that is known, and otherwise by its diameter. */
static inline bool ctc_ground_truth_is_mass(const CtcGroundTruth *ground_truth)
{
    return ground_truth->has_morphology ? ground_truth->morphology == CTC_MORPHOLOGY_MASS
                                        : ground_truth->properties.diameter_mm >= CTC_MASS_IMPLANT_MIN_MM;
}

/** Returns the distance from @point_mm to the center of @ground_truth: along z for a slice, and 0 for a segment. */
float ctc_ground_truth_compute_distance_mm(const CtcGroundTruth *ground_truth, CtcVec3 point_mm);

/**
 * Returns true if a candidate at @center_mm is within the radius of @ground_truth, or within 5 mm if that is larger.
 * For a lesion without a point, the candidate's @segment must also be the same or adjacent, and its @diameter_mm from
 * half to twice the true diameter, where those are known.
 */
bool ctc_ground_truth_is_hit(const CtcGroundTruth *ground_truth, CtcVec3 center_mm, float diameter_mm,
                             CtcSegment segment);

/** Returns a new JSON object for @ground_truth, as in truth.json and evaluation.json. */
[[nodiscard]] json_t *ctc_ground_truth_to_json(const CtcGroundTruth *ground_truth);

G_END_DECLS
