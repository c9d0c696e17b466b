/* Merges runs of parallel slices into scans. Some scanners number each rotation as a separate acquisition, restart the
 * instance numbers, or change the field of view within a scan. */
#pragma once

#include "Engine/Dicom/slice_array.h"

G_BEGIN_DECLS

/**
 * Sorts each of @runs, GArrays of parallel CtcSlice, by location, and appends a new GArray to @scans for each scan
 * that they form. Appends to @omissions the slices at which two parts of a scan overlap.
 */
void ctc_merge_runs(const GPtrArray *runs, GPtrArray *scans, GArray *omissions);

G_END_DECLS
