#include "Engine/Dicom/hounsfield_check.h"

/* A smaller image may show only bone, lung or one organ. */
constexpr float MIN_TRUNK_FIELD_MM = 150;

/* The attenuation of materials, with margins for noise and contrast enhancement. */
constexpr int MAX_AIR_HU = -900;
constexpr int MIN_FAT_HU = -200;
constexpr int MAX_FAT_HU = -40;
constexpr int MAX_SOFT_TISSUE_HU = 200;
constexpr int MIN_DENSE_BONE_HU = 600;
constexpr int MIN_METAL_HU = 2000;
/* Room air is uniform within this distance of its median; lung is not. */
constexpr int AIR_PEAK_RADIUS_HU = 40;

/* A material is characteristic of an image if it has MAJOR_FRACTION of the samples, and absent below MINOR_FRACTION. */
constexpr double MAJOR_FRACTION = 0.1;
constexpr double MINOR_FRACTION = 0.02;
constexpr double MIN_AIR_PEAK_FRACTION = 0.7;
constexpr double MAX_DENSE_BONE_FRACTION = 0.25;

typedef struct {
    int counts[CTC_HISTOGRAM_BIN_COUNT];
} Histogram;

static void add_profile(Histogram *histogram, const CtcSliceProfile *profile)
{
    for (int bin = 0; bin < CTC_HISTOGRAM_BIN_COUNT; bin++)
        histogram->counts[bin] += profile->histogram[bin];
}

static int get_bin_hu(int bin)
{
    return CTC_MIN_HU + bin * CTC_HISTOGRAM_BIN_HU;
}

/* Returns the number of samples in the bins that start in [`from_hu`, `to_hu`). */
static int count_samples(const Histogram *histogram, int from_hu, int to_hu)
{
    int count = 0;
    for (int bin = 0; bin < CTC_HISTOGRAM_BIN_COUNT; bin++)
        count += get_bin_hu(bin) >= from_hu && get_bin_hu(bin) < to_hu ? histogram->counts[bin] : 0;
    return count;
}

/* Returns the start of the bin that holds the sample with `rank`, from 0. */
static int find_rank_hu(const Histogram *histogram, double rank)
{
    int bin = 0;
    for (int count = histogram->counts[0]; count <= rank && bin + 1 < CTC_HISTOGRAM_BIN_COUNT;)
        count += histogram->counts[++bin];
    return get_bin_hu(bin);
}

/* Returns the fraction of the samples denser than gas that lie in [`from_hu`, `to_hu`). */
static double compute_body_fraction(const Histogram *histogram, int from_hu, int to_hu)
{
    int body_count = count_samples(histogram, CTC_WALL_HU, CTC_MAX_HU);
    return (double)count_samples(histogram, from_hu, to_hu) / MAX(body_count, 1);
}

static bool may_show_trunk(const CtcSlice *slice)
{
    return ctc_slice_get_field_mm(slice) >= MIN_TRUNK_FIELD_MM;
}

/* Returns whether the background is a narrow peak above the attenuation of air, or is clipped to a display window. */
static bool has_displaced_air(const Histogram *histogram)
{
    int total_count = count_samples(histogram, CTC_MIN_HU, CTC_MAX_HU), min_hu = find_rank_hu(histogram, 0);
    if (min_hu > MAX_AIR_HU && count_samples(histogram, min_hu, min_hu + 1) > MAJOR_FRACTION * total_count)
        return true;
    int gas_count = count_samples(histogram, CTC_MIN_HU, MIN_FAT_HU);
    int median_hu = find_rank_hu(histogram, gas_count / 2.0);
    return gas_count > MAJOR_FRACTION * total_count &&
           count_samples(histogram, CTC_MIN_HU, MAX_AIR_HU) < MAJOR_FRACTION * gas_count &&
           count_samples(histogram, median_hu - AIR_PEAK_RADIUS_HU, median_hu + AIR_PEAK_RADIUS_HU + 1) >
               MIN_AIR_PEAK_FRACTION * gas_count;
}

