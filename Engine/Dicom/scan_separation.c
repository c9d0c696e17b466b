#include "Engine/Dicom/scan_separation.h"

#include "Engine/Dicom/continuity.h"
#include "Engine/Dicom/slice_array.h"

/* The difference between two acquisitions persists from one location to the next, and noise does not. */
constexpr float MIN_DIFFERENCE_CORRELATION = 0.3f;
/* Images of one location differ by less than this through breathing and contrast enhancement. */
constexpr float MIN_OTHER_ANATOMY_HU = 150;

typedef struct {
    const GArray *scan;
    const CtcSliceProfile *profiles;
    float step_mm; /* of each acquisition; 0 if both have the same locations */
    bool *is_second;
} Separation;

static CtcSliceProfile *read_profiles(const GArray *scan)
{
    return ctc_slice_profiles_read(ctc_slices_get_element(scan, 0), (int)scan->len, ctc_slices_get_element(scan, 0));
}

static float compute_distance_hu(const Separation *separation, int a, int b)
{
    return ctc_slice_profile_compute_distance(&separation->profiles[a], &separation->profiles[b]);
}

/* Returns the correlation between the difference images a[0] - a[1] and b[0] - b[1], by the polarization identity. */
static float correlate_differences(const Separation *separation, const int a[2], const int b[2])
{
    float product = 0;
    for (int i = 0; i < 2; i++)
        for (int k = 0; k < 2; k++)
            product += (i == k ? -0.5f : 0.5f) * powf(compute_distance_hu(separation, a[i], b[k]), 2);
    return product /
           ctc_max(compute_distance_hu(separation, a[0], a[1]) * compute_distance_hu(separation, b[0], b[1]), 1.0f);
}

/* Returns whether slices `a` and `b` are a whole number of steps apart. */
static bool is_on_same_grid(const Separation *separation, int a, int b)
{
    float distance_mm = ctc_slices_get_element(separation->scan, a)->location_mm -
                        ctc_slices_get_element(separation->scan, b)->location_mm;
    return separation->step_mm > 0 && fabsf(remainderf(distance_mm, separation->step_mm)) <= CTC_LOCATION_TOLERANCE_MM;
}

/* Returns the acquisition, 0 or 1, whose slice in `latest` is continued by slice `index`. */
static int select_acquisition(const Separation *separation, int index, const int latest[2])
{
    bool is_on_second_grid = is_on_same_grid(separation, index, latest[1]);
    if (is_on_same_grid(separation, index, latest[0]) != is_on_second_grid)
        return is_on_second_grid;
    return compute_distance_hu(separation, index, latest[1]) < compute_distance_hu(separation, index, latest[0]);
}

static bool have_displaced_anatomy(const Separation *separation, const int pair[2])
{
    return compute_distance_hu(separation, pair[0], pair[1]) >= CTC_MIN_DISPLACEMENT_HU;
}

/* Slices `start` and `start` + 1 belong to acquisitions 0 and 1. Assigns each further slice in `direction`. Returns
 * false if two different slices at one location could belong to either. */
static bool assign_acquisitions(const Separation *separation, int start, int direction)
{
    int latest[] = {start, start + 1};
    separation->is_second[latest[1]] = true;
    for (int i = direction > 0 ? start + 2 : start - 1; i >= 0 && i < (int)separation->scan->len; i += direction) {
        if (!ctc_slices_repeat_location(separation->scan, MAX(i, i + direction))) {
            latest[select_acquisition(separation, i, latest)] = i;
        } else {
            const int pair[] = {i, i + direction};
            float correlation = correlate_differences(separation, pair, latest);
            if (fabsf(correlation) < MIN_DIFFERENCE_CORRELATION && have_displaced_anatomy(separation, pair) &&
                have_displaced_anatomy(separation, latest))
                return false;
            latest[correlation < 0] = pair[0];
            latest[correlation >= 0] = pair[1];
            i += direction;
        }
        separation->is_second[latest[1]] = true;
    }
    return true;
}

/* Moves the acquisition that lacks the first slice from `scan` to a new array. Returns nullptr if that is ambiguous. */
static GArray *split_scan(GArray *scan, const CtcSliceProfile *profiles, int start, float step_mm)
{
    g_assert(start >= 0 && (guint)start + 1 < scan->len);
    g_autofree bool *is_second = g_new0(bool, scan->len);
    const Separation separation = {scan, profiles, step_mm, is_second};
    if (!assign_acquisitions(&separation, start, 1) || !assign_acquisitions(&separation, start, -1))
        return nullptr;
    GArray *other = ctc_slices_new();
    guint retained_count = 0;
    for (guint i = 0; i < scan->len; i++)
        if (is_second[i] == is_second[0])
            *ctc_slices_get_element(scan, retained_count++) = *ctc_slices_get_element(scan, i);
        else
            g_array_append_vals(other, ctc_slices_get_element(scan, i), 1);
    g_array_set_size(scan, retained_count);
    return other;
}

GArray *ctc_split_interleaved_scan(GArray *scan)
{
    int start = ctc_find_interleaved_window(scan);
    g_autofree CtcSliceProfile *profiles = start >= 0 ? read_profiles(scan) : nullptr;
    if (profiles == nullptr)
        return nullptr;
    return split_scan(scan, profiles, start,
                      ctc_slices_get_element(scan, start + 2)->location_mm -
                          ctc_slices_get_element(scan, start)->location_mm);
}

static bool check_single_location(const GArray *scan, const CtcSliceProfile *profiles, GError **error)
{
    guint different_count = 0;
    for (guint i = 1; i < scan->len; i++)
        different_count += ctc_slice_profile_compute_distance(&profiles[0], &profiles[i]) > MIN_OTHER_ANATOMY_HU;
    if (2 * different_count < scan->len)
        return true;
    g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED,
                "%u images show different parts of the body, but Image Position (Patient) (0020,0032) puts all of them "
                "at z = %.1f mm.",
                scan->len, ctc_slices_get_element(scan, 0)->location_mm);
    return false;
}

bool ctc_split_repeated_scan(GArray *scan, GArray **second, GError **error)
{
    g_autofree CtcSliceProfile *profiles = read_profiles(scan);
    guint repeat_count = ctc_slices_count_repeated_locations(scan);
    if (repeat_count + 1 == scan->len)
        return profiles == nullptr || check_single_location(scan, profiles, error);
    bool is_separable = profiles != nullptr;
    int start = 0;
    float max_distance_hu = 0;
    for (int i = 1; profiles != nullptr && i < (int)scan->len; i++) {
        if (!ctc_slices_repeat_location(scan, i))
            continue;
        is_separable = is_separable && !ctc_slices_repeat_location(scan, i - 1);
        float distance_hu = ctc_slice_profile_compute_distance(&profiles[i - 1], &profiles[i]);
        start = distance_hu > max_distance_hu ? i - 1 : start;
        max_distance_hu = ctc_max(max_distance_hu, distance_hu);
    }
    if (profiles != nullptr && max_distance_hu < CTC_MIN_DISPLACEMENT_HU)
        return true;
    *second = is_separable ? split_scan(scan, profiles, start, 0) : nullptr;
    if (*second != nullptr)
        return true;
    g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED,
                "%u images repeat the location of a different image, and neither attributes nor content separate the "
                "scans of the series. Send each as its own series.",
                repeat_count);
    return false;
}
