#include "Engine/Unfolding/axial_profile.h"

constexpr float KERNEL_RADIUS_SIGMAS = 4;
/* A colon is 10 to 40 circumferences long. This bounds the memory for any mesh. */
constexpr float MAX_STEP_COUNT = 1 << 14;

CtcAxialProfile *ctc_axial_profile_new(float min_x, float max_x)
{
    int count = (int)ctc_clamp((max_x - min_x) / CTC_PROFILE_STEP, 0, MAX_STEP_COUNT) + 2;
    CtcAxialProfile *profile = g_new(CtcAxialProfile, 1);
    *profile = (CtcAxialProfile){min_x, count, g_new0(CtcVec3, count), g_new0(float, count)};
    return profile;
}

void ctc_axial_profile_free(CtcAxialProfile *profile)
{
    g_free(profile->values);
    g_free(profile->weights);
    g_free(profile);
}

void ctc_axial_profile_smooth(CtcAxialProfile *profile, float sigma)
{
    g_autofree CtcVec3 *sums = profile->values;
    profile->values = g_new0(CtcVec3, profile->count);
    int radius = (int)(KERNEL_RADIUS_SIGMAS * sigma / CTC_PROFILE_STEP);
    for (int i = 0; i < profile->count; i++) {
        CtcVec3 sum = {};
        float total_weight = 0;
        for (int k = MAX(i - radius, 0); k <= MIN(i + radius, profile->count - 1); k++) {
            float offset = (k - i) * CTC_PROFILE_STEP / sigma, weight = expf(-offset * offset / 2);
            sum = ctc_vec3_add_scaled(sum, sums[k], weight);
            total_weight += weight * profile->weights[k];
        }
        profile->values[i] = total_weight > 0 ? ctc_vec3_scale(sum, 1 / total_weight) : profile->values[MAX(i - 1, 0)];
    }
}
