#include "Engine/Dicom/continuity.h"

#include "Engine/Dicom/hounsfield_check.h"
#include "Engine/Dicom/slice_array.h"

/* An alternation is a step to the next slice of at least `min_step_hu`, after which the content returns to within
 * `max_ratio` of that step. */
typedef struct {
    float min_step_hu, max_ratio;
} AlternationLimits;

/* WEAK detects a displacement of a few millimeters, and is evidence only in numbers. STRONG identifies one slice. */
static const AlternationLimits WEAK = {CTC_MIN_DISPLACEMENT_HU, 0.7f}, STRONG = {50, 0.4f};
constexpr int MAX_ALTERNATION_LAG = 4;

/* Interleaving is tested in windows of consecutive slices. Wider steps occur in samples and in thick slices. */
constexpr int WINDOW_COUNT = 3;
constexpr int WINDOW_SLICE_COUNT = 5;
constexpr float MAX_INTERLEAVED_STEP_MM = 3;

/* A slice between two slices of its own scan differs from each by less than they do from each other, apart from noise.
 */
constexpr float MAX_MATCH_RATIO = 1.25f;
constexpr int MATCH_SAMPLE_COUNT = 5;

/* Returns the smallest lag above 1, and below `count`, at which the content returns to that of `profiles[0]`, or 0. */
static int find_alternation_lag(const CtcSliceProfile *const *profiles, int count, AlternationLimits limits)
{
    float step_hu = count > 2 ? ctc_slice_profile_compute_distance(profiles[0], profiles[1]) : 0;
    for (int lag = 2; step_hu >= limits.min_step_hu && lag <= MAX_ALTERNATION_LAG && lag < count; lag++)
        if (ctc_slice_profile_compute_distance(profiles[0], profiles[lag]) < limits.max_ratio * step_hu)
            return lag;
    return 0;
}

int ctc_find_slice_defects(const CtcSlice *slices, const CtcSliceProfile *profiles, int count,
                           CtcOmissionCause *defects)
{
    g_autofree const CtcSliceProfile **valid = g_new(const CtcSliceProfile *, count);
    int valid_count = 0, alternation_count = 0;
#pragma omp parallel for
    for (int i = 0; i < count; i++)
        defects[i] = ctc_classify_slice_values(&slices[i], &profiles[i]);
    for (int i = 0; i < count; i++)
        if (defects[i] == CTC_OMISSION_NONE)
            valid[valid_count++] = &profiles[i];
    for (int i = 0; i < valid_count; i++) {
        if (defects[valid[i] - profiles] != CTC_OMISSION_NONE)
            continue;
        alternation_count += find_alternation_lag(valid + i, valid_count - i, WEAK) > 0;
        for (int k = find_alternation_lag(valid + i, valid_count - i, STRONG) - 1; k > 0; k--)
            defects[valid[i + k] - profiles] = CTC_OMISSION_DISCONTINUOUS;
    }
    return alternation_count;
}

bool ctc_defects_may_hide_colon(const CtcOmissionCause *defects, int count)
{
    int first = 0, end = count;
    while (first < end && defects[first] != CTC_OMISSION_NONE)
        first++;
    while (first < end && defects[end - 1] != CTC_OMISSION_NONE)
        end--;
    for (int i = first; i < end; i++)
        if (defects[i] != CTC_OMISSION_NONE)
            return true;
    return 4 * (end - first) < 3 * count;
}

