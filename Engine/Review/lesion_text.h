/* The description of a lesion in a report. */
#pragma once

#include "Engine/Review/lesion_view.h"

G_BEGIN_DECLS

/** Returns @dicom_date as YYYY-MM-DD, or "the earlier study" if it is not a date. The caller frees it. */
[[nodiscard]] char *ctc_format_prior_date(const char *dicom_date);

/** Returns the size, kind and site of @view, such as "7 mm sessile polyp in the cecum". The caller frees it. */
[[nodiscard]] char *ctc_format_lesion_summary(const CtcLesionView *view);

/** Returns the sentences that describe @view. The caller frees the result. */
[[nodiscard]] char *ctc_format_lesion_description(const CtcLesionView *view);

/** Returns whether the report states the distance of @view from the anus. */
bool ctc_is_lesion_distance_reported(const CtcLesionView *view);

/** Returns a new array that borrows the accepted lesions among @views (CtcLesionView), by increasing number. */
[[nodiscard]] GPtrArray *ctc_select_accepted_lesions(const GPtrArray *views);

G_END_DECLS
