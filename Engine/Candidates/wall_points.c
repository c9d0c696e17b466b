#include "Engine/Candidates/wall_points.h"

#include "Engine/Candidates/curvature.h"
#include "Engine/Image/kernel.h"

/* Neighbors' normals must have a cosine above this, which separates the two sides of a thin fold. */
constexpr float SAME_SIDE_COSINE = 0.0f;

constexpr guint GRAPH_CHUNK_POINTS = 8192;
/* A point belongs to the colon if the lumen is this many voxels in front of it. */
constexpr float FACED_VOXELS = 1.5f;
constexpr guint MAX_CANDIDATE_COUNT = 256;

/* Wall voxels that may belong to another organ. */
typedef struct {
    const CtcLumen *lumen;
    guint count;
    CtcWallPoint points[MAX_CANDIDATE_COUNT];
    size_t faced_voxels[MAX_CANDIDATE_COUNT]; /* in `lumen` */
} Candidates;

/* Returns a bit mask of the wall voxels in the brick's row that starts at @hu. */
G_ALWAYS_INLINE static inline unsigned flag_wall_voxels(const int16_t *hu)
{
    constexpr int16_t BITS[CTC_BRICK_SIDE] = {1, 2, 4, 8, 16, 32, 64, 128};
    int16_t flags = 0;
#pragma omp simd reduction(| : flags)
    for (int x = 0; x < CTC_BRICK_SIDE; x++) {
        int16_t min_neighbor_hu =
            MIN(MIN(MIN(hu[x - 1], hu[x + 1]), MIN(hu[x - CTC_BAND_ROW_STRIDE], hu[x + CTC_BAND_ROW_STRIDE])),
                MIN(hu[x - CTC_BAND_SLICE_STRIDE], hu[x + CTC_BAND_SLICE_STRIDE]));
        flags |= (int16_t)(-((hu[x] >= CTC_WALL_HU) & (min_neighbor_hu < CTC_WALL_HU)) & BITS[x]);
    }
    return (unsigned)flags;
}

/* Returns the point of voxel (@x, @y, @z) of @grid, whose value in its brick is at @hu. */
G_ALWAYS_INLINE static inline CtcWallPoint create_point(const CtcGrid *grid, const int16_t *hu,
                                                        CtcPrincipalCurvatures curvatures, int x, int y, int z)
{
    float voxel_mm = grid->spacing_mm.x, per_mm = 1 / (curvatures.gradient_magnitude * voxel_mm);
    CtcVec3 outward =
        ctc_vec3_normalize(ctc_make_vec3(hu[-1] - hu[1], hu[-CTC_BAND_ROW_STRIDE] - hu[CTC_BAND_ROW_STRIDE],
                                         hu[-CTC_BAND_SLICE_STRIDE] - hu[CTC_BAND_SLICE_STRIDE]));
    float wall_mm = voxel_mm * ctc_min((*hu - CTC_WALL_HU) / curvatures.gradient_magnitude, 1);
    return (CtcWallPoint){ctc_grid_get_index(grid, x, y, z),
                          ctc_vec3_add_scaled(ctc_grid_get_point(grid, x, y, z), outward, wall_mm), outward,
                          curvatures.larger * per_mm, curvatures.smaller * per_mm};
}

/* Appends the wall voxels of @grid in the brick's row that starts at @hu and (@x, @y, @z). */
G_ALWAYS_INLINE static inline void add_row_points(Candidates *candidates, const CtcGrid *grid, const int16_t *hu, int x,
                                                  int y, int z)
{
    unsigned flags = flag_wall_voxels(hu);
    if (flags == 0)
        return;
    CtcCurvatureRow row;
    ctc_compute_curvature_row(&row, hu, CTC_BAND_ROW_STRIDE, CTC_BAND_SLICE_STRIDE);
    for (; flags != 0; flags &= flags - 1) {
        int i = __builtin_ctz(flags);
        CtcWallPoint point = create_point(grid, hu + i, ctc_curvature_row_get_element(&row, i), x + i, y, z);
        CtcVec3 faced_mm = ctc_vec3_add_scaled(ctc_grid_get_point(grid, x + i, y, z), point.outward,
                                               FACED_VOXELS * grid->spacing_mm.x);
        candidates->points[candidates->count] = point;
        candidates->faced_voxels[candidates->count] =
            ctc_grid_find_nearest_index(&candidates->lumen->cleansed->grid, faced_mm);
        candidates->count += x + i > 0 && x + i < grid->nx - 1;
    }
}

/* The labels are read in a loop of their own, so that the cache misses overlap. */
static void append_lumen_points(GArray *wall, Candidates *candidates)
{
    guint count = 0;
    for (guint i = 0; i < candidates->count; i++) {
        candidates->points[count] = candidates->points[i];
        count += candidates->lumen->labels[candidates->faced_voxels[i]] != CTC_NOT_LUMEN;
    }
    g_array_append_vals(wall, candidates->points, count);
    candidates->count = 0;
}