bool ctc_run_matches_scan(const GArray *scan, const GArray *run)
{
    /* Each triple is a slice of `run` between the two slices of `scan` that enclose it. */
    g_autoptr(GArray) triples = g_array_new(false, false, 3 * sizeof(CtcSlice));
    for (guint i = 0, k = 0; i < run->len; i++) {
        while (k + 1 < scan->len &&
               ctc_slices_get_element(scan, k + 1)->location_mm < ctc_slices_get_element(run, i)->location_mm)
            k++;
        if (k + 1 < scan->len &&
            ctc_slices_get_element(scan, k)->location_mm <= ctc_slices_get_element(run, i)->location_mm)
            g_array_append_vals(triples,
                                (CtcSlice[]){*ctc_slices_get_element(scan, k), *ctc_slices_get_element(run, i),
                                             *ctc_slices_get_element(scan, k + 1)},
                                1);
    }
    int sample_count = MIN((int)triples->len, MATCH_SAMPLE_COUNT), match_count = 0;
    for (int i = 0; i < sample_count; i++) {
        const CtcSlice *triple =
            ctc_slices_get_element(triples, (size_t)3 * ((2 * i + 1) * triples->len / (2 * sample_count)));
        g_autofree CtcSliceProfile *profiles = ctc_slice_profiles_read(triple, 3, triple);
        if (profiles == nullptr)
            return false;
        match_count += ctc_max(ctc_slice_profile_compute_distance(&profiles[0], &profiles[1]),
                               ctc_slice_profile_compute_distance(&profiles[1], &profiles[2])) <=
                       MAX_MATCH_RATIO * ctc_slice_profile_compute_distance(&profiles[0], &profiles[2]);
    }
    return 2 * match_count > sample_count;
}

bool ctc_runs_are_continuous(const GArray *lower, const GArray *upper)
{
    const CtcSlice slices[] = {*ctc_slices_get_element(lower, lower->len - 3),
                               *ctc_slices_get_element(lower, lower->len - 1), *ctc_slices_get_element(upper, 0),
                               *ctc_slices_get_element(upper, 2)};
    g_autofree CtcSliceProfile *profiles = ctc_slice_profiles_read(slices, G_N_ELEMENTS(slices), slices);
    return profiles != nullptr &&
           ctc_slice_profile_compute_distance(&profiles[1], &profiles[2]) <=
               MAX_MATCH_RATIO * ctc_max(ctc_slice_profile_compute_distance(&profiles[0], &profiles[1]),
                                         ctc_slice_profile_compute_distance(&profiles[2], &profiles[3]));
}

/* Returns whether the WINDOW_SLICE_COUNT `profiles` have the pattern ABABA. */
static bool is_window_interleaved(const CtcSliceProfile *profiles)
{
    for (int i = 0; i + 2 < WINDOW_SLICE_COUNT; i++)
        if (find_alternation_lag((const CtcSliceProfile *[]){profiles + i, profiles + i + 1, profiles + i + 2}, 3,
                                 WEAK) == 0)
            return false;
    return true;
}

int ctc_find_interleaved_window(const GArray *scan)
{
    int count = (int)scan->len, starts[WINDOW_COUNT];
    float length_mm =
        ctc_slices_get_element(scan, count - 1)->location_mm - ctc_slices_get_element(scan, 0)->location_mm;
    if (count < 2 * WINDOW_COUNT * WINDOW_SLICE_COUNT || length_mm > MAX_INTERLEAVED_STEP_MM * count)
        return -1;
    g_autoptr(GArray) samples = ctc_slices_new();
    for (int i = 0; i < WINDOW_COUNT; i++) {
        starts[i] = (i + 1) * count / (WINDOW_COUNT + 1);
        g_array_append_vals(samples, ctc_slices_get_element(scan, starts[i]), WINDOW_SLICE_COUNT);
    }
    g_autofree CtcSliceProfile *profiles =
        ctc_slice_profiles_read(ctc_slices_get_element(samples, 0), (int)samples->len, ctc_slices_get_element(scan, 0));
    int start = -1, interleaved_count = 0;
    for (int i = 0; profiles != nullptr && i < WINDOW_COUNT; i++)
        if (is_window_interleaved(&profiles[(size_t)i * WINDOW_SLICE_COUNT])) {
            start = starts[i];
            interleaved_count++;
        }
    return 2 * interleaved_count > WINDOW_COUNT ? start : -1;
}
