#include "Engine/Dicom/run_merging.h"

#include "Engine/Dicom/continuity.h"
#include "Engine/Dicom/sampling.h"

/* Two parts of one scan overlap by less than the reciprocal of this, relative to the shorter part. */
constexpr guint MIN_PART_TO_OVERLAP_RATIO = 2;

static float get_start_mm(const GArray *slices)
{
    return ctc_slices_get_element(slices, 0)->location_mm;
}

static float get_end_mm(const GArray *slices)
{
    return ctc_slices_get_element(slices, slices->len - 1)->location_mm;
}

/* Returns the step in the middle of `slices`, which are at least 3 and sorted by location. */
static float get_step_mm(const GArray *slices)
{
    return ctc_slices_get_element(slices, slices->len / 2 + 1)->location_mm -
           ctc_slices_get_element(slices, slices->len / 2)->location_mm;
}

/* Returns whether `scan`, which is sorted by location, has a slice within `tolerance_mm` of `location_mm`. */
static bool has_slice_near(const GArray *scan, float location_mm, float tolerance_mm)
{
    guint low = 0;
    for (guint high = scan->len; low < high;) {
        guint middle = (low + high) / 2;
        if (ctc_slices_get_element(scan, middle)->location_mm < location_mm - tolerance_mm)
            low = middle + 1;
        else
            high = middle;
    }
    return low < scan->len && ctc_slices_get_element(scan, low)->location_mm <= location_mm + tolerance_mm;
}

static guint count_nearby_slices(const GArray *scan, const GArray *run, float tolerance_mm)
{
    guint count = 0;
    for (guint i = 0; i < run->len; i++)
        count += has_slice_near(scan, ctc_slices_get_element(run, i)->location_mm, tolerance_mm);
    return count;
}

static bool is_substantial(guint count, const GArray *run)
{
    return count >= CTC_MIN_SCAN_SLICES || 2 * count > run->len;
}

/* A short run with its own sampling, such as a monitoring slice, is part of `scan` only if it fills a gap of `scan` or
 * adjoins one of its ends. */
static bool fits_into_scan(const GArray *scan, const GArray *run)
{
    float step_mm = get_step_mm(scan);
    return count_nearby_slices(scan, run, 0.75f * step_mm) == 0 &&
           get_start_mm(run) < get_end_mm(scan) + 1.5f * step_mm &&
           get_end_mm(run) > get_start_mm(scan) - 1.5f * step_mm;
}

static bool have_conflicting_frames(const CtcSlice *a, const CtcSlice *b)
{
    return a->frame_of_reference_uid.text[0] != '\0' && b->frame_of_reference_uid.text[0] != '\0' &&
           !ctc_slices_have_same_frame_of_reference(a, b);
}

/* Returns whether `run` starts one step beyond an end of `scan`, and shows the anatomy that follows there. */
static bool continues_scan(const GArray *scan, const GArray *run)
{
    if (scan->len < CTC_MIN_SCAN_SLICES)
        return false;
    bool is_above = get_start_mm(run) > get_start_mm(scan);
    const GArray *lower = is_above ? scan : run, *upper = is_above ? run : scan;
    return fabsf(get_start_mm(upper) - get_end_mm(lower) - get_step_mm(scan)) <= 2 * CTC_LOCATION_TOLERANCE_MM &&
           ctc_runs_are_continuous(lower, upper);
}

/* Returns whether `run` is part of `scan`; both are sorted by location. */
static bool belongs_to_scan(const GArray *scan, const GArray *run)
{
    const CtcSlice *scan_slice = ctc_slices_get_element(scan, scan->len / 2),
                   *run_slice = ctc_slices_get_element(run, 0);
    if (scan_slice->position != run_slice->position && scan_slice->position != CTC_POSITION_UNKNOWN &&
        run_slice->position != CTC_POSITION_UNKNOWN)
        return false;
    bool repeats_locations = is_substantial(count_nearby_slices(scan, run, CTC_LOCATION_TOLERANCE_MM), run);
    if (run->len < CTC_MIN_SCAN_SLICES) {
        bool shares_sampling = scan->len < CTC_MIN_SCAN_SLICES;
        for (guint i = 0; i < scan->len && !shares_sampling; i++)
            shares_sampling = ctc_slices_have_same_sampling(ctc_slices_get_element(scan, i), run_slice);
        return shares_sampling ? !repeats_locations : fits_into_scan(scan, run);
    }
    if (have_conflicting_frames(ctc_slices_get_element(scan, 0), run_slice) && !continues_scan(scan, run))
        return false;
    guint overlap_count = count_nearby_slices(scan, run, CTC_LOCATION_TOLERANCE_MM + get_step_mm(run) / 2);
    if (!is_substantial(overlap_count, run))
        return true;
    /* Numbering does not show whether overlapping runs are one scan, so their content decides. */
    bool extends_scan = overlap_count * MIN_PART_TO_OVERLAP_RATIO < MIN(run->len, scan->len);
    bool interleaves = !repeats_locations && ctc_slices_have_same_reconstruction(scan_slice, run_slice);
    return (extends_scan || interleaves) && ctc_run_matches_scan(scan, run);
}

/* Returns the slices of `run` that remain after it is cropped to where it extends `scan`. Runs that interleave, or
 * fill a gap, are not cropped. */
static GArray *crop_overlap(const GArray *scan, const GArray *run, GArray *omissions)
{
    GArray *cropped = ctc_slices_new();
    bool extends_scan = false;
    if (scan->len >= CTC_MIN_SCAN_SLICES && run->len >= CTC_MIN_SCAN_SLICES) {
        float overlap_mm = ctc_min(get_end_mm(scan), get_end_mm(run)) - ctc_max(get_start_mm(scan), get_start_mm(run));
        extends_scan = overlap_mm * MIN_PART_TO_OVERLAP_RATIO <
                       ctc_min(get_end_mm(scan) - get_start_mm(scan), get_end_mm(run) - get_start_mm(run));
    }
    float tolerance_mm = extends_scan ? CTC_LOCATION_TOLERANCE_MM + get_step_mm(scan) / 2 : 0;
    for (guint i = 0; i < run->len; i++) {
        const CtcSlice *slice = ctc_slices_get_element(run, i);
        if (extends_scan && has_slice_near(scan, slice->location_mm, tolerance_mm))
            ctc_omissions_append(omissions, CTC_OMISSION_REPEATED_LOCATION, slice);
        else
            g_array_append_vals(cropped, slice, 1);
    }
    return cropped;
}

void ctc_merge_runs(const GPtrArray *runs, GPtrArray *scans, GArray *omissions)
{
    guint first = scans->len;
    for (guint p = 0; p < runs->len; p++) {
        GArray *run = runs->pdata[p];
        g_array_sort(run, ctc_slices_compare_locations);
        guint s = first;
        while (s < scans->len && !belongs_to_scan(scans->pdata[s], run))
            s++;
        if (s == scans->len)
            g_ptr_array_add(scans, ctc_slices_new());
        GArray *scan = scans->pdata[s];
        g_autoptr(GArray) added = crop_overlap(scan, run, omissions);
        for (guint i = 0, k = 0; i < added->len; i++) {
            while (k < scan->len &&
                   ctc_slices_compare_locations(ctc_slices_get_element(scan, k), ctc_slices_get_element(added, i)) < 0)
                k++;
            g_array_insert_vals(scan, k, ctc_slices_get_element(added, i), 1);
        }
    }
}
