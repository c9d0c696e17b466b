#include "Engine/HeightMap/map_features.h"

#include "Engine/Image/statistics.h"

constexpr int LEVEL_COUNT = 4;
constexpr int HALF_SIDE = CTC_MAP_SIDE_PIXELS / 2;
constexpr int ENTROPY_BIN_COUNT = 32;
constexpr int ENTROPY_BINS_PER_DEVIATION = 5;

static void append_statistic(CtcFeatureList *features, int band, const char *statistic, float value)
{
    g_autofree char *name = features->names != nullptr ? g_strdup_printf("Wavelet%d%s", band, statistic) : nullptr;
    ctc_append_feature(features, name, value);
}

static void append_band_features(CtcFeatureList *features, int band, const float *values, int count)
{
    CtcMoments moments = ctc_compute_moments(values, count);
    float third_moment = 0, fourth_moment = 0, entropy = 0, scale = 1 / (moments.deviation + 1e-6f);
    int histogram[ENTROPY_BIN_COUNT] = {};
    for (int i = 0; i < count; i++) {
        float z = (values[i] - moments.mean) * scale;
        third_moment += z * z * z;
        fourth_moment += z * z * z * z;
        histogram[(int)ctc_clamp(z * ENTROPY_BINS_PER_DEVIATION + 0.5f * (ENTROPY_BIN_COUNT + 1), 0,
                                 ENTROPY_BIN_COUNT - 1)]++;
    }
    for (int bin = 0; bin < ENTROPY_BIN_COUNT; bin++)
        if (histogram[bin] > 0)
            entropy -= (float)histogram[bin] / count * log2f((float)histogram[bin] / count);
    float variance = moments.deviation * moments.deviation;
    append_statistic(features, band, "Mean", moments.mean);
    append_statistic(features, band, "Variance", variance);
    append_statistic(features, band, "Skewness", third_moment / count);
    append_statistic(features, band, "Kurtosis", fourth_moment / count);
    append_statistic(features, band, "Energy", variance + moments.mean * moments.mean);
    append_statistic(features, band, "Entropy", entropy);
}

/* Decomposes @image, of 2 * @side pixels on each axis, into @coarse and @details. @coarse may alias @image. */
static void apply_haar_step(float *coarse, float details[3][HALF_SIDE * HALF_SIDE], const float *image, int side)
{
    for (int i = 0; i < side * side; i++) {
        const float *top = image + i / side * 4 * side + i % side * 2, *bottom = top + 2 * side;
        details[0][i] = (top[0] - top[1] + bottom[0] - bottom[1]) / 2;
        details[1][i] = (top[0] + top[1] - bottom[0] - bottom[1]) / 2;
        details[2][i] = (top[0] - top[1] - bottom[0] + bottom[1]) / 2;
        coarse[i] = (top[0] + top[1] + bottom[0] + bottom[1]) / 2;
    }
}

void ctc_append_wavelet_features(CtcFeatureList *features, const CtcHeightMap *map)
{
    float coarse[HALF_SIDE * HALF_SIDE], details[3][HALF_SIDE * HALF_SIDE];
    for (int level = 0; level < LEVEL_COUNT; level++) {
        int side = HALF_SIDE >> level;
        apply_haar_step(coarse, details, level == 0 ? (const float *)map->height_mm : coarse, side);
        for (int orientation = 0; orientation < 3; orientation++)
            append_band_features(features, 3 * level + orientation, details[orientation], side * side);
    }
    int side = CTC_MAP_SIDE_PIXELS >> LEVEL_COUNT;
    append_band_features(features, 3 * LEVEL_COUNT, coarse, side * side);
}
