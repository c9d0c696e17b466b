#include "Engine/Candidates/curvature_flow.h"

#include "Engine/Candidates/curvature.h"
#include "Engine/Image/kernel.h"

/* Attenuation is clamped to this range. Outside it, noise and tissue texture would keep the whole volume active. */
constexpr int LOW_HU = -950;
constexpr int HIGH_HU = -100;
/* The fixed-point scale: one iteration changes a voxel by a fraction of a Hounsfield unit. */
constexpr int UNITS_PER_HU = 32;
/* A sphere of radius r voxels vanishes at time r * r / 2. More iterations would erode curved folds. */
constexpr int ITERATION_COUNT = 24;
constexpr float TIME_STEP = 0.33f;
constexpr int CONVERGED_DECREMENT = 2 * UNITS_PER_HU;
constexpr int CHUNK_BRICKS = 64;
constexpr int PREFETCH_DISTANCE = 12; /* in updates */
constexpr int BRICK_ROW_COUNT = CTC_BRICK_SIDE * CTC_BRICK_SIDE;

static_assert(CTC_BRICK_SIDE == CTC_CURVATURE_ROW_LENGTH);

struct CtcErosion {
    CtcBrickLayout *layout;
    int16_t (*values)[CTC_BRICK_VOXEL_COUNT]; /* per brick, in the fixed-point unit */
};

/* Voxels are updated and activated in the rows of a brick, which are one SIMD vector long. */
typedef struct {
    CtcBandBrick *bricks;
    CtcErosion *erosion;
    int (*neighbors)[3][3][3]; /* per brick, by z, y and x: the indices of the adjacent bricks and of itself */
    uint64_t *active_rows;     /* per brick, a bit for each row */
} Flow;

typedef struct {
    int16_t decrements[CTC_BRICK_SIDE];
    int brick, row;
} RowUpdate;

static inline int16_t convert_to_fixed_point(int16_t hu)
{
    return (int16_t)((CLAMP(hu, LOW_HU, HIGH_HU) - LOW_HU) * UNITS_PER_HU);
}

CTC_VECTORIZED static void convert_brick(CtcBandBrick *brick)
{
    for (size_t i = 0; i < G_N_ELEMENTS(brick->values); i++)
        brick->values[i] = convert_to_fixed_point(brick->values[i]);
}

static void find_neighbor_bricks(int neighbors[3][3][3], const CtcBrickLayout *layout, const int low[3])
{
    for (int z = 0; z < 3; z++)
        for (int y = 0; y < 3; y++)
            for (int x = 0; x < 3; x++)
                neighbors[z][y][x] =
                    ctc_brick_layout_find_brick(layout, low[0] + (x - 1) * CTC_BRICK_SIDE,
                                                low[1] + (y - 1) * CTC_BRICK_SIDE, low[2] + (z - 1) * CTC_BRICK_SIDE);
}

static inline int16_t *get_row(CtcBandBrick *brick, int row)
{
    return ctc_band_brick_get_voxel(brick, 0, row % CTC_BRICK_SIDE, row / CTC_BRICK_SIDE);
}

/* Writes an update for each of the active @rows of @brick that is still changing to @updates. Returns their count. */
CTC_VECTORIZED static guint compute_updates(RowUpdate *restrict updates, CtcBandBrick *restrict brick, int brick_index,
                                            uint64_t rows)
{
    guint count = 0;
    for (; rows != 0; rows &= rows - 1) {
        int row = __builtin_ctzll(rows);
        const int16_t *value = get_row(brick, row);
        CtcCurvatureRow curvatures;
        ctc_compute_curvature_row(&curvatures, value, CTC_BAND_ROW_STRIDE, CTC_BAND_SLICE_STRIDE);
        CtcIntegerRow limits = __builtin_convertvector(*(const CtcVoxelRow *)value, CtcIntegerRow), decrements;
        int max_decrement = 0;
#pragma omp simd reduction(max : max_decrement)
        for (int x = 0; x < CTC_BRICK_SIDE; x++) {
            decrements[x] =
                (int)ctc_clamp(TIME_STEP * ctc_curvature_row_get_element(&curvatures, x).smaller, 0, limits[x]);
            max_decrement = MAX(max_decrement, decrements[x]);
        }
        *(CtcVoxelRow *)updates[count].decrements = __builtin_convertvector(decrements, CtcVoxelRow);
        updates[count].brick = brick_index;
        updates[count].row = row;
        count += max_decrement > CONVERGED_DECREMENT;
    }
    return count;
}

