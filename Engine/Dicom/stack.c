#include "Engine/Dicom/stack.h"

#include "Engine/Dicom/sampling.h"
#include "Engine/Image/statistics.h"

/* Limits on a volume: twice the height of the tallest patient, twice the widest gantry, and 1024 x 1024 x 2048
 * voxels. */
constexpr int MAX_LENGTH_MM = 4000;
constexpr int MAX_WIDTH_MM = 2000;
constexpr double MAX_VOXELS = 2147483648.0;
/* A step is a gap if it exceeds the upper quartile of its neighbors by this ratio. One missing slice doubles a step. */
constexpr float GAP_RATIO = 1.5f;
constexpr int GAP_WINDOW_RADIUS = 8;
/* Where gaps are dense, no step exceeds its neighbors. A step above this limit is then compared with the median
 * step. */
constexpr float MAX_INTERPOLATED_STEP_MM = 5.1f;
/* The rounding errors in header positions and direction cosines that do not cause resampling. */
constexpr float ROUNDING_MM = 0.06f;
constexpr float ROUNDING_COSINE = 1e-4f;

static float get_location_mm(const CtcStack *stack, int index)
{
    return ctc_stack_get_slice(stack, index)->location_mm;
}

/* Returns the quantile at `fraction` of the steps that follow slices `from` to `to` (exclusive). */
static float compute_step_quantile(const CtcStack *stack, int from, int to, float fraction)
{
    g_autofree float *steps = g_new(float, to - from);
    for (int i = from; i < to; i++)
        steps[i - from] = get_location_mm(stack, i + 1) - get_location_mm(stack, i);
    return ctc_compute_quantile(steps, to - from, fraction);
}

bool ctc_stack_has_gap_after(const CtcStack *stack, int index)
{
    int from = MAX(index - GAP_WINDOW_RADIUS, 0), to = MIN(index + GAP_WINDOW_RADIUS + 1, (int)stack->slices->len - 1);
    float step_mm = get_location_mm(stack, index + 1) - get_location_mm(stack, index);
    return step_mm > GAP_RATIO * compute_step_quantile(stack, from, to, 0.75f) ||
           step_mm > ctc_max(GAP_RATIO * stack->median_step_mm, MAX_INTERPOLATED_STEP_MM);
}

static void extend_bounds(CtcVec3 *low, CtcVec3 *high, const CtcSlice *slice)
{
    for (int corner = 0; corner < 4; corner++) {
        CtcVec3 corner_mm =
            ctc_slice_get_point(slice, corner & 1 ? slice->columns - 1 : 0, corner & 2 ? slice->rows - 1 : 0);
        *low = ctc_make_vec3(ctc_min(low->x, corner_mm.x), ctc_min(low->y, corner_mm.y), ctc_min(low->z, corner_mm.z));
        *high =
            ctc_make_vec3(ctc_max(high->x, corner_mm.x), ctc_max(high->y, corner_mm.y), ctc_max(high->z, corner_mm.z));
    }
}

/* Sets `low` and `high` to the bounding box of the pixel centers of slices `from` to `to` (inclusive). */
static void compute_bounds(const CtcStack *stack, int from, int to, CtcVec3 *low, CtcVec3 *high)
{
    *low = *high = ctc_stack_get_slice(stack, from)->origin_mm;
    for (int i = from; i <= to; i++)
        extend_bounds(low, high, ctc_stack_get_slice(stack, i));
}

/* Sets `gaps` and `max_step_mm` of `stack`, and returns the mean of the steps that are not gaps. */
static float measure_steps(CtcStack *stack)
{
    double sum_mm = 0;
    int step_count = (int)stack->slices->len - 1;
    for (int i = 0; i < step_count; i++) {
        float step_mm = get_location_mm(stack, i + 1) - get_location_mm(stack, i);
        if (ctc_stack_has_gap_after(stack, i)) {
            CtcVec3 low, high;
            compute_bounds(stack, i, i + 1, &low, &high);
            g_array_append_vals(stack->gaps, &(CtcGap){low.z, high.z}, 1);
        } else {
            sum_mm += step_mm;
            stack->max_step_mm = ctc_max(stack->max_step_mm, step_mm);
        }
    }
    return sum_mm / (step_count - (int)stack->gaps->len);
}

