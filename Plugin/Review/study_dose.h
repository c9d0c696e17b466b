/* Reads the radiation dose of a study from its dose reports or, without any, from its images. */
#pragma once

#include "Engine/Review/dose.h"
#include "Plugin/Store/snapshot.h"

/** Sets @dose for the study of @snapshot. The result is cached until the study's series change. */
[[nodiscard]] bool ctc_read_study_dose(const CtcStudySnapshot *snapshot, CtcDose *dose, GError **error);