/* Returns the mask of a brick's rows that are adjacent to row (@y, @z), or equal to it. Both are from -1 to 8. */
static inline uint64_t get_adjacent_rows(int y, int z)
{
    constexpr uint64_t first_row_of_three_slices = 0x010101;
    uint64_t y_bits = (7U << (y + 1) >> 2) & 0xff;
    uint64_t z_bits = z < 1 ? first_row_of_three_slices >> CTC_BRICK_SIDE * (1 - z)
                            : first_row_of_three_slices << CTC_BRICK_SIDE * (z - 1);
    return y_bits * z_bits;
}

static inline void activate_rows(const Flow *flow, int brick, uint64_t rows)
{
#pragma omp atomic update
    flow->active_rows[brick] |= rows;
}

/* Applies @decrements to row (@y, @z) of the middle one of @bricks, and to the copies of its ends in the other two. */
G_ALWAYS_INLINE static inline void update_row_copy(const Flow *flow, const int bricks[3], int y, int z,
                                                   const int16_t *restrict decrements)
{
    uint64_t adjacent_rows = get_adjacent_rows(y, z);
    if (bricks[1] != CTC_NO_BRICK) {
        int16_t *restrict value = ctc_band_brick_get_voxel(&flow->bricks[bricks[1]], 0, y, z);
#pragma omp simd
        for (int x = 0; x < CTC_BRICK_SIDE; x++)
            value[x] -= decrements[x];
        activate_rows(flow, bricks[1], adjacent_rows);
    }
    for (int side = 0; side <= 2; side += 2) {
        int16_t decrement = decrements[side == 0 ? 0 : CTC_BRICK_SIDE - 1];
        if (decrement > 0 && bricks[side] != CTC_NO_BRICK) {
            *ctc_band_brick_get_voxel(&flow->bricks[bricks[side]], side == 0 ? CTC_BRICK_SIDE : -1, y, z) -= decrement;
            if (decrement > CONVERGED_DECREMENT)
                activate_rows(flow, bricks[side], adjacent_rows);
        }
    }
}

CTC_VECTORIZED static void apply_updates(const Flow *flow, const RowUpdate *updates, guint count)
{
    for (const RowUpdate *update = updates; update < updates + count; update++) {
        const RowUpdate *later = update + MIN(PREFETCH_DISTANCE, updates + count - 1 - update);
        __builtin_prefetch(&flow->erosion->values[later->brick][(size_t)later->row * CTC_BRICK_SIDE]);
        __builtin_prefetch(get_row(&flow->bricks[later->brick], later->row));
        int16_t *restrict erosion = &flow->erosion->values[update->brick][(size_t)update->row * CTC_BRICK_SIDE];
#pragma omp simd
        for (int x = 0; x < CTC_BRICK_SIDE; x++)
            erosion[x] += update->decrements[x];
        /* A row on a face of its brick has a copy in the brick beyond that face. */
        int y = update->row % CTC_BRICK_SIDE, z = update->row / CTC_BRICK_SIDE;
        for (int dz = -(z == 0); dz <= (z == CTC_BRICK_SIDE - 1); dz++)
            for (int dy = -(y == 0); dy <= (y == CTC_BRICK_SIDE - 1); dy++)
                update_row_copy(flow, flow->neighbors[update->brick][dz + 1][dy + 1], y - dy * CTC_BRICK_SIDE,
                                z - dz * CTC_BRICK_SIDE, update->decrements);
    }
}

/* Each thread of the enclosing parallel region calls this. All updates are computed before any is applied, and each
 * value is written by one update only, so the result does not depend on the threads. */
