/* Finds the source of a series from /merge or /split, which, unlike /modify, record none in what they store. */
#pragma once

#include "Plugin/Orthanc/resources.h"

/**
 * Returns each CtcOrthancSeries of another study that holds a copy of @instance_id, an instance of the CT series
 * @series_id: an image with the same frame of reference, position and pixel data. The caller owns the array.
 */
[[nodiscard]] GPtrArray *ctc_find_source_series(const char *series_id, const char *instance_id, GError **error);
