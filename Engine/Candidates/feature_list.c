#include "Engine/Candidates/feature_list.h"

#include <gsl/gsl_sort_float.h>

static void append_value(CtcFeatureList *features, const char *name, const char *suffix, float value)
{
    g_assert(features->count < features->capacity);
    features->values[features->count++] = isfinite(value) ? value : 0;
    if (features->names != nullptr)
        g_ptr_array_add(features->names, g_strconcat(name, suffix, nullptr));
}

void ctc_append_feature(CtcFeatureList *features, const char *name, float value)
{
    append_value(features, name, "", value);
}

void ctc_append_quantile_features(CtcFeatureList *features, const char *name, const float *values, int count)
{
    g_autofree float *sorted = g_memdup2(values, count * sizeof(float));
    gsl_sort_float(sorted, 1, count);
    append_value(features, name, "Lowest", sorted[0]);
    append_value(features, name, "Low", sorted[count / 4]);
    append_value(features, name, "Median", sorted[count / 2]);
    append_value(features, name, "High", sorted[count * 9 / 10]);
}