static bool is_along_x_or_y(CtcVec3 direction)
{
    return ctc_min(fabsf(direction.x), fabsf(direction.y)) + fabsf(direction.z) < ROUNDING_COSINE;
}

/* Returns whether the pixels lie on an axis-aligned grid with slice spacing `step_mm`, and so need only be
 * reordered. */
static bool is_on_grid(const CtcStack *stack, float step_mm)
{
    const CtcSlice *first = ctc_stack_get_slice(stack, 0);
    if (!is_along_x_or_y(first->row_direction) || !is_along_x_or_y(first->column_direction))
        return false;
    for (int i = 1, previous = 0; i < (int)stack->slices->len; i++) {
        int z = (int)lroundf((get_location_mm(stack, i) - first->location_mm) / step_mm);
        CtcVec3 expected = ctc_vec3_add(first->origin_mm, ctc_make_vec3(0, 0, z * step_mm));
        if (!ctc_slices_have_same_sampling(first, ctc_stack_get_slice(stack, i)) || z == previous ||
            (z > previous + 1) != ctc_stack_has_gap_after(stack, i - 1) ||
            ctc_vec3_get_distance(ctc_stack_get_slice(stack, i)->origin_mm, expected) > 2 * ROUNDING_MM)
            return false;
        previous = z;
    }
    return true;
}

static GError *check_volume_size(CtcVec3 extent_mm, CtcVec3 counts)
{
    if (extent_mm.z > MAX_LENGTH_MM || ctc_max(extent_mm.x, extent_mm.y) > MAX_WIDTH_MM)
        return g_error_new(CTC_ERROR, CTC_ERROR_FAILED,
                           "The series is too large: it spans %.0f x %.0f x %.0f mm, and the limit is %d x %d x %d mm.",
                           extent_mm.x, extent_mm.y, extent_mm.z, MAX_WIDTH_MM, MAX_WIDTH_MM, MAX_LENGTH_MM);
    if ((double)counts.x * counts.y * counts.z > MAX_VOXELS)
        return g_error_new(CTC_ERROR, CTC_ERROR_FAILED,
                           "The series is too large: it has %.0f x %.0f x %.0f voxels, and the limit is %.0f in all.",
                           counts.x, counts.y, counts.z, MAX_VOXELS);
    return nullptr;
}

/* Returns the first slice whose field of view is the quantile at `fraction` of those of `stack`. */
static const CtcSlice *find_slice_by_field(const CtcStack *stack, float fraction)
{
    int count = (int)stack->slices->len, nearest = 0;
    g_autofree float *fields_mm = g_new(float, count);
    for (int i = 0; i < count; i++)
        fields_mm[i] = ctc_slice_get_field_mm(ctc_stack_get_slice(stack, i));
    float field_mm = ctc_compute_quantile(fields_mm, count, fraction);
    for (int i = 1; i < count; i++)
        if (fabsf(fields_mm[i] - field_mm) < fabsf(fields_mm[nearest] - field_mm))
            nearest = i;
    return ctc_stack_get_slice(stack, nearest);
}

static void compute_grid(CtcStack *stack, float mean_step_mm)
{
    int last = (int)stack->slices->len - 1;
    float length_mm = get_location_mm(stack, last) - get_location_mm(stack, 0);
    float step_mm = length_mm / roundf(length_mm / mean_step_mm);
    stack->resampled = !is_on_grid(stack, step_mm);
    if (stack->resampled)
        step_mm = compute_step_quantile(stack, 0, last, 0.25f);

    const CtcSlice *typical = find_slice_by_field(stack, 0.5f);
    bool is_transposed = fabsf(typical->row_direction.y) > fabsf(typical->row_direction.x);
    CtcVec3 spacing = is_transposed ? ctc_make_vec3(typical->row_spacing_mm, typical->column_spacing_mm, step_mm)
                                    : ctc_make_vec3(typical->column_spacing_mm, typical->row_spacing_mm, step_mm);
    CtcVec3 low, high;
    compute_bounds(stack, 0, stack->resampled ? last : 0, &low, &high);
    CtcVec3 extent = ctc_vec3_subtract(high, low);
    if (!stack->resampled)
        extent.z = length_mm;
    CtcVec3 counts = ctc_make_vec3(roundf(extent.x / spacing.x) + 1, roundf(extent.y / spacing.y) + 1,
                                   roundf(extent.z / spacing.z) + 1);
    stack->error = check_volume_size(extent, counts);
    if (stack->error == nullptr)
        stack->grid = (CtcGrid){counts.x, counts.y, counts.z, low, spacing};
}

