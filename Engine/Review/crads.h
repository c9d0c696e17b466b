/* The category rules of C-RADS 2023: Yee et al., Radiology 2024;310(1). */
#pragma once

#include "Engine/Review/lesion_view.h"

G_BEGIN_DECLS

typedef struct {
    CtcCategory category;
    char *reason; /* a sentence; the caller frees it */
} CtcSuggestion;

/** Returns @diameter_mm in whole millimeters, as it is reported and compared with the limits of the categories. */
double ctc_round_reported_diameter(double diameter_mm);

/** Returns the size limit of a category, in mm, that @diameter_mm reaches only by rounding, or 0 if there is none. */
int ctc_find_limit_reached_by_rounding(double diameter_mm);

/** Returns whether a lesion of @diameter_mm is a mass by its size alone, and so is not called a polyp. */
bool ctc_has_mass_size(double diameter_mm);

/** Returns how many of the size limits of the categories (6, 10 and 30 mm) @diameter_mm reaches. */
int ctc_get_size_class(double diameter_mm);

/**
 * Suggests the category for the accepted lesions among @views (CtcLesionView) that are not benign. @is_limited says
 * that the exam has a limitation. @unfinished_reason is nullptr, or a sentence that says what the reader has yet to do;
 * it is then returned with CTC_CATEGORY_NONE, unless the accepted lesions already give C3 or C4.
 */
[[nodiscard]] CtcSuggestion ctc_suggest_category(const GPtrArray *views, bool is_limited,
                                                 const char *unfinished_reason);

G_END_DECLS
