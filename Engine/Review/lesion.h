/* A lesion with the decision and the corrections that a reader has entered for it. */
#pragma once

#include "Engine/Review/lesion_qualifiers.h"
#include "Engine/Review/observation.h"

G_BEGIN_DECLS

typedef enum : uint8_t {
    CTC_DECISION_ACCEPTED,
    CTC_DECISION_REJECTED,
    CTC_DECISION_NONE, /* null in JSON */
} CtcDecision;

typedef enum : uint8_t {
    CTC_REJECTION_FOLD,
    CTC_REJECTION_STOOL,
    CTC_REJECTION_VALVE,
    CTC_REJECTION_TUBE,
    CTC_REJECTION_OTHER,
    CTC_REJECTION_NONE, /* null in JSON */
} CtcRejectionReason;

/** Neither table includes the NONE value. */
extern const CtcNameTable CTC_DECISION_NAMES, CTC_REJECTION_REASON_NAMES;

/** The reader's values that replace the measured ones. All zero means no correction. */
typedef struct {
    bool has_diameter;
    double diameter_mm;
    /* The client sent 11 and not 11.0. The two have different signature digests, so the codec retains the form. */
    bool diameter_is_integer;
    bool has_morphology;
    CtcMorphology morphology;
    bool has_segment;
    CtcSegment segment;
    CtcLesionQualifiers qualifiers;
} CtcCorrections;

/** Sets the corrections that @values has, removes those whose flag is set, and keeps the others. */
typedef struct {
    CtcCorrections values;
    bool resets_diameter, resets_morphology, resets_segment;
    bool resets_confidence, resets_benign, resets_flexure;
} CtcCorrectionEdit;

/** The identity and size of a lesion of an earlier study. */
typedef struct {
    char *id;
    char *study_date; /* DICOM DA */
    double diameter_mm;
    double volume_mm3; /* NAN if it is unknown or unreliable */
} CtcPriorLesion;

/** Owns all that it points to. */
typedef struct {
    char *uid; /* a UUID; nullptr until the lesion is stored in a review */
    CtcDecision decision;
    CtcRejectionReason reason;
    CtcCorrections corrections;
    GPtrArray *observations; /* CtcObservation; empty if the lesion was entered without a point */
    /* CtcPriorLesion, at most one for each earlier study. Their values are those at the time of pairing, and serve only
     * to name a lesion that is no longer available. Growth is computed from the current ones. */
    GPtrArray *pairings;
    int number;               /* from 1; 0 if none has been assigned. See numbering.h */
    GArray *joined_numbers;   /* int: the numbers of the lesions that were joined into this one, which stay reserved */
    GPtrArray *distinct_uids; /* the uid of each lesion that a reader has declared to be another lesion */
    char *label_key;          /* identifies the label without a point from which the lesion was imported, or nullptr */
    bool was_unmarked;        /* it was a candidate below the threshold when a reader first changed it */
} CtcLesion;

/** The size, shape and location of a lesion. A number that was not measured is NAN. */
typedef struct {
    double diameter_mm, height_mm, volume_mm3, mean_hu, distance_from_anus_mm;
    bool has_morphology;
    CtcMorphology morphology;
    CtcSegment segment;
    CtcLesionQualifiers qualifiers; /* only with the corrections applied */
} CtcLesionProperties;

/** Returns a new prior lesion with copies of @id and @study_date, and with @diameter_mm and @volume_mm3. */
[[nodiscard]] CtcPriorLesion *ctc_prior_lesion_new(const char *id, const char *study_date, double diameter_mm,
                                                   double volume_mm3);

/** Returns a copy of @prior, which the caller frees. */
[[nodiscard]] CtcPriorLesion *ctc_prior_lesion_copy(const CtcPriorLesion *prior);
void ctc_prior_lesion_free(CtcPriorLesion *prior);

/** Returns a new, undecided lesion without observations. */
[[nodiscard]] CtcLesion *ctc_lesion_new(void);

/** Returns a deep copy of @lesion as a review stores it: its observations have no anchors. The caller frees it. */
[[nodiscard]] CtcLesion *ctc_lesion_copy_without_anchors(const CtcLesion *lesion);

/** Returns a deep copy of @lesion without its observations. The caller frees it. */
[[nodiscard]] CtcLesion *ctc_lesion_copy_without_observations(const CtcLesion *lesion);
void ctc_lesion_free(CtcLesion *lesion);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcLesion, ctc_lesion_free)

/** Returns the index in lesion->pairings of the pairing of @lesion with the prior lesion @prior_id, or -1. */
int ctc_lesion_find_pairing(const CtcLesion *lesion, const char *prior_id);

/** Returns whether @number is the number of @lesion, or of a lesion that was joined into it. */
bool ctc_lesion_reserves_number(const CtcLesion *lesion, int number);

/** Adds to @lesion copies of those pairings, joined numbers, distinct uids and label key of @source that it lacks. */
void ctc_lesion_merge_references(CtcLesion *lesion, const CtcLesion *source);

/** Returns whether a reader has corrected or paired @lesion. */
bool ctc_lesion_has_edits(const CtcLesion *lesion);

/** Replaces each measurement of @lesion for which its anchor has a remeasurement. */
void ctc_lesion_adopt_remeasurements(CtcLesion *lesion);

/** Returns the diameter of @lesion in mm after ctc_lesion_adopt_remeasurements(), or NAN if that would not change it.
 */
double ctc_lesion_get_remeasured_diameter(const CtcLesion *lesion);

/** Returns the properties that the observations of @lesion give, without the corrections. */
CtcLesionProperties ctc_lesion_get_measured_properties(const CtcLesion *lesion);

/** Returns the properties of @lesion with the corrections applied. */
CtcLesionProperties ctc_lesion_get_corrected_properties(const CtcLesion *lesion);

/** Returns the corrections that turn the diameter, morphology and segment of @actual into those that @expected has. */
CtcCorrections ctc_derive_corrections(const CtcLesionProperties *actual, const CtcLesionProperties *expected);

/** Returns whether @corrections has any value. */
static inline bool ctc_has_corrections(CtcCorrections corrections)
{
    return corrections.has_diameter || corrections.has_morphology || corrections.has_segment ||
           ctc_has_qualifiers(corrections.qualifiers);
}

/** Returns @base with each value replaced that @overrides has. */
CtcCorrections ctc_corrections_merge_values(CtcCorrections base, CtcCorrections overrides);

/**
 * Sets the corrections of @lesion, which had the corrected properties @before until it received the observations of
 * @other. C-RADS uses the largest diameter, so it gets the larger of the two diameters as the reader saw them, whether
 * corrected or measured, and is a mass if either was.
 */
void ctc_lesion_merge_corrections(CtcLesion *lesion, const CtcLesionProperties *before, const CtcLesion *other);

/** Applies @edit to @corrections. */
void ctc_corrections_apply_edit(CtcCorrections *corrections, const CtcCorrectionEdit *edit);

G_END_DECLS
