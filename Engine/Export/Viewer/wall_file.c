#include "Engine/Export/Viewer/wall_file.h"

#include "Engine/Base/error.h"
#include "Engine/Export/Viewer/grid_file.h"

constexpr char MAGIC[] = "CTCW";
/* Far more than any scan has at the working spacing. */
constexpr int MAX_AXIS_VOXELS = 1 << 14;

bool ctc_write_wall_file(const CtcWallSurface *surface, const char *path, GError **error)
{
    return ctc_write_grid_file(path, MAGIC, &surface->grid, surface->blocks, surface->vertices, error);
}

static bool is_consistent(const CtcWallSurface *surface)
{
    const CtcGrid *grid = &surface->grid;
    const int size[3] = {grid->nx, grid->ny, grid->nz};
    size_t vertex_count = 0;
    for (guint i = 0; i < surface->blocks->len; i++) {
        const CtcWallBlock *block = &g_array_index(surface->blocks, CtcWallBlock, i);
        for (int axis = 0; axis < 3; axis++)
            if (block->corner[axis] < -1 || block->corner[axis] >= size[axis] || size[axis] > MAX_AXIS_VOXELS)
                return false;
        vertex_count += block->vertex_count;
    }
    return vertex_count == surface->vertices->len &&
           isfinite(ctc_vec3_get_length(grid->origin_mm) + ctc_vec3_get_length(grid->spacing_mm));
}

CtcWallSurface *ctc_read_wall_file(const char *path, GError **error)
{
    g_autoptr(CtcWallSurface) surface = ctc_wall_surface_new_empty(&(CtcGrid){});
    if (!ctc_read_grid_file(path, MAGIC, &surface->grid, surface->blocks, surface->vertices, error))
        return nullptr;
    if (is_consistent(surface))
        return g_steal_pointer(&surface);
    g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED, "%s is damaged: its blocks do not match its grid and vertices",
                path);
    return nullptr;
}
