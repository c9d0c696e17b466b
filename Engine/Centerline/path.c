#include "Engine/Centerline/path.h"

CtcPath *ctc_path_new(void)
{
    return g_array_new(false, false, sizeof(CtcSphere));
}

void ctc_path_append_sphere(CtcPath *path, CtcSphere sphere)
{
    g_array_append_val(path, sphere);
}

float ctc_path_get_max_radius_mm(const CtcPath *path, int from, int to)
{
    float max_radius_mm = 0;
    for (int i = MAX(from, 0); i < MIN(to, (int)path->len); i++)
        max_radius_mm = ctc_max(max_radius_mm, ctc_path_get_sphere(path, i).radius_mm);
    return max_radius_mm;
}

CtcPath *ctc_path_resample(const CtcPath *path, float step_mm)
{
    CtcPath *resampled = ctc_path_new();
    ctc_path_append_sphere(resampled, ctc_path_get_sphere(path, 0));
    float next_offset_mm = step_mm;
    for (int i = 1; i < (int)path->len; i++) {
        CtcSphere from = ctc_path_get_sphere(path, i - 1), to = ctc_path_get_sphere(path, i);
        float length_mm = ctc_vec3_get_distance(from.center_mm, to.center_mm);
        while (next_offset_mm <= length_mm) {
            float fraction = next_offset_mm / length_mm;
            ctc_path_append_sphere(
                resampled, (CtcSphere){ctc_vec3_add_scaled(from.center_mm,
                                                           ctc_vec3_subtract(to.center_mm, from.center_mm), fraction),
                                       ctc_interpolate_linear(from.radius_mm, to.radius_mm, fraction)});
            next_offset_mm += step_mm;
        }
        next_offset_mm -= length_mm;
    }
    return resampled;
}

CtcPath *ctc_path_smooth(const CtcPath *path, float sigma)
{
    CtcPath *smoothed = ctc_path_new();
    int count = (int)path->len;
    for (int i = 0; i < count; i++) {
        int radius = MIN((int)(3 * sigma), MIN(i, count - 1 - i));
        CtcVec3 sum = {};
        float weight_sum = 0;
        for (int k = -radius; k <= radius; k++) {
            float weight = expf(-0.5f * k * k / (sigma * sigma));
            sum = ctc_vec3_add_scaled(sum, ctc_path_get_sphere(path, i + k).center_mm, weight);
            weight_sum += weight;
        }
        ctc_path_append_sphere(
            smoothed, (CtcSphere){ctc_vec3_scale(sum, 1 / weight_sum), ctc_path_get_sphere(path, i).radius_mm});
    }
    return smoothed;
}
