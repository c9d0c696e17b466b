/* Coded concepts (PS3.3 8.8), and the codes for the enums of the result. */
#pragma once

#include "Engine/Dicom/dataset.h"
#include "Engine/Model/morphology.h"
#include "Engine/Model/position.h"
#include "Engine/Model/segment.h"

G_BEGIN_DECLS

/** A code whose value is nullptr means that there is no code. */
typedef struct {
    const char *value, *scheme, *meaning;
} CtcCode;

#define CTC_DCM(value, meaning) ((CtcCode){value, "DCM", meaning})
#define CTC_SCT(value, meaning) ((CtcCode){value, "SCT", meaning})
#define CTC_UCUM(value, meaning) ((CtcCode){value, "UCUM", meaning})
#define CTC_NO_CODE ((CtcCode){})
#define CTC_CODE_MM CTC_UCUM("mm", "millimeter")
#define CTC_CODE_POLYP CTC_SCT("68496003", "Polyp of colon")

/** Appends an item with @code to the code sequence @sequence of @dataset. */
void ctc_dataset_append_code(CtcDataSet *dataset, CtcTag sequence, CtcCode code);

/** Returns the SNOMED CT code of @position, or CTC_NO_CODE if it is unknown. */
CtcCode ctc_position_get_sct_code(CtcPosition position);

/** Returns the SNOMED CT code of @segment, or CTC_NO_CODE if it is unknown. */
CtcCode ctc_segment_get_sct_code(CtcSegment segment);

/** Returns the SNOMED CT code of the polyp shape @morphology, or CTC_NO_CODE for a mass. */
CtcCode ctc_morphology_get_sct_code(CtcMorphology morphology);

/** Returns the finding code for a lesion with @morphology: mass or polyp. */
CtcCode ctc_morphology_get_finding_code(CtcMorphology morphology);

G_END_DECLS
