/* The image is drawn in bands of columns, whose buffers fit the CPU's cache. Each band draws its triangles in the order
 * of the mesh, so the threads do not affect the result. */
#include "Engine/Unfolding/rasterizer.h"

#include <string.h>

#include "Engine/Image/kernel.h"

/* A sample is hidden if its pixel shows a point that is farther from it. */
constexpr float MAX_SAMPLE_OFFSET_MM = 1;
/* A sample stays in the first chart that shows it at this scale, in pixels per mm. */
constexpr float AMPLE_SCALE = 1.5f;
/* Leaves no crack between adjacent triangles after rounding. */
constexpr float EDGE_TOLERANCE = 1e-3f;

constexpr int BAND_COLUMNS = 32;
/* libgomp runs a loop serially if it would queue more than 64 tasks for each thread. */
constexpr int MAX_TASK_COUNT = 64;
/* A vector holds this many successive rows, which is about the height of a triangle. */
constexpr int LANE_COUNT = 4;
constexpr int ROW_MASK = CTC_UNFOLDED_ROW_COUNT - 1;
static_assert((CTC_UNFOLDED_ROW_COUNT & ROW_MASK) == 0);

typedef float Floats __attribute__((vector_size(LANE_COUNT * sizeof(float))));
typedef int32_t Ints __attribute__((vector_size(LANE_COUNT * sizeof(int32_t))));
typedef uint16_t Shorts __attribute__((vector_size(LANE_COUNT * sizeof(uint16_t))));

typedef enum : uint8_t {
    VALUE_X,
    VALUE_Y,
    VALUE_Z,
    VALUE_BRIGHTNESS,
    VALUE_HEIGHT,
    VALUE_DEPTH,
    VALUE_COUNT
} Value;

/* LANE_COUNT pixels of one column. The depth is infinite where there is no wall. */
typedef struct {
    Floats values[VALUE_COUNT];
    Ints flags;
} Fragment;

typedef struct {
    int first_column, last_column;
    Fragment fragments[BAND_COLUMNS][CTC_UNFOLDED_ROW_COUNT / LANE_COUNT];
} Band;

typedef struct {
    CtcUnfolding *unfolding;
    const CtcChart *chart;
    const CtcRelief *relief;
    const guint *sample_indices;
} Canvas;

/* A triangle's values at its corner 2, and their differences from there to corners 0 and 1. */
typedef struct {
    float values[VALUE_COUNT], differences[2][VALUE_COUNT];
    int32_t flags[3];
} Interpolant;

static inline Ints select_ints(Ints mask, Ints a, Ints b)
{
    return (mask & a) | (~mask & b);
}

static inline Floats select_floats(Ints mask, Floats a, Floats b)
{
    return (Floats)select_ints(mask, (Ints)a, (Ints)b);
}

static inline Ints quantize_values(Floats values, float low, float high)
{
    values = select_floats(values > low, values, (Floats){} + low);
    return __builtin_convertvector(select_floats(values < high, values, (Floats){} + high), Ints);
}

static inline Interpolant create_interpolant(const Canvas *canvas, guint triangle)
{
    const CtcHalfEdgeMesh *mesh = canvas->chart->map->mesh;
    Interpolant interpolant;
#pragma GCC unroll 3
    for (int k = 2; k >= 0; k--) {
        guint vertex = mesh->origins[3 * triangle + k];
        const CtcVec3 *point = &mesh->vertices[vertex].point_mm;
        const CtcRelief *relief = &canvas->relief[vertex];
        const float values[] = {point->x, point->y, point->z, relief->brightness, relief->height_mm, relief->depth_mm};
        for (int i = 0; i < VALUE_COUNT; i++)
            if (k == 2)
                interpolant.values[i] = values[i];
            else
                interpolant.differences[k][i] = values[i] - interpolant.values[i];
        interpolant.flags[k] = mesh->vertices[vertex].flags;
    }
    return interpolant;
}

