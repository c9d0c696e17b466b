#include "Engine/Dicom/slice_profile.h"

#include "Engine/Dicom/pixels.h"
#include "Engine/Image/kernel.h"

constexpr int SAMPLES_PER_CELL_SIDE = 4;
constexpr int SAMPLE_SIDE = CTC_PROFILE_SIDE * SAMPLES_PER_CELL_SIDE;

typedef struct {
    const CtcSlice *slices, *reference;
    CtcSliceProfile *profiles;
} ProfileJob;

/* Returns the pixel coordinate of sample `index` along an axis of `pixel_count` pixels. */
static float get_sample_coordinate(int index, int pixel_count)
{
    return (index + 0.5f) * pixel_count / SAMPLE_SIDE - 0.5f;
}

static CtcVec3 locate_sample(const CtcSlice *slice, const CtcSlice *reference, int x, int y)
{
    return ctc_slice_locate_point(slice, ctc_slice_get_point(reference, get_sample_coordinate(x, reference->columns),
                                                             get_sample_coordinate(y, reference->rows)));
}

/* Sets the pixel index of each sample in row `y`, or -1 if it lies outside `slice`. */
CTC_VECTORIZED static void locate_sample_row(int *restrict indices, const CtcSlice *slice, CtcVec3 start,
                                             CtcVec3 x_step, CtcVec3 y_step, int y)
{
    const int columns = slice->columns, rows = slice->rows;
    for (int x = 0; x < SAMPLE_SIDE; x++) {
        float column = start.x + x * x_step.x + y * y_step.x + 0.5f;
        float row = start.y + x * x_step.y + y * y_step.y + 0.5f;
        bool is_inside = (column >= 0) & (row >= 0) & (column < columns) & (row < rows);
        indices[x] = (int)(is_inside ? row : 0) * columns + (int)(is_inside ? column : -1);
    }
}

static void compute_cells(CtcSliceProfile *profile, const CtcSlice *slice, const int16_t *hu, const CtcSlice *reference)
{
    constexpr float SAMPLE_WEIGHT = 1.0f / (SAMPLES_PER_CELL_SIDE * SAMPLES_PER_CELL_SIDE);
    CtcVec3 start = locate_sample(slice, reference, 0, 0);
    CtcVec3 x_step = ctc_vec3_subtract(locate_sample(slice, reference, 1, 0), start);
    CtcVec3 y_step = ctc_vec3_subtract(locate_sample(slice, reference, 0, 1), start);
    for (int cell_y = 0; cell_y < CTC_PROFILE_SIDE; cell_y++) {
        int indices[SAMPLES_PER_CELL_SIDE][SAMPLE_SIDE];
        for (int y = 0; y < SAMPLES_PER_CELL_SIDE; y++)
            locate_sample_row(indices[y], slice, start, x_step, y_step, cell_y * SAMPLES_PER_CELL_SIDE + y);
        for (int cell_x = 0; cell_x < CTC_PROFILE_SIDE; cell_x++) {
            int sum = 0;
            bool is_inside = true;
            for (int y = 0; y < SAMPLES_PER_CELL_SIDE; y++)
                for (int x = 0; x < SAMPLES_PER_CELL_SIDE && is_inside; x++) {
                    int index = indices[y][cell_x * SAMPLES_PER_CELL_SIDE + x];
                    is_inside = index >= 0;
                    sum += is_inside ? hu[index] : 0;
                }
            profile->cells_hu[cell_y * CTC_PROFILE_SIDE + cell_x] = is_inside ? sum * SAMPLE_WEIGHT : NAN;
        }
    }
}

static void compute_histogram(CtcSliceProfile *profile, const CtcSlice *slice, const int16_t *hu)
{
    /* Relative to CTC_MIN_HU. Subtracting 1 wraps padding around, which excludes it from the minimum. */
    unsigned min_below = G_MAXUINT, max_value = 0;
    const unsigned columns = slice->columns;
    for (int y = 0; y < SAMPLE_SIDE; y++) {
        const int16_t *row = hu + y * slice->rows / SAMPLE_SIDE * slice->columns;
        int dy = 2 * y + 1 - SAMPLE_SIDE;
        unsigned first_x = (SAMPLE_SIDE - (int)sqrtf(SAMPLE_SIDE * SAMPLE_SIDE - dy * dy)) / 2;
        for (unsigned x = first_x; x < SAMPLE_SIDE - first_x; x++) {
            unsigned value = row[x * columns / SAMPLE_SIDE] - CTC_MIN_HU;
            profile->histogram[value / CTC_HISTOGRAM_BIN_HU]++;
            min_below = MIN(min_below, value - 1);
            max_value = MAX(max_value, value);
        }
    }
    profile->is_blank = max_value < CTC_WALL_HU - CTC_MIN_HU || min_below + 1 == max_value;
}

void ctc_slice_profile_compute(CtcSliceProfile *profile, const CtcSlice *slice, const int16_t *hu,
                               const CtcSlice *reference)
{
    *profile = (CtcSliceProfile){};
    compute_cells(profile, slice, hu, reference);
    compute_histogram(profile, slice, hu);
}

static void receive_slice(int index, const int16_t *hu, void *context)
{
    const ProfileJob *job = context;
    ctc_slice_profile_compute(&job->profiles[index], &job->slices[index], hu, job->reference);
}

CtcSliceProfile *ctc_slice_profiles_read(const CtcSlice *slices, int count, const CtcSlice *reference)
{
    g_autofree CtcSliceProfile *profiles = g_new(CtcSliceProfile, count);
    if (!ctc_pixels_read(slices, count, receive_slice, &(ProfileJob){slices, reference, profiles}, nullptr))
        return nullptr;
    return g_steal_pointer(&profiles);
}

float ctc_slice_profile_compute_distance(const CtcSliceProfile *a, const CtcSliceProfile *b)
{
    float square_sum = 0;
    int cell_count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(a->cells_hu); i++) {
        float difference_hu = a->cells_hu[i] - b->cells_hu[i];
        if (!isnan(difference_hu)) {
            square_sum += difference_hu * difference_hu;
            cell_count++;
        }
    }
    return sqrtf(square_sum / MAX(cell_count, 1));
}
