#include "Engine/Unfolding/chart.h"

/* In a narrower tube, the columns keep the scale of this one, so that a stricture does not lengthen the image. */
constexpr float MIN_CIRCUMFERENCE_MM = 70;
/* The strip turns slowly, since turning shears it. The slope is in turns per circumference. */
constexpr float ROTATION_SIGMA = 1;
constexpr float MAX_ROTATION_SLOPE = 0.1f;
/* A disk shows the wall within about 18 mm of the pole, which the strip stretches beyond recognition. */
constexpr float DISK_AREA_MM2 = 1000;
constexpr float DISK_PIXELS_PER_MM = 5.5f;
/* The two disks of a small closed component overlap by this factor in area. */
constexpr float DISK_OVERLAP = 1.2f;
/* Triangles are projected to this multiple of the radius, so that they fill the outline. */
constexpr float DISK_MARGIN = 1.3f;
constexpr float FULL_TURN = (float)(2 * G_PI);

/* Returns a new profile whose x and y are the cosine and sine of the y in @map at which the wall is anterior. */
static CtcAxialProfile *find_anterior_wall(const CtcTubeMap *map)
{
    constexpr guint vertex_stride = 7;
    CtcAxialProfile *profile = ctc_axial_profile_new(map->min_x, map->max_x);
    for (guint vertex = 0; vertex < map->mesh->vertex_count; vertex += vertex_stride) {
        float angle = FULL_TURN * map->coordinates[vertex][1], posterior = map->mesh->vertices[vertex].normal.y;
        ctc_axial_profile_add_sample(profile, map->coordinates[vertex][0],
                                     ctc_make_vec3(posterior * cosf(angle), posterior * sinf(angle), 0), 1);
    }
    ctc_axial_profile_smooth(profile, ROTATION_SIGMA);
    return profile;
}

static float get_disk_radius(const CtcChart *chart)
{
    return (chart->column_count - 1) / 2.0f;
}

static CtcVec2 project_point(const CtcChart *chart, CtcVec2 point)
{
    if (chart->kind == CTC_COLUMN_TUBE) {
        CtcVec3 layout = ctc_axial_profile_interpolate(chart->layout, point[0]);
        return (CtcVec2){layout.x, (0.5f - (point[1] - layout.y)) * CTC_UNFOLDED_ROW_COUNT};
    }
    /* The complex exponential maps the cylinder conformally to the plane. */
    float exponent = FULL_TURN * chart->pole_sign * (chart->rim_x - point[0]);
    if (exponent > logf(DISK_MARGIN))
        return (CtcVec2){NAN, NAN};
    float radius = get_disk_radius(chart) * expf(exponent), angle = FULL_TURN * chart->pole_sign * point[1];
    return (CtcVec2){chart->first_column + get_disk_radius(chart) + radius * cosf(angle),
                     CTC_UNFOLDED_ROW_COUNT / 2.0f + radius * sinf(angle)};
}

/* Returns a new copy of @settings, with the pixels of its vertices. */
static CtcChart *create_chart(CtcChart settings)
{
    const CtcTubeMap *map = settings.map;
    settings.pixels = g_new(CtcVec2, map->mesh->vertex_count);
    CTC_TASK_LOOP(map->mesh->vertex_count)
    for (guint vertex = 0; vertex < map->mesh->vertex_count; vertex++)
        settings.pixels[vertex] = project_point(&settings, map->coordinates[vertex]);
    return g_memdup2(&settings, sizeof settings);
}

CtcChart *ctc_chart_new_strip(const CtcTubeMap *map, int first_column)
{
    CtcAxialProfile *layout = find_anterior_wall(map);
    float column = first_column, rotation = 0;
    for (int i = 0; i < layout->count; i++) {
        float change = remainderf(atan2f(layout->values[i].y, layout->values[i].x) / FULL_TURN - rotation, 1);
        float max_change = i == 0 ? 1 : MAX_ROTATION_SLOPE * CTC_PROFILE_STEP;
        rotation += ctc_clamp(change, -max_change, max_change);
        layout->values[i] = ctc_make_vec3(column, rotation, 0);
        float circumference_mm =
            ctc_axial_profile_interpolate(map->circumferences, map->min_x + (i + 0.5f) * CTC_PROFILE_STEP).x;
        column += CTC_UNFOLDED_ROW_COUNT * CTC_PROFILE_STEP * ctc_min(circumference_mm / MIN_CIRCUMFERENCE_MM, 1);
    }
    int last_column = (int)ctc_axial_profile_interpolate(layout, map->max_x).x;
    return create_chart((CtcChart){map, CTC_COLUMN_TUBE, first_column, last_column - first_column + 1, .layout = layout,
                                   .turn = {0, -CTC_UNFOLDED_ROW_COUNT}});
}

/* Returns the area of wall that each disk of @map would need to show for the tube to need no strip. */
static float compute_area_per_disk_mm2(const CtcTubeMap *map)
{
    int disk_count = map->is_end_closed[0] + map->is_end_closed[1];
    return disk_count > 0 ? DISK_OVERLAP * map->area_mm2 / disk_count : INFINITY;
}

bool ctc_is_covered_by_disks(const CtcTubeMap *map)
{
    return compute_area_per_disk_mm2(map) <= DISK_AREA_MM2;
}

CtcChart *ctc_chart_new_disk(const CtcTubeMap *map, int end, int first_column)
{
    float pole_sign = end == 0 ? -1 : 1, rim_x = end == 0 ? map->min_x : map->max_x;
    float disk_area_mm2 = ctc_min(compute_area_per_disk_mm2(map), DISK_AREA_MM2), area_mm2 = 0;
    for (int step = 0; step < map->circumferences->count && area_mm2 < disk_area_mm2; step++) {
        float circumference_mm = ctc_axial_profile_interpolate(map->circumferences, rim_x).x;
        area_mm2 += circumference_mm * circumference_mm * CTC_PROFILE_STEP;
        rim_x -= pole_sign * CTC_PROFILE_STEP;
    }
    int radius = (int)ceilf(DISK_PIXELS_PER_MM * sqrtf(2 * disk_area_mm2 / FULL_TURN));
    return create_chart(
        (CtcChart){map, CTC_COLUMN_CAP, first_column, 2 * radius + 1, .rim_x = rim_x, .pole_sign = pole_sign});
}

float ctc_chart_compute_half_height(const CtcChart *chart, int column)
{
    float radius = get_disk_radius(chart), offset = column - chart->first_column - radius;
    return chart->kind == CTC_COLUMN_TUBE ? INFINITY : sqrtf(radius * radius - offset * offset);
}

void ctc_chart_free(CtcChart *chart)
{
    g_clear_pointer(&chart->layout, ctc_axial_profile_free);
    g_free(chart->pixels);
    g_free(chart);
}

float ctc_chart_get_circumference_mm(const CtcChart *chart, float x)
{
    if (chart->kind == CTC_COLUMN_TUBE)
        return ctc_axial_profile_interpolate(chart->map->circumferences, x).x;
    return CTC_UNFOLDED_ROW_COUNT / DISK_PIXELS_PER_MM;
}
