#include "Engine/Image/slice_source.h"

#include <omp.h>
#include <string.h>

#include "Engine/Image/kernel.h"

/* Taps are applied in groups of this size. Padding taps have zero weight. */
constexpr int TAP_GROUP_SIZE = 4;
/* The filter along x runs on this many rows at once, one in each lane of a vector. */
constexpr int LANE_COUNT = 8;
/* Adjacent chunks of output slices read some input slices twice, so each thread gets only a few. */
constexpr int CHUNKS_PER_THREAD = 8;

typedef float Lanes [[gnu::vector_size(LANE_COUNT * sizeof(float)), gnu::aligned(alignof(float)), gnu::may_alias]];
typedef float HalfLanes [[gnu::vector_size(sizeof(Lanes) / 2), gnu::aligned(alignof(float)), gnu::may_alias]];

/* A tent filter along one axis. Output i is the sum over taps t of weight[i * weight_stride + t] times input first[i] +
 * t. */
typedef struct {
    int count, taps, weight_stride;
    int *first;
    float *weight;
} AxisFilter;

static void axis_filter_clear(AxisFilter *axis)
{
    g_free(axis->first);
    g_free(axis->weight);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AxisFilter, axis_filter_clear)

static int round_up(int count, int multiple)
{
    return (count + multiple - 1) / multiple * multiple;
}

/* Output i is at the input coordinate `start` + i * `step`. */
static AxisFilter axis_filter_new(int input_count, int count, float start, float step)
{
    float radius = ctc_max(step, 1);
    int taps = MIN((int)ceilf(2 * radius), input_count);
    int stride = round_up(taps, TAP_GROUP_SIZE);
    AxisFilter axis = {count, taps, stride, g_new0(int, count), g_new0(float, (size_t)stride *count)};
    for (int i = 0; i < count; i++) {
        float position = ctc_clamp(start + i * step, 0, input_count - 1), sum = 0;
        axis.first[i] = CLAMP((int)floorf(position - radius) + 1, 0, input_count - taps);
        for (int t = 0; t < taps; t++)
            sum += axis.weight[i * stride + t] = ctc_max(radius - fabsf(axis.first[i] + t - position), 0);
        for (int t = 0; t < taps; t++)
            axis.weight[i * stride + t] /= sum;
    }
    return axis;
}

typedef struct {
    const CtcSliceSource *source;
    const CtcSliceVisitor *visitor;
    AxisFilter x, y, z;
    int first_column, column_count;  /* of the input columns that `x` reads */
    int input_stride, output_stride; /* `column_count` and `x.count`, rounded up to LANE_COUNT */
    CtcVolume *output;
} Resampler;

/* An input row, and its weight in an output row. */
typedef struct {
    const int16_t *hu;
    float weight;
} WeightedRow;

/* The buffers of one thread. */
typedef struct {
    int ring_size;
    int16_t *ring_voxels;
    const int16_t **ring; /* element z % ring_size is input slice z */
    WeightedRow *weighted_rows;
    float *input_rows, *input_columns, *output_columns, *output_rows; /* of LANE_COUNT rows each */
} Workspace;

static Workspace workspace_new(const Resampler *resampler)
{
    const CtcGrid *grid = &resampler->source->grid;
    int ring_size = resampler->z.taps + CTC_SLICE_BATCH_SIZE - 1;
    size_t input_count = (size_t)LANE_COUNT * resampler->input_stride,
           output_count = (size_t)LANE_COUNT * resampler->output_stride;
    return (Workspace){ring_size,
                       g_new(int16_t, (size_t)ring_size * grid->nx * grid->ny),
                       g_new(const int16_t *, ring_size),
                       g_new(WeightedRow, (size_t)resampler->y.taps * resampler->z.taps + TAP_GROUP_SIZE),
                       g_new0(float, input_count),
                       g_new0(float, input_count + (size_t)LANE_COUNT * TAP_GROUP_SIZE),
                       g_new0(float, output_count),
                       g_new(float, output_count)};
}

static void workspace_clear(Workspace *workspace)
{
    g_free(workspace->ring_voxels);
    g_free(workspace->ring);
    g_free(workspace->weighted_rows);
    g_free(workspace->input_rows);
    g_free(workspace->input_columns);
    g_free(workspace->output_columns);
    g_free(workspace->output_rows);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Workspace, workspace_clear)

[[gnu::always_inline]] static inline float add_row_group(float sum, const WeightedRow *group, int column)
{
    for (int s = 0; s < TAP_GROUP_SIZE; s++)
        sum += group[s].weight * group[s].hu[column];
    return sum;
}

