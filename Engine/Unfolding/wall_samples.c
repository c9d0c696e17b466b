/* Systematic sampling by area, with the triangles ordered by the cells of a grid, so that the samples spread evenly.
 * Stored coverage refers to samples by index: a change to their selection must change the format of unfolded.bin. */
#include "Engine/Unfolding/wall_samples.h"

constexpr float CELL_SIZE_MM = 4;
/* Cells that are this far apart share an index, which only makes the spread less even. */
constexpr guint AXIS_CELL_COUNT = 128;

static guint compute_cell_index(CtcVec3 point_mm)
{
    const float coordinates[] = {point_mm.z, point_mm.y, point_mm.x};
    guint index = 0;
    for (int axis = 0; axis < 3; axis++)
        index = index * AXIS_CELL_COUNT + (guint)lrintf(coordinates[axis] / CELL_SIZE_MM) % AXIS_CELL_COUNT;
    return index;
}

static CtcWallSample create_sample(const CtcHalfEdgeMesh *mesh, guint triangle)
{
    CtcWallSample sample = {.column = -1};
    for (guint edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
        sample.point_mm = ctc_vec3_add_scaled(sample.point_mm, ctc_half_edge_mesh_get_point(mesh, edge), 1.0f / 3);
        sample.normal = ctc_vec3_add(sample.normal, mesh->vertices[mesh->origins[edge]].normal);
    }
    sample.normal = ctc_vec3_normalize(sample.normal);
    return sample;
}

GArray *ctc_sample_wall(const CtcHalfEdgeMesh *mesh, guint *sample_indices)
{
    g_autofree guint *cells = g_new(guint, mesh->triangle_count + 1);
    for (guint triangle = 0; triangle < mesh->triangle_count; triangle++)
        cells[triangle] = compute_cell_index(ctc_half_edge_mesh_get_point(mesh, 3 * triangle));
    g_autofree guint *order =
        ctc_sort_indices(cells, mesh->triangle_count, AXIS_CELL_COUNT * AXIS_CELL_COUNT * AXIS_CELL_COUNT);
    GArray *samples = g_array_new(false, false, sizeof(CtcWallSample));
    float pending_mm2 = CTC_WALL_SAMPLE_AREA_MM2 / 2;
    for (guint i = 0; i < mesh->triangle_count; i++) {
        if (mesh->vertices[mesh->origins[3 * order[i]]].flags & CTC_WALL_UNTAGGED_FLUID)
            continue;
        pending_mm2 += ctc_half_edge_mesh_compute_area_mm2(mesh, order[i]);
        if (pending_mm2 < CTC_WALL_SAMPLE_AREA_MM2)
            continue;
        pending_mm2 -= CTC_WALL_SAMPLE_AREA_MM2;
        sample_indices[order[i]] = samples->len;
        CtcWallSample sample = create_sample(mesh, order[i]);
        g_array_append_val(samples, sample);
    }
    return samples;
}
