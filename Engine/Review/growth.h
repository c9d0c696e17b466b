/* The change of a lesion since an earlier study. */
#pragma once

#include "Engine/Review/lesion.h"

G_BEGIN_DECLS

/** The repeatability of a diameter in mm. A smaller change is measurement error. Docs/model-card.md derives it. */
constexpr double CTC_DIAMETER_REPEATABILITY_MM = 2;

/** Plain data that borrows study_date and prior_id from the CtcPriorStudy. */
typedef struct {
    const char *prior_id, *study_date;
    double prior_diameter_mm, prior_volume_mm3;
    double diameter_change_mm;    /* rounded to 0.1 mm */
    double volume_change_percent; /* rounded to 1%; NAN unless both volumes are reliable */
    bool has_grown;
} CtcGrowth;

/** Returns the measured volume of @lesion in mm3, or NAN if it has none or the reader corrected its diameter. */
double ctc_lesion_get_reliable_volume(const CtcLesion *lesion);

/** Returns the growth of @lesion since @prior, a stored lesion of a study of @study_date. It borrows from both. */
CtcGrowth ctc_lesion_compute_growth(const CtcLesion *lesion, const CtcLesion *prior, const char *study_date);

/** Returns the first element of @growths (CtcGrowth) that has grown, or else the first one, or nullptr. */
const CtcGrowth *ctc_find_decisive_growth(const GArray *growths);

G_END_DECLS
