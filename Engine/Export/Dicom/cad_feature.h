/* The builders for the findings of a Colon CAD SR. */
#pragma once

#include "Engine/Export/Dicom/sr.h"
#include "Engine/Model/study_result.h"

G_BEGIN_DECLS

/** Appends the Algorithm Identification (TID 4019) of @result to @parent, with @relationship. */
void ctc_cad_sr_append_algorithm_identification(CtcDataSet *parent, const char *relationship,
                                                const CtcStudyResult *result);

/** Appends the Composite Feature (TID 4125) for @lesion, a GArray of CtcCandidateRef into @result, to @summary. */
void ctc_cad_sr_append_lesion(CtcDataSet *summary, const GArray *lesion, const CtcStudyResult *result);

G_END_DECLS
