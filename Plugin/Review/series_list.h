/* What the review rules need to know of a study's series. In each function, @all_series holds its CtcOrthancSeries. */
#pragma once

#include "Engine/Review/signed_scope.h"

/** Returns the UIDs of the CT series among @all_series. The caller frees the result. */
[[nodiscard]] GStrv ctc_list_ct_series_uids(const GPtrArray *all_series);

/** Returns a new array with the number of instances (guint) of each CT series among @all_series. */
[[nodiscard]] GArray *ctc_count_ct_images(const GPtrArray *all_series);

/** Returns a new scope of the study @study_id with the CT series among @all_series. */
[[nodiscard]] CtcSignedScope *ctc_build_study_scope(const char *study_id, const GPtrArray *all_series);
