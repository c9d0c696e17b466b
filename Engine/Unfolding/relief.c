#include "Engine/Unfolding/relief.h"

constexpr float TANGENT_HALF_LENGTH = 0.1f; /* in circumferences */

constexpr float AXIS_LIGHT_WEIGHT = 0.5f;
constexpr float AMBIENT_WEIGHT = 0.26f;
constexpr float DIFFUSE_WEIGHT = 0.36f;
constexpr float SPECULAR_WEIGHT = 0.13f;
constexpr int SPECULAR_SQUARING_COUNT = 3; /* gives an exponent of 16 */
constexpr float OBLIQUE_WEIGHT = 0.15f;
/* High wall is brighter, as under ambient occlusion. */
constexpr float BRIGHTNESS_PER_MM = 0.13f;
constexpr float MIN_SHADED_HEIGHT_MM = -0.5f;
constexpr float MAX_SHADED_HEIGHT_MM = 2;
/* No wall is as dark as the background. */
constexpr float MIN_BRIGHTNESS = 0.15f;

static CtcVec3 get_direction(CtcBaseline value)
{
    return ctc_vec3_normalize(ctc_make_vec3(value[0], value[1], value[2]));
}

/* The light comes from the surrounding wall's normal, tilted toward the axis, so that the wall behind a fold is lit and
 * a dome has a bright top and a dark rim. A second light shines @backward along the tube, to tell a dome from a pit. */
static float compute_brightness(CtcVec3 normal, CtcBaseline baseline, CtcVec3 to_axis, CtcVec3 backward)
{
    CtcVec3 light = ctc_vec3_normalize(
        ctc_vec3_add_scaled(get_direction(baseline), ctc_vec3_normalize(to_axis), AXIS_LIGHT_WEIGHT));
    float cosine = ctc_max(ctc_vec3_dot(light, normal), 0), diffuse = cosine * cosine, specular = diffuse;
    for (int i = 0; i < SPECULAR_SQUARING_COUNT; i++)
        specular *= specular;
    return AMBIENT_WEIGHT + DIFFUSE_WEIGHT * diffuse + SPECULAR_WEIGHT * specular +
           OBLIQUE_WEIGHT * ctc_vec3_dot(ctc_vec3_subtract(normal, light), backward) +
           BRIGHTNESS_PER_MM * ctc_clamp(baseline[3], MIN_SHADED_HEIGHT_MM, MAX_SHADED_HEIGHT_MM);
}

CtcRelief *ctc_compute_relief(const CtcTubeMap *map, const CtcAxialProfile *axis)
{
    const CtcHalfEdgeMesh *mesh = map->mesh;
    const CtcBaseline *baselines = map->baselines;
    CtcRelief *relief = g_new(CtcRelief, mesh->vertex_count);
    CTC_TASK_LOOP(mesh->vertex_count)
    for (guint vertex = 0; vertex < mesh->vertex_count; vertex++) {
        float x = map->coordinates[vertex][0];
        CtcVec3 to_axis = ctc_vec3_subtract(ctc_axial_profile_interpolate(axis, x), mesh->vertices[vertex].point_mm);
        CtcVec3 chord = ctc_vec3_subtract(ctc_axial_profile_interpolate(axis, x - TANGENT_HALF_LENGTH),
                                          ctc_axial_profile_interpolate(axis, x + TANGENT_HALF_LENGTH));
        float brightness =
            compute_brightness(mesh->vertices[vertex].normal, baselines[vertex], to_axis, ctc_vec3_normalize(chord));
        relief[vertex] =
            (CtcRelief){ctc_clamp(brightness, MIN_BRIGHTNESS, 1), baselines[vertex][3], ctc_vec3_get_length(to_axis)};
    }
    return relief;
}