static inline Floats interpolate_value(const Interpolant *interpolant, int index, const Floats weights[2])
{
    return interpolant->values[index] + weights[0] * interpolant->differences[0][index] +
           weights[1] * interpolant->differences[1][index];
}

/* Draws the pixels of @mask whose barycentric @weights of corners 0 and 1 lie in the triangle of @interpolant. */
static inline void draw_fragment(Fragment *fragment, const Interpolant *interpolant, const Floats weights[2], Ints mask)
{
    Floats last_weight = 1 - weights[0] - weights[1];
    mask &= (weights[0] >= -EDGE_TOLERANCE) & (weights[1] >= -EDGE_TOLERANCE) & (last_weight >= -EDGE_TOLERANCE) &
            (interpolate_value(interpolant, VALUE_DEPTH, weights) < fragment->values[VALUE_DEPTH]);
    for (int i = 0; i < VALUE_COUNT; i++)
        fragment->values[i] = select_floats(mask, interpolate_value(interpolant, i, weights), fragment->values[i]);
    Ints flags =
        select_ints(weights[1] > weights[0], (Ints){} + interpolant->flags[1], (Ints){} + interpolant->flags[0]);
    flags =
        select_ints((last_weight > weights[0]) & (last_weight > weights[1]), (Ints){} + interpolant->flags[2], flags);
    fragment->flags = select_ints(mask, flags, fragment->flags);
}

static inline CtcVec2 compute_range(const CtcVec2 corners[3], int axis)
{
    return (CtcVec2){ctc_min(ctc_min(corners[0][axis], corners[1][axis]), corners[2][axis]),
                     ctc_max(ctc_max(corners[0][axis], corners[1][axis]), corners[2][axis])};
}

CTC_VECTORIZED static void draw_triangle(Band *restrict band, const Canvas *canvas, guint triangle)
{
    CtcVec2 corners[3];
    /* Rows run downward, so a triangle that faces the lumen has a negative area. */
    if (!ctc_chart_project_triangle(canvas->chart, triangle, corners) || !(ctc_compute_signed_area(corners) < 0))
        return;
    CtcVec2 columns = compute_range(corners, 0), rows = compute_range(corners, 1);
    int first_column = MAX((int)ceilf(columns[0]), band->first_column);
    int last_column = MIN((int)floorf(columns[1]), band->last_column);
    int first_row = (int)ceilf(rows[0]), last_row = MIN((int)floorf(rows[1]), first_row + CTC_UNFOLDED_ROW_COUNT);
    const Interpolant interpolant = create_interpolant(canvas, triangle);
    float scale = 0.5f / ctc_compute_signed_area(corners);
    CtcVec2 first_side = (corners[0] - corners[2]) * scale, second_side = (corners[1] - corners[2]) * scale;
    for (int row = first_row & -LANE_COUNT; row <= last_row; row += LANE_COUNT) {
        Ints lane_rows = row + (Ints){0, 1, 2, 3}, mask = (lane_rows >= first_row) & (lane_rows <= last_row);
        Floats y = __builtin_convertvector(lane_rows, Floats) - corners[2][1];
        for (int column = first_column; column <= last_column; column++) {
            float x = column - corners[2][0];
            const Floats weights[] = {x * second_side[1] - y * second_side[0], y * first_side[0] - x * first_side[1]};
            draw_fragment(&band->fragments[column - band->first_column][(row & ROW_MASK) / LANE_COUNT], &interpolant,
                          weights, mask);
        }
    }
}

static float get_value(const Band *band, int column, int row, Value value)
{
    return band->fragments[column - band->first_column][row / LANE_COUNT].values[value][row % LANE_COUNT];
}

static CtcVec3 get_point(const Band *band, int column, int row)
{
    return ctc_make_vec3(get_value(band, column, row, VALUE_X), get_value(band, column, row, VALUE_Y),
                         get_value(band, column, row, VALUE_Z));
}