static void run_iterations(const Flow *flow)
{
    g_autoptr(GArray) updates = g_array_new(false, false, sizeof(RowUpdate));
    for (int iteration = 0; iteration < ITERATION_COUNT; iteration++) {
        guint count = 0;
#pragma omp for schedule(dynamic, CHUNK_BRICKS)
        for (int i = 0; i < flow->erosion->layout->count; i++) {
            if (flow->active_rows[i] == 0)
                continue;
            if (updates->len < count + BRICK_ROW_COUNT)
                g_array_set_size(updates, count + BRICK_ROW_COUNT);
            count +=
                compute_updates(&g_array_index(updates, RowUpdate, count), &flow->bricks[i], i, flow->active_rows[i]);
            flow->active_rows[i] = 0;
        }
        if (count > 0)
            apply_updates(flow, (const RowUpdate *)updates->data, count);
#pragma omp barrier
    }
}

static void activate_wall_row(const Flow *flow, size_t voxel)
{
    const CtcBrickLayout *layout = flow->erosion->layout;
    unsigned row = (unsigned)(voxel / layout->grid.nx), x = (unsigned)(voxel % layout->grid.nx),
             y = row % layout->grid.ny, z = row / layout->grid.ny;
    activate_rows(flow, ctc_brick_layout_find_brick(layout, (int)x, (int)y, (int)z),
                  UINT64_C(1) << ctc_get_index_in_brick(x, y, z) / CTC_BRICK_SIDE);
}

CtcErosion *ctc_run_curvature_flow(CtcWallBand *band, const GArray *wall)
{
    const CtcBrickLayout *layout = band->layout;
    CtcErosion *erosion = g_new(CtcErosion, 1);
    *erosion =
        (CtcErosion){g_steal_pointer(&band->layout), ctc_allocate_voxels(layout->count, sizeof *erosion->values)};
    Flow flow = {band->bricks, erosion, g_malloc_n(layout->count, sizeof *flow.neighbors),
                 g_new0(uint64_t, layout->count)};
#pragma omp parallel
    {
#pragma omp for nowait
        for (int i = 0; i < layout->count; i++) {
            convert_brick(&flow.bricks[i]);
            find_neighbor_bricks(flow.neighbors[i], layout, layout->bricks[i].low);
        }
#pragma omp for
        for (guint i = 0; i < wall->len; i++)
            activate_wall_row(&flow, g_array_index(wall, CtcWallPoint, i).voxel);
        run_iterations(&flow);
    }
    g_free(flow.neighbors);
    g_free(flow.active_rows);
    ctc_wall_band_free(band);
    return erosion;
}

void ctc_erosion_free(CtcErosion *erosion)
{
    ctc_brick_layout_free(erosion->layout);
    g_free(erosion->values);
    g_free(erosion);
}

CTC_VECTORIZED float ctc_compute_protrusion_mm(const CtcErosion *erosion, CtcVec3 point_mm, CtcVec3 outward)
{
    /* The decrease in attenuation, summed across the wall, equals the wall's contrast times its displacement. */
    constexpr int FIRST_OFFSET = -4;
    constexpr int SAMPLE_COUNT = 6;
    constexpr int LANE_COUNT = 8;
    const CtcBrickLayout *layout = erosion->layout;
    const CtcGrid *grid = &layout->grid;
    CtcVec3 point = ctc_grid_locate_point(grid, point_mm);
    unsigned elements[LANE_COUNT], voxels[LANE_COUNT];
#pragma omp simd
    for (int i = 0; i < LANE_COUNT; i++) {
        CtcVec3 sample = ctc_vec3_add_scaled(point, outward, (float)(FIRST_OFFSET + i));
        unsigned x = (int)ctc_clamp(sample.x + 0.5f, 0, grid->nx - 1),
                 y = (int)ctc_clamp(sample.y + 0.5f, 0, grid->ny - 1),
                 z = (int)ctc_clamp(sample.z + 0.5f, 0, grid->nz - 1);
        elements[i] = (z / CTC_BRICK_SIDE * layout->brick_grid.ny + y / CTC_BRICK_SIDE) * layout->brick_grid.nx +
                      x / CTC_BRICK_SIDE;
        voxels[i] = ctc_get_index_in_brick(x, y, z);
    }
    int sum = 0;
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        int brick = layout->indices[elements[i]];
        sum += brick == CTC_NO_BRICK ? 0 : erosion->values[brick][voxels[i]];
    }
    return grid->spacing_mm.x * sum / convert_to_fixed_point(HIGH_HU);
}