CtcStack *ctc_stack_new(GArray *slices)
{
    CtcStack *stack = g_new0(CtcStack, 1);
    stack->slices = slices;
    stack->gaps = g_array_new(false, false, sizeof(CtcGap));
    stack->omissions = ctc_omissions_new();
    if (slices->len == 1)
        stack->error = g_error_new(CTC_ERROR, CTC_ERROR_NOT_CTC, "The series has a single slice.");
    if (slices->len < 2)
        return stack;
    stack->median_step_mm = compute_step_quantile(stack, 0, (int)slices->len - 1, 0.5f);
    float mean_step_mm = measure_steps(stack);
    for (guint i = 0; i < slices->len; i++)
        stack->thickness_mm = ctc_max(stack->thickness_mm, ctc_stack_get_slice(stack, i)->thickness_mm);
    if (stack->thickness_mm == 0)
        stack->thickness_mm = mean_step_mm;
    compute_grid(stack, mean_step_mm);
    return stack;
}

void ctc_stack_free(CtcStack *stack)
{
    g_clear_error(&stack->error);
    g_array_unref(stack->slices);
    g_array_unref(stack->gaps);
    g_array_unref(stack->omissions);
    g_free(stack);
}

CtcStack *ctc_stack_omit_slices(const CtcStack *stack, const CtcOmissionCause *causes)
{
    g_autoptr(GArray) slices = g_array_new(false, false, sizeof(CtcSlice));
    g_autoptr(GArray) omissions = g_array_copy(stack->omissions);
    for (int i = 0; i < (int)stack->slices->len; i++)
        if (causes[i] == CTC_OMISSION_NONE)
            g_array_append_vals(slices, ctc_stack_get_slice(stack, i), 1);
        else
            ctc_omissions_append(omissions, causes[i], ctc_stack_get_slice(stack, i));
    if (slices->len == stack->slices->len)
        return nullptr;
    CtcStack *result = ctc_stack_new(g_steal_pointer(&slices));
    result->series_uid = stack->series_uid;
    result->series_number = stack->series_number;
    g_array_append_vals(result->omissions, omissions->data, omissions->len);
    return result;
}

CtcSlice ctc_stack_get_uniform_slice(const CtcStack *stack, int index)
{
    CtcSlice slice = *ctc_stack_get_slice(stack, index);
    const CtcSlice *widest = stack->resampled ? find_slice_by_field(stack, 1) : &slice;
    if (ctc_slices_have_same_sampling(&slice, widest))
        return slice;
    slice.columns = widest->columns;
    slice.rows = widest->rows;
    slice.row_direction = widest->row_direction;
    slice.column_direction = widest->column_direction;
    slice.row_spacing_mm = widest->row_spacing_mm;
    slice.column_spacing_mm = widest->column_spacing_mm;
    slice.origin_mm = ctc_vec3_add(widest->origin_mm, ctc_make_vec3(0, 0, slice.location_mm - widest->location_mm));
    return slice;
}

int ctc_stack_find_slice_below(const CtcStack *stack, float location_mm)
{
    int low = 0, high = (int)stack->slices->len - 1;
    while (high - low > 1) {
        int middle = (low + high) / 2;
        *(get_location_mm(stack, middle) <= location_mm ? &low : &high) = middle;
    }
    return low;
}

CtcImagePoint ctc_stack_locate_point(const CtcStack *stack, CtcVec3 point_mm)
{
    float location_mm = ctc_slice_compute_location(ctc_stack_get_slice(stack, 0), point_mm);
    const CtcSlice *slice = ctc_stack_get_slice(stack, ctc_stack_find_slice_below(stack, location_mm));
    slice += location_mm - slice[0].location_mm > slice[1].location_mm - location_mm;
    CtcVec3 pixel = ctc_slice_locate_point(slice, point_mm);
    return (CtcImagePoint){slice, pixel.x, pixel.y};
}