/* Writes the pixels of @column of @band that lie within the outline of the chart to the unfolding. */
CTC_VECTORIZED static void store_column(const Canvas *canvas, const Band *band, int column)
{
    static_assert(G_BYTE_ORDER == G_LITTLE_ENDIAN && sizeof(CtcUnfoldedPixel) == sizeof(uint16_t));
    float half_height = ctc_chart_compute_half_height(canvas->chart, column);
    CtcUnfoldedPixel *pixels = ctc_unfolding_get_pixel(canvas->unfolding, column, 0);
    for (int row = 0; row < CTC_UNFOLDED_ROW_COUNT; row += LANE_COUNT) {
        const Fragment *fragment = &band->fragments[column - band->first_column][row / LANE_COUNT];
        Floats y = (Floats){0, 1, 2, 3} + (row - CTC_UNFOLDED_ROW_COUNT / 2.0f);
        Ints is_wall = (fragment->values[VALUE_DEPTH] < INFINITY) & (y >= -half_height) & (y <= half_height);
        Ints brightness = quantize_values(fragment->values[VALUE_BRIGHTNESS] * (float)UINT8_MAX, 1, UINT8_MAX);
        Ints level = quantize_values((fragment->values[VALUE_HEIGHT] - CTC_UNFOLDED_MIN_HEIGHT_MM) *
                                         (1 / CTC_UNFOLDED_HEIGHT_STEP_MM),
                                     0, CTC_UNFOLDED_HEIGHT_LEVEL_COUNT - 1);
        Ints attributes = level | fragment->flags << CTC_UNFOLDED_FLAG_SHIFT;
        Shorts packed = __builtin_convertvector((brightness | attributes << CHAR_BIT) & is_wall, Shorts);
        memcpy(&pixels[row], &packed, sizeof packed);
    }
    if (column % CTC_UNFOLDED_POINT_STEP != 0)
        return;
    CtcVec3 *points = ctc_unfolding_get_point(canvas->unfolding, column, 0);
    for (int i = 0; i < CTC_UNFOLDED_POINT_ROW_COUNT; i++)
        points[i] = get_point(band, column, i * CTC_UNFOLDED_POINT_STEP);
}

/* Returns the smaller singular value of the map from @triangle of @mesh to @corners, or 0 if it faces away. */
static float compute_min_scale(const CtcHalfEdgeMesh *mesh, guint triangle, const CtcVec2 corners[3])
{
    CtcVec2 flat[3];
    ctc_flatten_triangle(mesh, triangle, flat);
    CtcVec2 along = (corners[1] - corners[0]) / flat[1][0];
    CtcVec2 across = (corners[2] - corners[0] - along * flat[2][0]) / flat[2][1];
    float conformal = hypotf(along[0] - across[1], along[1] + across[0]);
    return ctc_max(conformal - hypotf(along[0] + across[1], along[1] - across[0]), 0) / 2;
}

static int round_column(const CtcChart *chart, float column)
{
    return (int)lrintf(ctc_clamp(column, chart->first_column, chart->first_column + chart->column_count - 1));
}

/* Locates the sample of @triangle, if it has one and that lies in @band. */
static void locate_sample(const Canvas *canvas, const Band *band, guint triangle)
{
    const CtcHalfEdgeMesh *mesh = canvas->chart->map->mesh;
    guint index = canvas->sample_indices[mesh->source_indices[triangle]];
    CtcVec2 corners[3];
    if (index == CTC_NO_INDEX || !ctc_chart_project_triangle(canvas->chart, triangle, corners))
        return;
    CtcVec2 centroid = (corners[0] + corners[1] + corners[2]) / 3, columns = compute_range(corners, 0);
    int column = round_column(canvas->chart, ctc_clamp(centroid[0], columns[0], columns[1]));
    int row = (int)lrintf(centroid[1]) & ROW_MASK;
    if (column < band->first_column || column > band->last_column)
        return;
    CtcWallSample *sample = &g_array_index(canvas->unfolding->samples, CtcWallSample, index);
    bool is_visible = ctc_unfolding_get_pixel(canvas->unfolding, column, row)->brightness > 0 &&
                      ctc_vec3_get_distance(get_point(band, column, row), sample->point_mm) <= MAX_SAMPLE_OFFSET_MM;
    float scale = is_visible ? compute_min_scale(mesh, triangle, corners) : 0;
    if (sample->column < 0 || (scale > sample->scale && sample->scale < AMPLE_SCALE))
        *sample = (CtcWallSample){sample->point_mm, sample->normal, scale, column, row};
}

