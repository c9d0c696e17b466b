#include "Engine/Review/lesion_qualifiers.h"

static const char *const CONFIDENCE_NAMES[] = {"Low", "Moderate", "High"};
static const char *const BENIGN_FINDING_NAMES[] = {"Lipoma", "InvertedDiverticulum", "Other"};
static const char *const FLEXURE_NAMES[] = {"Hepatic", "Splenic"};

const CtcNameTable CTC_CONFIDENCE_NAMES = CTC_NAME_TABLE(CONFIDENCE_NAMES);
const CtcNameTable CTC_BENIGN_FINDING_NAMES = CTC_NAME_TABLE(BENIGN_FINDING_NAMES);
const CtcNameTable CTC_FLEXURE_NAMES = CTC_NAME_TABLE(FLEXURE_NAMES);

CtcLesionQualifiers ctc_qualifiers_merge_values(CtcLesionQualifiers base, CtcLesionQualifiers overrides)
{
    return (CtcLesionQualifiers){
        .confidence = overrides.confidence != CTC_CONFIDENCE_NONE ? overrides.confidence : base.confidence,
        .benign = overrides.benign != CTC_BENIGN_NONE ? overrides.benign : base.benign,
        .flexure = overrides.flexure != CTC_FLEXURE_NONE ? overrides.flexure : base.flexure,
    };
}

bool ctc_qualifiers_are_compatible(CtcLesionQualifiers a, CtcLesionQualifiers b)
{
    CtcLesionQualifiers with_a = ctc_qualifiers_merge_values(b, a), with_b = ctc_qualifiers_merge_values(a, b);
    return with_a.confidence == with_b.confidence && with_a.flexure == with_b.flexure && a.benign == b.benign;
}
