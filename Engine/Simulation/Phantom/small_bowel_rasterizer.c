/* Rasterizes tagged small bowel: a chain of capsules from the ileocecal valve, with one fluid level. */
#include "Engine/Simulation/Phantom/canvas.h"

constexpr float WALL_MM = 1.0f;
constexpr int TAGGED_HU = 500;
constexpr float VALVE_OPENING_RADIUS_MM = 5.0f;
/* The opening extends this far to either side of the colon's wall. */
constexpr float VALVE_OPENING_HALF_LENGTH_MM = 10.0f;
/* The fluid level lies this far below the highest point of the axis, so the highest loops contain gas. */
constexpr float LEVEL_BELOW_TOP_MM = 2.0f;
constexpr float POLE_LOOP_RADIUS_MM = 11.0f;

/* The loops between the valve and the cecal pole, and those beyond the pole. Several touch the sigmoid. */
static const CtcSphere LOOPS_BEFORE_POLE[] = {{{-48, 2, 198}, 9}, {{-48, -8, 168}, 10}, {{-64, -14, 132}, 11}};
static const CtcSphere LOOPS_AFTER_POLE[] = {
    {{-96, 6, 98}, 11},   {{-66, -4, 86}, 12},   {{-30, -10, 94}, 11}, {{10, -12, 100}, 10},  {{46, -8, 110}, 12},
    {{60, -4, 145}, 12},  {{30, -10, 172}, 11},  {{-8, -20, 180}, 9},  {{-22, -26, 206}, 11}, {{12, -20, 212}, 13},
    {{52, -16, 216}, 12}, {{76, 0, 240}, 10},    {{40, -10, 250}, 11}, {{0, -16, 250}, 12},   {{-36, -14, 256}, 11},
    {{-46, 0, 290}, 10},  {{-10, -16, 296}, 12}, {{30, -10, 300}, 11}, {{66, 4, 296}, 10},
};

typedef struct {
    CtcPhantomCanvas *canvas;
    CtcVec3 up;
    float fluid_level_mm;
} Bowel;

typedef enum : uint8_t {
    LAYER_WALL,
    LAYER_LUMEN,
} Layer;

/* Returns the depth of `point` below the surface of the tapered capsule from `start` to `end`. */
static float compute_depth_mm(CtcSphere start, CtcSphere end, CtcVec3 point)
{
    CtcVec3 line = ctc_vec3_subtract(end.center_mm, start.center_mm);
    float t = ctc_clamp(ctc_vec3_dot(ctc_vec3_subtract(point, start.center_mm), line) / ctc_vec3_dot(line, line), 0, 1);
    return ctc_interpolate_linear(start.radius_mm, end.radius_mm, t) -
           ctc_vec3_get_distance(point, ctc_vec3_add_scaled(start.center_mm, line, t));
}

static void rasterize_capsule(const Bowel *bowel, CtcSphere start, CtcSphere end, Layer layer)
{
    CtcPhantomCanvas *canvas = bowel->canvas;
    const CtcGrid *grid = &canvas->image->grid;
    CtcBox box = ctc_grid_get_box_around(grid, ctc_vec3_scale(ctc_vec3_add(start.center_mm, end.center_mm), 0.5f),
                                         ctc_vec3_get_distance(start.center_mm, end.center_mm) / 2 +
                                             ctc_max(start.radius_mm, end.radius_mm) + WALL_MM + canvas->edge_width_mm);
#pragma omp parallel for
    for (int z = box.low[2]; z < box.high[2]; z++)
        for (int y = box.low[1]; y < box.high[1]; y++)
            for (int x = box.low[0]; x < box.high[0]; x++) {
                CtcVec3 point = ctc_grid_get_point(grid, x, y, z);
                size_t index = ctc_grid_get_index(grid, x, y, z);
                float coverage = ctc_canvas_compute_coverage(canvas, compute_depth_mm(start, end, point) +
                                                                         (layer == LAYER_WALL ? WALL_MM : 0));
                if (coverage == 0 || canvas->lumen[index] != CTC_NOT_LUMEN)
                    continue;
                float fluid_fraction =
                    ctc_canvas_compute_coverage(canvas, bowel->fluid_level_mm - ctc_vec3_dot(point, bowel->up));
                float hu =
                    layer == LAYER_WALL ? CTC_TISSUE_HU : ctc_interpolate_linear(CTC_GAS_HU, TAGGED_HU, fluid_fraction);
                canvas->image->hu[index] = ctc_round_hu(ctc_interpolate_linear(canvas->image->hu[index], hu, coverage));
            }
}

static CtcSphere get_opening_end(const CtcColonGeometry *geometry, float side)
{
    return (CtcSphere){ctc_vec3_add(ctc_colon_geometry_get_valve_point(geometry),
                                    ctc_make_vec3(side * VALVE_OPENING_HALF_LENGTH_MM, 0, 0)),
                       VALVE_OPENING_RADIUS_MM};
}

CtcPath *ctc_phantom_build_small_bowel_axis(const CtcColonGeometry *geometry)
{
    const CtcFrame *pole = &ctc_colon_geometry_get_section(geometry, (int)geometry->sections->len - 1)->frame;
    CtcPath *axis = ctc_path_new();
    ctc_path_append_sphere(axis, get_opening_end(geometry, 1));
    g_array_append_vals(axis, LOOPS_BEFORE_POLE, G_N_ELEMENTS(LOOPS_BEFORE_POLE));
    ctc_path_append_sphere(axis, (CtcSphere){ctc_vec3_add_scaled(pole->origin, pole->normal, POLE_LOOP_RADIUS_MM / 2),
                                             POLE_LOOP_RADIUS_MM});
    g_array_append_vals(axis, LOOPS_AFTER_POLE, G_N_ELEMENTS(LOOPS_AFTER_POLE));
    return axis;
}

static Bowel make_bowel(CtcPhantomCanvas *canvas, const CtcColonGeometry *geometry, const CtcPath *axis)
{
    Bowel bowel = {canvas, ctc_vec3_scale(geometry->gravity, -1), -INFINITY};
    for (int i = 0; i < (int)axis->len; i++)
        bowel.fluid_level_mm = ctc_max(
            bowel.fluid_level_mm, ctc_vec3_dot(ctc_path_get_sphere(axis, i).center_mm, bowel.up) - LEVEL_BELOW_TOP_MM);
    return bowel;
}

void ctc_canvas_rasterize_small_bowel(CtcPhantomCanvas *canvas, const CtcColonGeometry *geometry)
{
    g_autoptr(CtcPath) axis = ctc_phantom_build_small_bowel_axis(geometry);
    Bowel bowel = make_bowel(canvas, geometry, axis);
    for (Layer layer = LAYER_WALL; layer <= LAYER_LUMEN; layer++)
        for (int i = 1; i < (int)axis->len; i++)
            rasterize_capsule(&bowel, ctc_path_get_sphere(axis, i - 1), ctc_path_get_sphere(axis, i), layer);
}

void ctc_canvas_rasterize_valve_opening(CtcPhantomCanvas *canvas, const CtcColonGeometry *geometry)
{
    g_autoptr(CtcPath) axis = ctc_phantom_build_small_bowel_axis(geometry);
    Bowel bowel = make_bowel(canvas, geometry, axis);
    rasterize_capsule(&bowel, get_opening_end(geometry, -1), get_opening_end(geometry, 1), LAYER_LUMEN);
}
