#include "Engine/Image/interpolator.h"

#include "Engine/Image/kernel.h"

/* Linear interpolation of a 1-2-1 filter's output is a filter of four taps. */
constexpr int TAP_COUNT = 4;

typedef float Taps __attribute__((vector_size(TAP_COUNT * sizeof(float))));
typedef int32_t IntegerTaps __attribute__((vector_size(TAP_COUNT * sizeof(int32_t))));

static inline Taps compute_weights(float fraction)
{
    return (Taps){0.25f, 0.5f, 0.25f, 0} + (Taps){-0.25f, -0.25f, 0.25f, 0.25f} * fraction;
}

G_ALWAYS_INLINE static inline Taps load_taps(const int16_t *hu)
{
    IntegerTaps taps = {hu[0], hu[1], hu[2], hu[3]};
    return __builtin_convertvector(taps, Taps);
}

/* Returns the sum, weighted along y and z, of a cube of TAP_COUNT voxels that starts at @hu. */
G_ALWAYS_INLINE static inline Taps sum_rows(const int16_t *hu, size_t row_stride, size_t slice_stride,
                                            CtcVec3 fractions)
{
    Taps y_weights = compute_weights(fractions.y), z_weights = compute_weights(fractions.z), sum = {};
#pragma GCC unroll 4
    for (int z = 0; z < TAP_COUNT; z++) {
        const int16_t *rows = hu + z * slice_stride;
        sum += (load_taps(rows) * y_weights[0] + load_taps(rows + row_stride) * y_weights[1] +
                (load_taps(rows + 2 * row_stride) * y_weights[2] + load_taps(rows + 3 * row_stride) * y_weights[3])) *
               z_weights[z];
    }
    return sum;
}

/* Copies the taps around voxel (@x, @y, @z) of @volume to @cube, and replicates the edges. */
static void load_edge_taps(int16_t *cube, const CtcVolume *volume, int x, int y, int z)
{
    const CtcGrid *grid = &volume->grid;
    for (int i = 0; i < TAP_COUNT * TAP_COUNT * TAP_COUNT; i++)
        cube[i] = volume->hu[ctc_grid_get_index(grid, CLAMP(x - 1 + i % TAP_COUNT, 0, grid->nx - 1),
                                                CLAMP(y - 1 + i / TAP_COUNT % TAP_COUNT, 0, grid->ny - 1),
                                                CLAMP(z - 1 + i / (TAP_COUNT * TAP_COUNT), 0, grid->nz - 1))];
}

CTC_VECTORIZED static void sample_smoothed(const CtcVolume *volume, const CtcVec3 *points, int count, float *hu)
{
    const CtcGrid grid = volume->grid;
    for (int i = 0; i < count; i++) {
        CtcVec3 point = {ctc_clamp(points[i].x, 0, grid.nx - 1), ctc_clamp(points[i].y, 0, grid.ny - 1),
                         ctc_clamp(points[i].z, 0, grid.nz - 1)};
        int x = (int)point.x, y = (int)point.y, z = (int)point.z;
        int16_t cube[TAP_COUNT * TAP_COUNT * TAP_COUNT];
        const int16_t *first = cube;
        size_t row_stride = TAP_COUNT, slice_stride = (size_t)TAP_COUNT * TAP_COUNT;
        if (x > 0 && y > 0 && z > 0 && x + 2 < grid.nx && y + 2 < grid.ny && z + 2 < grid.nz) {
            first = volume->hu + ctc_grid_get_index(&grid, x - 1, y - 1, z - 1);
            row_stride = grid.nx;
            slice_stride = row_stride * grid.ny;
        } else {
            load_edge_taps(cube, volume, x, y, z);
        }
        CtcVec3 fractions = ctc_vec3_subtract(point, ctc_make_vec3(x, y, z));
        Taps products = sum_rows(first, row_stride, slice_stride, fractions) * compute_weights(fractions.x);
        hu[i] = (products[0] + products[2]) + (products[1] + products[3]);
    }
}

void ctc_interpolator_sample_points(CtcInterpolator interpolator, const CtcVec3 *points, int count, float *hu)
{
    (interpolator.is_smoothed ? sample_smoothed : ctc_volume_sample_points)(interpolator.volume, points, count, hu);
}

float ctc_interpolator_sample(CtcInterpolator interpolator, CtcVec3 point_mm)
{
    CtcVec3 point = ctc_grid_locate_point(&interpolator.volume->grid, point_mm);
    float hu = 0;
    ctc_interpolator_sample_points(interpolator, &point, 1, &hu);
    return hu;
}
