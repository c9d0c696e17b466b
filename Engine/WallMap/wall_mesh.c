#include "Engine/WallMap/wall_mesh.h"

#include "Engine/Image/ray.h"

/* Smoothing and averaging move a node off the wall of the cleansed volume by less than this distance. */
constexpr float MAX_PROJECTION_MM = 1.4f;

/* A layer of wall voxels has one voxel per unit of area projected along its dominant axis. */
static float compute_voxel_area_mm2(CtcVec3 outward)
{
    float dominant = ctc_max(ctc_max(fabsf(outward.x), fabsf(outward.y)), ctc_max(fabsf(outward.z), 0.5f));
    return CTC_WORKING_SPACING_MM * CTC_WORKING_SPACING_MM / dominant;
}

static void add_point(CtcWallNode *sum, const CtcWallPoint *point)
{
    float area_mm2 = compute_voxel_area_mm2(point->outward);
    *sum = (CtcWallNode){ctc_vec3_add_scaled(sum->point_mm, point->point_mm, area_mm2),
                         ctc_vec3_add(sum->outward, point->outward),
                         sum->larger_curvature + area_mm2 * point->larger_curvature,
                         sum->smaller_curvature + area_mm2 * point->smaller_curvature, sum->area_mm2 + area_mm2};
}

/* Converts each of the @count sums in @nodes to a mean, and projects it onto the wall of @clean. */
static void finish_nodes(CtcWallNode *nodes, int count, const CtcVolume *clean)
{
    CtcVec3 means_mm[CTC_MAX_RAYS] = {}, outward[CTC_MAX_RAYS] = {};
    float wall_mm[CTC_MAX_RAYS];
    for (int i = 0; i < count; i++) {
        means_mm[i] = ctc_vec3_scale(nodes[i].point_mm, 1 / nodes[i].area_mm2);
        outward[i] = ctc_vec3_normalize(nodes[i].outward);
    }
    ctc_interpolator_find_walls(ctc_make_linear_interpolator(clean), means_mm, outward, count, MAX_PROJECTION_MM,
                                wall_mm);
    for (int i = 0; i < count; i++) {
        const CtcWallNode sum = nodes[i];
        nodes[i] = (CtcWallNode){
            ctc_vec3_add_scaled(means_mm[i], outward[i], fabsf(wall_mm[i]) < MAX_PROJECTION_MM ? wall_mm[i] : 0),
            outward[i], sum.larger_curvature / sum.area_mm2, sum.smaller_curvature / sum.area_mm2, sum.area_mm2};
    }
}

CtcWallMesh *ctc_wall_mesh_new(const CtcPyramid *pyramid)
{
    const CtcPyramidLevel *level = &pyramid->levels[0];
    g_autoptr(CtcGraph) fine = ctc_wall_graph_new(level->wall, &level->volume->grid);
    g_autofree guint *parents = g_new(guint, fine->count);
    CtcWallMesh *mesh = g_new(CtcWallMesh, 1);
    mesh->graph = ctc_graph_coarsen(fine, parents);
    mesh->nodes = g_new0(CtcWallNode, mesh->graph->count);
    for (guint i = 0; i < fine->count; i++)
        add_point(&mesh->nodes[parents[i]], &g_array_index(level->wall, CtcWallPoint, i));
#pragma omp parallel for schedule(dynamic, 8)
    for (guint first = 0; first < mesh->graph->count; first += CTC_MAX_RAYS)
        finish_nodes(mesh->nodes + first, (int)MIN(mesh->graph->count - first, (guint)CTC_MAX_RAYS),
                     pyramid->lumen->cleansed);
    return mesh;
}

void ctc_wall_mesh_free(CtcWallMesh *mesh)
{
    g_clear_pointer(&mesh->graph, ctc_graph_free);
    g_free(mesh->nodes);
    g_free(mesh);
}