/* Appends the points in slice @z of the bricks from @first to @end, which differ only in x. */
CTC_VECTORIZED static void add_brick_row_points(GArray *wall, const CtcWallBand *band, const CtcLumen *lumen, int first,
                                                int end, int z)
{
    const CtcBrickLayout *layout = band->layout;
    const int *low = layout->bricks[first].low;
    Candidates candidates;
    candidates.lumen = lumen;
    candidates.count = 0;
    for (int y = MAX(low[1], 1); y < MIN(low[1] + CTC_BRICK_SIDE, layout->grid.ny - 1); y++)
        for (int i = first; i < end; i++) {
            if (candidates.count + CTC_BRICK_SIDE > MAX_CANDIDATE_COUNT)
                append_lumen_points(wall, &candidates);
            add_row_points(&candidates, &layout->grid,
                           ctc_band_brick_get_voxel(&band->bricks[i], 0, y - low[1], z - low[2]),
                           layout->bricks[i].low[0], y, z);
        }
    append_lumen_points(wall, &candidates);
}

static void add_slice_points(GArray *wall, const CtcWallBand *band, const CtcLumen *lumen, int z)
{
    const CtcBrickLayout *layout = band->layout;
    for (int y = 0; y < layout->brick_grid.ny; y++) {
        const int *indices = layout->indices + ctc_grid_get_index(&layout->brick_grid, 0, y, z / CTC_BRICK_SIDE);
        int last = CTC_NO_BRICK, count = 0;
        for (int x = 0; x < layout->brick_grid.nx; x++) {
            last = MAX(last, indices[x]);
            count += indices[x] != CTC_NO_BRICK;
        }
        if (count > 0)
            add_brick_row_points(wall, band, lumen, last + 1 - count, last + 1, z);
    }
}

GArray *ctc_extract_wall_points(const CtcWallBand *band, const bool *missing, const CtcLumen *lumen)
{
    const int slice_count = band->layout->grid.nz, layer_count = band->layout->brick_grid.nz;
    g_autofree GArray **layers = g_new(GArray *, layer_count);
#pragma omp parallel for schedule(dynamic)
    for (int layer = 0; layer < layer_count; layer++) {
        layers[layer] = g_array_new(false, false, sizeof(CtcWallPoint));
        for (int z = MAX(layer * CTC_BRICK_SIDE, 1); z < MIN((layer + 1) * CTC_BRICK_SIDE, slice_count - 1); z++)
            if (!missing[z])
                add_slice_points(layers[layer], band, lumen, z);
    }
    return ctc_concatenate_arrays(layers, layer_count, sizeof(CtcWallPoint));
}

/* Returns a new array with the neighbors of the points of @wall from @first to @end. Writes their counts to @degrees.
 */
static GArray *find_neighbors(const GArray *wall, const CtcGrid *grid, guint first, guint end, guint *degrees)
{
    const CtcWallPoint *points = (CtcWallPoint *)wall->data;
    GArray *neighbors = g_array_sized_new(false, false, sizeof(guint), 26 * (end - first) + 1);
    guint *indices = (guint *)neighbors->data, count = 0, start = first;
    while (start > 0 && points[start].voxel + (size_t)grid->nx * (grid->ny + 1) + 1 >= points[first].voxel)
        start--;
    /* The points are sorted, so the cursor of each of the nine adjacent rows advances monotonically. */
    guint cursors[9] = {start, start, start, start, start, start, start, start, start};
    for (guint i = first; i < end; i++) {
        guint previous_count = count;
        for (int row = 0; row < 9; row++) {
            size_t row_center = points[i].voxel + ((ptrdiff_t)(row / 3 - 1) * grid->ny + row % 3 - 1) * grid->nx;
            while (cursors[row] < wall->len && points[cursors[row]].voxel < row_center - 1)
                cursors[row]++;
            for (guint k = cursors[row]; k < wall->len && points[k].voxel <= row_center + 1; k++) {
                indices[count] = k;
                count += (k != i) & (ctc_vec3_dot(points[k].outward, points[i].outward) > SAME_SIDE_COSINE);
            }
        }
        degrees[i] = count - previous_count;
    }
    return g_array_set_size(neighbors, count);
}

CtcGraph *ctc_wall_graph_new(const GArray *wall, const CtcGrid *grid)
{
    int chunk_count = (int)((wall->len + GRAPH_CHUNK_POINTS - 1) / GRAPH_CHUNK_POINTS);
    g_autofree GArray **chunks = g_new(GArray *, chunk_count);
    CtcGraph *graph = ctc_graph_new(wall->len, 0);
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < chunk_count; i++)
        chunks[i] = find_neighbors(wall, grid, i * GRAPH_CHUNK_POINTS, MIN((i + 1) * GRAPH_CHUNK_POINTS, wall->len),
                                   graph->offsets + 1);
    for (guint i = 0; i < wall->len; i++)
        graph->offsets[i + 1] += graph->offsets[i];
    graph->neighbors = (guint *)g_array_free(ctc_concatenate_arrays(chunks, chunk_count, sizeof(guint)), false);
    return graph;
}