/* Sets `count` `sums` to the weighted sum of `row_count` `rows`, a positive multiple of TAP_GROUP_SIZE. */
CTC_VECTORIZED static void add_rows(float *restrict sums, const WeightedRow *restrict rows, int row_count, int count)
{
    for (int i = 0; i < count; i++)
        sums[i] = add_row_group(-0.0f, rows, i); /* unlike +0, adding -0 compiles to nothing */
    for (int first = TAP_GROUP_SIZE; first < row_count; first += TAP_GROUP_SIZE)
        for (int i = 0; i < count; i++)
            sums[i] = add_row_group(sums[i], rows + first, i);
}

/* Transposes a square of LANE_COUNT floats a side. The strides are the distances between rows. Each half of a vector
 * takes a row of its own 4 x 4 square, because shuffles between the halves are slow. Interleaving rows i and i + 2
 * twice transposes such a square. */
[[gnu::always_inline]] static inline void transpose_square(float *restrict to, size_t to_stride,
                                                           const float *restrict from, size_t from_stride)
{
    constexpr int SIDE = LANE_COUNT / 2;
#pragma GCC unroll 2
    for (int column = 0; column < LANE_COUNT; column += SIDE) {
        Lanes rows[3][SIDE];
#pragma GCC unroll 4
        for (int i = 0; i < SIDE; i++)
            rows[0][i] = __builtin_shufflevector(*(const HalfLanes *)(from + i * from_stride + column),
                                                 *(const HalfLanes *)(from + (i + SIDE) * from_stride + column), 0, 1,
                                                 2, 3, 4, 5, 6, 7);
#pragma GCC unroll 4
        for (int step = 0; step < SIDE; step++) {
            int round = step / 2, i = step % 2;
            Lanes a = rows[round][i], b = rows[round][i + 2];
            rows[round + 1][2 * i] = __builtin_shufflevector(a, b, 0, 8, 1, 9, 4, 12, 5, 13);
            rows[round + 1][2 * i + 1] = __builtin_shufflevector(a, b, 2, 10, 3, 11, 6, 14, 7, 15);
        }
#pragma GCC unroll 4
        for (int i = 0; i < SIDE; i++)
            *(Lanes *)(to + (column + i) * to_stride) = rows[2][i];
    }
}

/* Filters the `input_rows` of `workspace` along x, and stores the first `row_count` of them in `hu`. */
CTC_VECTORIZED static void filter_rows(int16_t *restrict hu, int row_count, const Resampler *resampler,
                                       const Workspace *workspace)
{
    const AxisFilter x = resampler->x;
    const size_t input_stride = resampler->input_stride, output_stride = resampler->output_stride;
    const Workspace buffers = *workspace;
    for (size_t i = 0; i < input_stride; i += LANE_COUNT)
        transpose_square(buffers.input_columns + i * LANE_COUNT, LANE_COUNT, buffers.input_rows + i, input_stride);
    for (int i = 0, first_column = resampler->first_column; i < x.count; i++) {
        const Lanes *columns = (const Lanes *)buffers.input_columns + (x.first[i] - first_column);
        const float *weights = x.weight + i * x.weight_stride;
        Lanes sum = {};
#pragma GCC unroll 1
        for (int first = 0; first < x.taps; first += TAP_GROUP_SIZE)
            for (int t = 0; t < TAP_GROUP_SIZE; t++)
                sum += weights[first + t] * columns[first + t];
        ((Lanes *)buffers.output_columns)[i] = sum;
    }
    for (size_t i = 0; i < output_stride; i += LANE_COUNT)
        transpose_square(buffers.output_rows + i, output_stride, buffers.output_columns + i * LANE_COUNT, LANE_COUNT);
    for (int row = 0; row < row_count; row++, hu += x.count)
        for (int i = 0; i < x.count; i++)
            hu[i] = ctc_round_hu(buffers.output_rows[row * output_stride + i]);
}

/* Sets `sums` to output row `row` of output slice `slice`, filtered along y and z only. */
static void filter_across_rows(float *sums, const Resampler *resampler, const Workspace *workspace, int row, int slice)
{
    const AxisFilter *y = &resampler->y, *z = &resampler->z;
    WeightedRow *rows = workspace->weighted_rows;
    int row_count = 0, nx = resampler->source->grid.nx;
    for (int tz = 0; tz < z->taps; tz++) {
        const int16_t *hu = workspace->ring[(z->first[slice] + tz) % workspace->ring_size] + resampler->first_column;
        for (int ty = 0; ty < y->taps; ty++) {
            float weight = z->weight[slice * z->weight_stride + tz] * y->weight[row * y->weight_stride + ty];
            if (weight > 0)
                rows[row_count++] = (WeightedRow){hu + (size_t)(y->first[row] + ty) * nx, weight};
        }
    }
    while (row_count % TAP_GROUP_SIZE != 0)
        rows[row_count++] = (WeightedRow){rows[0].hu, 0};
    add_rows(sums, rows, row_count, resampler->column_count);
}

