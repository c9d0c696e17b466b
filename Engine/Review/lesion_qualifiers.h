/* What a reader states about a lesion beyond its size, shape and segment. */
#pragma once

#include <stdint.h>

#include "Engine/Base/name_table.h"

G_BEGIN_DECLS

typedef enum : uint8_t {
    CTC_CONFIDENCE_NONE,
    CTC_CONFIDENCE_LOW,
    CTC_CONFIDENCE_MODERATE,
    CTC_CONFIDENCE_HIGH,
} CtcConfidence;

/** A finding that is reported, and is not a polyp. */
typedef enum : uint8_t {
    CTC_BENIGN_NONE,
    CTC_BENIGN_LIPOMA,
    CTC_BENIGN_INVERTED_DIVERTICULUM,
    CTC_BENIGN_OTHER,
} CtcBenignFinding;

typedef enum : uint8_t {
    CTC_FLEXURE_NONE,
    CTC_FLEXURE_HEPATIC,
    CTC_FLEXURE_SPLENIC,
} CtcFlexure;

/** Each NONE value is null in JSON, so a table's name at index i is that of the value i + 1. */
extern const CtcNameTable CTC_CONFIDENCE_NAMES, CTC_BENIGN_FINDING_NAMES, CTC_FLEXURE_NAMES;

/** All zero means that the reader has stated nothing. */
typedef struct {
    CtcConfidence confidence;
    CtcBenignFinding benign;
    CtcFlexure flexure;
} CtcLesionQualifiers;

/** Returns whether @qualifiers has any value. */
static inline bool ctc_has_qualifiers(CtcLesionQualifiers qualifiers)
{
    return qualifiers.confidence != CTC_CONFIDENCE_NONE || qualifiers.benign != CTC_BENIGN_NONE ||
           qualifiers.flexure != CTC_FLEXURE_NONE;
}

/** Returns @base with each value replaced that @overrides has. */
CtcLesionQualifiers ctc_qualifiers_merge_values(CtcLesionQualifiers base, CtcLesionQualifiers overrides);

/** Returns whether @a and @b agree on each value that both have, and on whether the lesion is benign. */
bool ctc_qualifiers_are_compatible(CtcLesionQualifiers a, CtcLesionQualifiers b);

G_END_DECLS
