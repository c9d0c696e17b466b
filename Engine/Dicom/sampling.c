#include "Engine/Dicom/sampling.h"

#include "Engine/Dicom/slice_array.h"
#include "Engine/Image/statistics.h"

/* 0.6 degrees. It covers direction cosines that are rounded to two decimals. */
constexpr float DIRECTION_TOLERANCE = 0.01f;
/* Half a pixel at the edge of a matrix of 512. */
constexpr float RELATIVE_SPACING_TOLERANCE = 0.002f;

typedef enum : uint8_t {
    ROW_X,
    ROW_Y,
    ROW_Z,
    COLUMN_X,
    COLUMN_Y,
    COLUMN_Z,
    ROW_SPACING,
    COLUMN_SPACING,
    PARAMETER_COUNT,
} Parameter;

bool ctc_slices_are_parallel(const CtcSlice *a, const CtcSlice *b)
{
    CtcVec3 normal_a = ctc_vec3_cross(a->row_direction, a->column_direction);
    CtcVec3 normal_b = ctc_vec3_cross(b->row_direction, b->column_direction);
    return ctc_vec3_get_length(ctc_vec3_cross(normal_a, normal_b)) < DIRECTION_TOLERANCE;
}

bool ctc_slices_have_same_sampling(const CtcSlice *a, const CtcSlice *b)
{
    return a->columns == b->columns && a->rows == b->rows &&
           ctc_vec3_get_distance(a->row_direction, b->row_direction) < DIRECTION_TOLERANCE &&
           ctc_vec3_get_distance(a->column_direction, b->column_direction) < DIRECTION_TOLERANCE &&
           fabsf(a->row_spacing_mm / b->row_spacing_mm - 1) < RELATIVE_SPACING_TOLERANCE &&
           fabsf(a->column_spacing_mm / b->column_spacing_mm - 1) < RELATIVE_SPACING_TOLERANCE;
}

bool ctc_slices_have_same_frame_of_reference(const CtcSlice *a, const CtcSlice *b)
{
    return g_str_equal(a->frame_of_reference_uid.text, b->frame_of_reference_uid.text);
}

bool ctc_slices_have_same_reconstruction(const CtcSlice *a, const CtcSlice *b)
{
    return fabsf(a->thickness_mm - b->thickness_mm) < CTC_LOCATION_TOLERANCE_MM && g_str_equal(a->kernel, b->kernel) &&
           ctc_slices_have_same_sampling(a, b);
}

static float *get_parameter(CtcSlice *slice, Parameter parameter)
{
    float *const parameters[PARAMETER_COUNT] = {
        &slice->row_direction.x,    &slice->row_direction.y,    &slice->row_direction.z, &slice->column_direction.x,
        &slice->column_direction.y, &slice->column_direction.z, &slice->row_spacing_mm,  &slice->column_spacing_mm};
    return parameters[parameter];
}

/* Returns the median of `values`, or 0 if they have both signs, so that noise does not tilt an axial scan. */
static float estimate_parameter(const float *values, int count)
{
    bool includes_zero = ctc_compute_quantile(values, count, 0.1f) < 0 && ctc_compute_quantile(values, count, 0.9f) > 0;
    return includes_zero ? 0 : ctc_compute_quantile(values, count, 0.5f);
}

void ctc_slices_unify_sampling(CtcSlice *slices, int count)
{
    g_autofree float *values = g_new(float, count);
    for (int parameter = 0; parameter < PARAMETER_COUNT; parameter++) {
        for (int i = 0; i < count; i++)
            values[i] = *get_parameter(&slices[i], (Parameter)parameter);
        float estimate = estimate_parameter(values, count);
        for (int i = 0; i < count; i++)
            *get_parameter(&slices[i], (Parameter)parameter) = estimate;
    }
}