static void resample_slice(const Resampler *resampler, const Workspace *workspace, int slice)
{
    const CtcGrid *grid = &resampler->output->grid;
    for (int y = 0; y < grid->ny; y += LANE_COUNT) {
        int row_count = MIN(LANE_COUNT, grid->ny - y);
        for (int lane = 0; lane < row_count; lane++)
            filter_across_rows(workspace->input_rows + (size_t)lane * resampler->input_stride, resampler, workspace,
                               y + lane, slice);
        filter_rows(resampler->output->hu + ctc_grid_get_index(grid, 0, y, slice), row_count, resampler, workspace);
    }
}

/* Reads `count` input slices from `first_z` on into the ring, and passes those below `visit_end_z` to the visitor. */
static void read_batch(const Resampler *resampler, Workspace *workspace, int first_z, int count, int visit_end_z)
{
    const CtcSliceSource *source = resampler->source;
    const int16_t *slices[CTC_SLICE_BATCH_SIZE];
    for (int i = 0; i < count; i++) {
        int slot = (first_z + i) % workspace->ring_size;
        int16_t *buffer = workspace->ring_voxels + ctc_grid_get_index(&source->grid, 0, 0, slot);
        slices[i] = workspace->ring[slot] = source->read_slice(source->context, first_z + i, buffer);
    }
    if (resampler->visitor != nullptr && first_z < visit_end_z)
        resampler->visitor->visit_slices(resampler->visitor->context, first_z, MIN(count, visit_end_z - first_z),
                                         slices);
}

/* Computes the output slices from `first` to `end` (exclusive). */
static void resample_chunk(const Resampler *resampler, Workspace *workspace, int first, int end)
{
    const AxisFilter *z = &resampler->z;
    int next_z = z->first[first], end_z = z->first[end - 1] + z->taps;
    /* The next chunk visits the input slices that both read. */
    int visit_end_z = end < z->count ? z->first[end] : end_z;
    for (int slice = first; slice < end; slice++) {
        for (; next_z < z->first[slice] + z->taps; next_z += CTC_SLICE_BATCH_SIZE)
            read_batch(resampler, workspace, next_z, MIN(CTC_SLICE_BATCH_SIZE, end_z - next_z), visit_end_z);
        resample_slice(resampler, workspace, slice);
    }
}

CtcVolume *ctc_slice_source_resample(const CtcSliceSource *source, const CtcGrid *grid, const CtcSliceVisitor *visitor)
{
    CtcVolume *output = ctc_volume_new(grid);
    if (grid->nx <= 0 || grid->ny <= 0 || grid->nz <= 0)
        return output;
    const CtcGrid *from = &source->grid;
    CtcVec3 start = ctc_grid_locate_point(from, grid->origin_mm);
    float z_step = grid->spacing_mm.z / from->spacing_mm.z;
    for (int slice = 0; slice < grid->nz; slice++)
        output->missing[slice] = source->missing[(int)ctc_clamp(start.z + slice * z_step + 0.5f, 0, from->nz - 1)];
    g_auto(AxisFilter) x = axis_filter_new(from->nx, grid->nx, start.x, grid->spacing_mm.x / from->spacing_mm.x);
    g_auto(AxisFilter) y = axis_filter_new(from->ny, grid->ny, start.y, grid->spacing_mm.y / from->spacing_mm.y);
    g_auto(AxisFilter) z = axis_filter_new(from->nz, grid->nz, start.z, z_step);
    int column_count = x.first[x.count - 1] + x.taps - x.first[0];
    const Resampler resampler = {source,
                                 visitor,
                                 x,
                                 y,
                                 z,
                                 x.first[0],
                                 column_count,
                                 round_up(column_count, LANE_COUNT),
                                 round_up(x.count, LANE_COUNT),
                                 output};
    int chunk_count = MIN(CHUNKS_PER_THREAD * omp_get_max_threads(), grid->nz);
#pragma omp parallel if (chunk_count > 1)
    {
        g_auto(Workspace) workspace = workspace_new(&resampler);
#pragma omp for schedule(dynamic) nowait
        for (int chunk = 0; chunk < chunk_count; chunk++)
            resample_chunk(&resampler, &workspace, chunk * grid->nz / chunk_count,
                           (chunk + 1) * grid->nz / chunk_count);
    }
    return output;
}

static const int16_t *get_volume_slice(const void *context, int z, int16_t *)
{
    const CtcVolume *volume = context;
    return volume->hu + ctc_grid_get_index(&volume->grid, 0, 0, z);
}

CtcSliceSource ctc_volume_get_slice_source(const CtcVolume *volume)
{
    return (CtcSliceSource){volume->grid, volume->missing, get_volume_slice, volume};
}

CtcVolume *ctc_volume_resample(const CtcVolume *volume, const CtcGrid *grid)
{
    const CtcSliceSource source = ctc_volume_get_slice_source(volume);
    return ctc_slice_source_resample(&source, grid, nullptr);
}