static void draw_band(const Canvas *canvas, Band *band, const guint *triangles, guint count)
{
    for (int column = band->first_column; column <= band->last_column; column++)
        for (int i = 0; i < CTC_UNFOLDED_ROW_COUNT / LANE_COUNT; i++)
            band->fragments[column - band->first_column][i] = (Fragment){.values[VALUE_DEPTH] = (Floats){} + INFINITY};
    for (guint i = 0; i < count; i++)
        draw_triangle(band, canvas, triangles[i]);
    for (int column = band->first_column; column <= band->last_column; column++)
        store_column(canvas, band, column);
    for (guint i = 0; i < count; i++)
        locate_sample(canvas, band, triangles[i]);
}

/* The bands that a triangle touches. */
typedef struct {
    uint16_t first, end;
} BandRange;

/* Returns a new graph in which the neighbors of each of the @band_count bands of @chart are its triangles. */
static CtcGraph *assign_triangles(const CtcChart *chart, guint band_count)
{
    guint triangle_count = chart->map->mesh->triangle_count;
    g_autofree BandRange *ranges = g_new0(BandRange, triangle_count);
    CTC_TASK_LOOP(triangle_count)
    for (guint triangle = 0; triangle < triangle_count; triangle++) {
        CtcVec2 corners[3];
        if (!ctc_chart_project_triangle(chart, triangle, corners))
            continue;
        CtcVec2 columns = compute_range(corners, 0);
        ranges[triangle] = (BandRange){(round_column(chart, columns[0]) - chart->first_column) / BAND_COLUMNS,
                                       (round_column(chart, columns[1]) - chart->first_column) / BAND_COLUMNS + 1};
    }
    g_autofree guint *counts = g_new0(guint, band_count);
    size_t total_count = 0;
    for (guint triangle = 0; triangle < triangle_count; triangle++)
        for (guint band = ranges[triangle].first; band < ranges[triangle].end; band++, total_count++)
            counts[band]++;
    CtcGraph *bands = ctc_graph_new(band_count, total_count + 1);
    for (guint band = 0; band < band_count; band++)
        bands->offsets[band + 1] = bands->offsets[band] + counts[band];
    for (guint triangle = 0; triangle < triangle_count; triangle++)
        for (guint band = ranges[triangle].first; band < ranges[triangle].end; band++)
            bands->neighbors[bands->offsets[band + 1] - counts[band]--] = triangle;
    return bands;
}

void ctc_draw_chart(CtcUnfolding *unfolding, const CtcChart *chart, const CtcRelief *relief,
                    const guint *sample_indices)
{
    const Canvas canvas = {unfolding, chart, relief, sample_indices};
    g_autoptr(CtcGraph) bands = assign_triangles(chart, (chart->column_count + BAND_COLUMNS - 1) / BAND_COLUMNS);
#pragma omp taskloop num_tasks(MAX_TASK_COUNT)
    for (guint i = 0; i < bands->count; i++) {
        g_autofree Band *band = g_new(Band, 1);
        band->first_column = chart->first_column + (int)i * BAND_COLUMNS;
        band->last_column = MIN(band->first_column + BAND_COLUMNS, chart->first_column + chart->column_count) - 1;
        draw_band(&canvas, band, &bands->neighbors[bands->offsets[i]], bands->offsets[i + 1] - bands->offsets[i]);
    }
}
