#include "Engine/Unfolding/unfolding.h"

#include <omp.h>

#include "Engine/Base/error.h"
#include "Engine/Unfolding/centerline_labels.h"
#include "Engine/Unfolding/handles.h"
#include "Engine/Unfolding/rasterizer.h"
#include "Engine/Unfolding/tube_ends.h"
#include "Engine/Unfolding/wall_samples.h"

/* A smaller component is not drawn, and so remains a missed region. A sphere of 5 mm has this area. */
constexpr float MIN_COMPONENT_AREA_MM2 = 78;
constexpr int CHART_GAP_COLUMNS = 12;
constexpr float AXIS_SIGMA = 0.08f;

typedef struct {
    CtcUnfolding *unfolding;
    const CtcStoredCenterline *centerline;
    guint *sample_indices, *labels; /* per triangle of the whole mesh */
    float distance_mm;              /* of the last column */
} Builder;

static void clear_builder(Builder *builder)
{
    g_free(builder->sample_indices);
    g_free(builder->labels);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Builder, clear_builder)

/* The state of the tube that is being drawn. */
typedef struct {
    const CtcTube *tube;
    const CtcRelief *relief;
    const GArray *centerline_x; /* from ctc_tube_map_centerline() */
} TubeContext;

static CtcAxialProfile *compute_axis(const CtcTubeMap *map)
{
    CtcAxialProfile *axis = ctc_axial_profile_new(map->min_x, map->max_x);
    for (guint vertex = 0; vertex < map->mesh->vertex_count; vertex++)
        ctc_axial_profile_add_sample(axis, map->coordinates[vertex][0], map->mesh->vertices[vertex].point_mm, 1);
    ctc_axial_profile_smooth(axis, AXIS_SIGMA);
    return axis;
}

/* Returns the continuous index at which the @count ascending values, @stride bytes apart from @first, equal @value. */
static float find_continuous_index(const float *first, size_t stride, int count, float value)
{
    int low = 0, high = count - 1;
    while (high - low > 1) {
        int middle = (low + high) / 2;
        *(G_STRUCT_MEMBER(float, first, middle *stride) <= value ? &low : &high) = middle;
    }
    float lower = G_STRUCT_MEMBER(float, first, low *stride), upper = G_STRUCT_MEMBER(float, first, high *stride);
    return low + (upper > lower ? ctc_clamp((value - lower) / (upper - lower), 0, 1) : 0);
}

static float compute_column_x(const CtcChart *chart, int column)
{
    if (chart->kind == CTC_COLUMN_CAP)
        return chart->pole_sign < 0 ? chart->map->min_x : chart->map->max_x;
    const CtcAxialProfile *layout = chart->layout;
    return layout->min_x +
           CTC_PROFILE_STEP * find_continuous_index(&layout->values[0].x, sizeof(CtcVec3), layout->count, column);
}

static float compute_distance_mm(const Builder *builder, const TubeContext *context, float x)
{
    const GArray *positions = context->centerline_x;
    if (positions->len == 0)
        return NAN;
    const CtcCenterlineSample *samples =
        &g_array_index(builder->centerline->samples, CtcCenterlineSample, context->tube->first_index);
    float index = find_continuous_index(&g_array_index(positions, float, 0), sizeof(float), (int)positions->len, x);
    float distance_mm = ctc_interpolate_linear((float)samples[(int)index].distance_mm,
                                               (float)samples[(int)ceilf(index)].distance_mm, index - floorf(index));
    return ctc_max(builder->distance_mm, distance_mm);
}

static int get_next_column(const CtcUnfolding *unfolding)
{
    return unfolding->columns->len > 0 ? (int)unfolding->columns->len + CHART_GAP_COLUMNS : 0;
}

static guint count_points(guint column_count)
{
    return (column_count + CTC_UNFOLDED_POINT_STEP - 1) / CTC_UNFOLDED_POINT_STEP * CTC_UNFOLDED_POINT_ROW_COUNT;
}

/* Draws and frees @new_chart. Returns false if the image would become too wide. */
static bool append_chart(Builder *builder, const TubeContext *context, CtcChart *new_chart)
{
    g_autoptr(CtcChart) chart = new_chart;
    CtcUnfolding *unfolding = builder->unfolding;
    int end_column = chart->first_column + chart->column_count;
    if (end_column > CTC_UNFOLDED_MAX_COLUMN_COUNT)
        return false;
    for (int index = (int)unfolding->columns->len; index < end_column; index++) {
        CtcUnfoldedColumn column = {CTC_COLUMN_EMPTY, builder->distance_mm, 0};
        if (index >= chart->first_column) {
            float x = compute_column_x(chart, index);
            builder->distance_mm = compute_distance_mm(builder, context, x);
            column = (CtcUnfoldedColumn){chart->kind, builder->distance_mm, ctc_chart_get_circumference_mm(chart, x)};
        }
        g_array_append_val(unfolding->columns, column);
    }
    g_array_set_size(unfolding->pixels, end_column * CTC_UNFOLDED_ROW_COUNT);
    g_array_set_size(unfolding->points, count_points(end_column));
    ctc_draw_chart(unfolding, chart, context->relief, builder->sample_indices);
    return true;
}

