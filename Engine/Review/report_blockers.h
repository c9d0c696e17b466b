/* The entries that a report needs before it can be signed. */
#pragma once

#include "Engine/Review/assessment.h"

G_BEGIN_DECLS

/** Appends a blocker to @assessment for each entry that @fields lacks. */
void ctc_assessment_add_report_blockers(CtcAssessment *assessment, const CtcReportFields *fields);

G_END_DECLS
