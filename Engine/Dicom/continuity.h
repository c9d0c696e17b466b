/* Compares the content of nearby slices. Within one scan, two slices differ more the farther apart they are. */
#pragma once

#include "Engine/Dicom/omission.h"
#include "Engine/Dicom/slice_profile.h"

G_BEGIN_DECLS

/* With this many alternations, the slices are of several scans, and not one scan with a few defects. */
constexpr int CTC_MIN_INTERLEAVED_ALTERNATIONS = 8;
/* The profile distance that a displacement of a few millimeters exceeds. */
constexpr int CTC_MIN_DISPLACEMENT_HU = 10;

/**
 * Sets `defects[i]` for each of @count @slices, sorted by location, from its element of @profiles: to the result of
 * ctc_classify_slice_values(), or to CTC_OMISSION_DISCONTINUOUS if it interrupts the slices around it. Returns the
 * number of alternations, that is of slices that resemble a later slice more than the next one.
 */
int ctc_find_slice_defects(const CtcSlice *slices, const CtcSliceProfile *profiles, int count,
                           CtcOmissionCause *defects);

/**
 * Returns whether @count @defects, of slices sorted by location, may hide part of the colon. A few defective slices at
 * the ends do not, since a scan may extend beyond the body.
 */
bool ctc_defects_may_hide_colon(const CtcOmissionCause *defects, int count);

/**
 * Returns whether the slices of @run that lie within @scan show the anatomy that @scan has there. Both are GArrays of
 * parallel CtcSlice, sorted by location. It reads a few slices, and returns false if one is unreadable.
 */
bool ctc_run_matches_scan(const GArray *scan, const GArray *run);

/**
 * Returns whether the first slice of @upper differs from the last of @lower no more than other slices near them do.
 * Both are GArrays of at least 3 parallel CtcSlice, sorted by location. Returns false if a slice is unreadable.
 */
bool ctc_runs_are_continuous(const GArray *lower, const GArray *upper);

/**
 * If the content of @scan, a GArray of CtcSlice sorted by location, alternates between two acquisitions, returns the
 * index of the first of five slices that alternate. Otherwise it returns -1. It reads only a few slices.
 */
int ctc_find_interleaved_window(const GArray *scan);

G_END_DECLS