/* Returns why `histogram` is not that of a trunk with at least `min_tissue_fraction` of soft tissue, or nullptr. */
static const char *find_implausibility(const Histogram *histogram, double min_tissue_fraction)
{
    if (compute_body_fraction(histogram, MAX_FAT_HU, MAX_SOFT_TISSUE_HU) < min_tissue_fraction)
        return "almost no pixel has the value of soft tissue";
    if (compute_body_fraction(histogram, MIN_METAL_HU, CTC_MAX_HU) > MAJOR_FRACTION)
        return "a large part of the image has the value of metal";
    /* With an offset near 1000 HU, the background passes for soft tissue. */
    if (count_samples(histogram, CTC_MIN_HU, CTC_WALL_HU) <
            MAJOR_FRACTION * count_samples(histogram, CTC_MIN_HU, CTC_MAX_HU) &&
        compute_body_fraction(histogram, MIN_DENSE_BONE_HU, CTC_MAX_HU) > MAX_DENSE_BONE_FRACTION)
        return "there is almost no air, and much of the image has the value of dense bone";
    return has_displaced_air(histogram) ? "the background does not have the value of air" : nullptr;
}

CtcOmissionCause ctc_classify_slice_values(const CtcSlice *slice, const CtcSliceProfile *profile)
{
    if (!may_show_trunk(slice))
        return CTC_OMISSION_NONE;
    if (profile->is_blank)
        return CTC_OMISSION_BLANK;
    Histogram histogram = {};
    add_profile(&histogram, profile);
    return find_implausibility(&histogram, MINOR_FRACTION) != nullptr ? CTC_OMISSION_IMPLAUSIBLE : CTC_OMISSION_NONE;
}

static void set_implausible_error(const Histogram *histogram, const CtcSlice *slice, const char *cause, GError **error)
{
    int total_count = count_samples(histogram, CTC_MIN_HU, CTC_MAX_HU);
    g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED,
                "The pixel values are implausible for Hounsfield units: %s. They range from about %d to %d HU, with "
                "Rescale Slope (0028,1053) %g, Rescale Intercept (0028,1052) %g and Pixel Representation (0028,0103) "
                "%d.",
                cause, find_rank_hu(histogram, MINOR_FRACTION * total_count),
                find_rank_hu(histogram, (1 - MINOR_FRACTION) * total_count), slice->format.slope,
                slice->format.intercept, slice->format.is_signed);
}

bool ctc_check_hounsfield_values(const CtcSlice *slices, const CtcSliceProfile *profiles, int count, GError **error)
{
    Histogram valid = {}, defective = {};
    int valid_count = 0, blank_count = 0;
    const CtcSlice *example = slices;
    for (int i = 0; i < count; i++) {
        CtcOmissionCause defect = ctc_classify_slice_values(&slices[i], &profiles[i]);
        add_profile(defect == CTC_OMISSION_NONE ? &valid : &defective, &profiles[i]);
        valid_count += defect == CTC_OMISSION_NONE;
        blank_count += defect == CTC_OMISSION_BLANK;
        example = defect == CTC_OMISSION_NONE ? example : &slices[i];
    }
    if (!may_show_trunk(example))
        return true;
    bool is_mostly_valid = 2 * valid_count > count;
    const Histogram *histogram = is_mostly_valid ? &valid : &defective;
    const char *cause = find_implausibility(histogram, MAJOR_FRACTION);
    if (!is_mostly_valid && (cause == nullptr || 2 * blank_count >= count))
        cause = "at least half of the images are blank or show no tissue";
    /* A material map has no fat, which is less dense than water. */
    if (slices->has_unspecified_units &&
        (cause != nullptr || compute_body_fraction(histogram, MIN_FAT_HU, MAX_FAT_HU) < MINOR_FRACTION)) {
        g_set_error_literal(error, CTC_ERROR, CTC_ERROR_NOT_CTC,
                            "The images are not in Hounsfield units: Rescale Type (0028,1054) is \"US\", and the "
                            "values are not those of air, fat and soft tissue.");
        return false;
    }
    if (cause != nullptr)
        set_implausible_error(histogram, example, cause, error);
    return cause == nullptr;
}