/* Draws @tube, and moves its side branches to @branches. Returns false if the image would become too wide. */
static bool append_tube(Builder *builder, const CtcTube *tube, GPtrArray *branches)
{
    g_autoptr(CtcTubeMap) map = ctc_tube_map_new(tube->mesh, tube->poles);
    g_autoptr(GArray) centerline_x = nullptr;
#pragma omp task shared(centerline_x)
    centerline_x = ctc_tube_map_centerline(tube, map, builder->labels);
    g_autoptr(CtcAxialProfile) axis = compute_axis(map);
    g_autofree CtcRelief *relief = ctc_compute_relief(map, axis);
#pragma omp taskwait
    while (map->branches->len > 0)
        g_ptr_array_add(branches, g_ptr_array_steal_index(map->branches, 0));
    const TubeContext context = {tube, relief, centerline_x};
    const CtcUnfolding *unfolding = builder->unfolding;
    return (!map->is_end_closed[0] ||
            append_chart(builder, &context, ctc_chart_new_disk(map, 0, get_next_column(unfolding)))) &&
           (ctc_is_covered_by_disks(map) ||
            append_chart(builder, &context, ctc_chart_new_strip(map, get_next_column(unfolding)))) &&
           (!map->is_end_closed[1] ||
            append_chart(builder, &context, ctc_chart_new_disk(map, 1, get_next_column(unfolding))));
}

/* Returns the components of @mesh, without handles. Sets the samples and the per-triangle arrays of @builder. */
static GPtrArray *prepare_components(Builder *builder, const CtcTriangleMesh *mesh)
{
    g_autoptr(CtcHalfEdgeMesh) wall = ctc_half_edge_mesh_new(mesh);
    builder->sample_indices = ctc_create_index_array(wall->triangle_count);
    builder->labels = ctc_label_wall(wall, builder->centerline);
    ctc_separate_loops(wall, builder->labels, builder->centerline);
    ctc_half_edge_mesh_cut_handles(wall);
#pragma omp task
    builder->unfolding->samples = ctc_sample_wall(wall, builder->sample_indices);
    GPtrArray *components = ctc_half_edge_mesh_extract_components(wall, nullptr, MIN_COMPONENT_AREA_MM2);
#pragma omp taskwait
    return components;
}

static CtcUnfolding *unfold_mesh(const CtcTriangleMesh *mesh, const CtcStoredCenterline *centerline, GError **error)
{
    g_autoptr(CtcUnfolding) unfolding = g_new(CtcUnfolding, 1);
    unfolding->columns = g_array_new(false, false, sizeof(CtcUnfoldedColumn));
    unfolding->pixels = g_array_new(false, true, sizeof(CtcUnfoldedPixel));
    unfolding->points = g_array_new(false, false, sizeof(CtcVec3));
    g_auto(Builder) builder = {.unfolding = unfolding, .centerline = centerline};
    g_autoptr(GPtrArray) components = prepare_components(&builder, mesh);
    g_autoptr(GArray) tubes = ctc_locate_tubes(components, builder.labels, centerline);
    /* Branches are appended to the components, and become tubes after all others. */
    for (guint i = 0; i < components->len; i++) {
        CtcTube tube = i < tubes->len ? g_array_index(tubes, CtcTube, i) : ctc_create_side_tube(components->pdata[i]);
        if (append_tube(&builder, &tube, components))
            continue;
        /* What is off the centerline and has no room remains a missed region. */
        if (tube.first_index < 0)
            break;
        g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED, "The unfolded colon exceeds the limit of %d columns",
                    CTC_UNFOLDED_MAX_COLUMN_COUNT);
        return nullptr;
    }
    return g_steal_pointer(&unfolding);
}

CtcUnfolding *ctc_unfolding_new(const CtcTriangleMesh *mesh, const CtcStoredCenterline *centerline, GError **error)
{
    if (omp_get_level() > 0)
        return unfold_mesh(mesh, centerline, error);
    CtcUnfolding *unfolding = nullptr;
#pragma omp parallel
#pragma omp single
    unfolding = unfold_mesh(mesh, centerline, error);
    return unfolding;
}

void ctc_unfolding_free(CtcUnfolding *unfolding)
{
    g_array_unref(unfolding->columns);
    g_array_unref(unfolding->pixels);
    g_array_unref(unfolding->points);
    g_array_unref(unfolding->samples);
    g_free(unfolding);
}
