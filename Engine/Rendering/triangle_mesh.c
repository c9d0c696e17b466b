#include "Engine/Rendering/triangle_mesh.h"

#include <string.h>

constexpr int BLOCK_CELL_COUNT = CTC_WALL_BLOCK_CELLS * CTC_WALL_BLOCK_CELLS * CTC_WALL_BLOCK_CELLS;
constexpr int CELL_STRIDES[] = {1, CTC_WALL_BLOCK_CELLS, CTC_WALL_BLOCK_CELLS *CTC_WALL_BLOCK_CELLS};
constexpr uint32_t NO_POINT = UINT32_MAX;

typedef struct {
    const CtcGrid *grid;
    CtcTriangleMesh *mesh;
    GHashTable *shared_points; /* maps the grid index of a cell on the face of a block to an index of points */
    uint32_t block_points[BLOCK_CELL_COUNT]; /* the index of points, or NO_POINT, per cell of the current block */
} Builder;

static CtcMeshPoint decode_point(const CtcGrid *grid, const CtcWallBlock *block, const CtcWallVertex *vertex)
{
    float voxel[3];
    for (int axis = 0; axis < 3; axis++)
        voxel[axis] = block->corner[axis] + (vertex->position[axis] + 0.5f) / CTC_WALL_STEPS_PER_CELL;
    return (CtcMeshPoint){ctc_grid_get_point(grid, voxel[0], voxel[1], voxel[2]),
                          ctc_vec3_normalize(ctc_make_vec3(vertex->normal[0], vertex->normal[1], vertex->normal[2])),
                          vertex->flags & (CTC_WALL_UNDER_FLUID | CTC_WALL_UNTAGGED_FLUID)};
}

/* Adds the point of @vertex unless another block has added it. Returns the index of its cell in @block. */
static int add_point(Builder *builder, const CtcWallBlock *block, const CtcWallVertex *vertex)
{
    int cell = 0, voxel[3];
    bool is_shared = false;
    for (int axis = 0; axis < 3; axis++) {
        int offset = vertex->position[axis] / CTC_WALL_STEPS_PER_CELL;
        cell += offset * CELL_STRIDES[axis];
        voxel[axis] = block->corner[axis] + offset;
        is_shared |= offset == 0 || offset == CTC_WALL_BLOCK_CELLS - 1;
    }
    void *key = GSIZE_TO_POINTER(ctc_grid_get_index(builder->grid, voxel[0], voxel[1], voxel[2])), *index;
    if (!is_shared || !g_hash_table_lookup_extended(builder->shared_points, key, nullptr, &index)) {
        index = GUINT_TO_POINTER(builder->mesh->points->len);
        CtcMeshPoint point = decode_point(builder->grid, block, vertex);
        g_array_append_val(builder->mesh->points, point);
        if (is_shared)
            g_hash_table_insert(builder->shared_points, key, index);
    }
    builder->block_points[cell] = GPOINTER_TO_UINT(index);
    return cell;
}

/* Adds the quads that the vertex with @flags in @cell owns. Their other vertices precede it in the block. */
static void add_quads(Builder *builder, int cell, uint8_t flags)
{
    int axis_offset = flags & CTC_WALL_REVERSED ? 2 : 1;
    for (int axis = 0; axis < 3; axis++) {
        int u = CELL_STRIDES[(axis + axis_offset) % 3], v = CELL_STRIDES[(axis + 3 - axis_offset) % 3];
        if (!(flags & 1 << axis) || cell < u + v)
            continue;
        const uint32_t *owner = builder->block_points + cell;
        const CtcMeshTriangle triangles[] = {{{*owner, owner[-u], owner[-u - v]}},
                                             {{*owner, owner[-u - v], owner[-v]}}};
        if (owner[-u] != NO_POINT && owner[-v] != NO_POINT && owner[-u - v] != NO_POINT)
            g_array_append_vals(builder->mesh->triangles, triangles, G_N_ELEMENTS(triangles));
    }
}

CtcTriangleMesh *ctc_triangle_mesh_new(const CtcWallSurface *surface)
{
    CtcTriangleMesh *mesh = g_new(CtcTriangleMesh, 1);
    *mesh = (CtcTriangleMesh){g_array_sized_new(false, false, sizeof(CtcMeshPoint), surface->vertices->len),
                              g_array_sized_new(false, false, sizeof(CtcMeshTriangle), 2 * surface->vertices->len)};
    g_autoptr(GHashTable) shared_points = g_hash_table_new(nullptr, nullptr);
    g_autofree Builder *builder = g_new(Builder, 1);
    builder->grid = &surface->grid;
    builder->mesh = mesh;
    builder->shared_points = shared_points;
    for (guint block_index = 0, vertex_index = 0; block_index < surface->blocks->len; block_index++) {
        const CtcWallBlock *block = &g_array_index(surface->blocks, CtcWallBlock, block_index);
        memset(builder->block_points, UINT8_MAX, sizeof builder->block_points);
        for (guint i = 0; i < block->vertex_count; i++) {
            const CtcWallVertex *vertex = &g_array_index(surface->vertices, CtcWallVertex, vertex_index++);
            add_quads(builder, add_point(builder, block, vertex), vertex->flags);
        }
    }
    return mesh;
}

void ctc_triangle_mesh_free(CtcTriangleMesh *mesh)
{
    if (mesh == nullptr)
        return;
    g_array_unref(mesh->points);
    g_array_unref(mesh->triangles);
    g_free(mesh);
}
