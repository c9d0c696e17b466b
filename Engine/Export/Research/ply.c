/* The viewer's wall surface as one binary PLY mesh. */
#include "Engine/Export/Research/writers.h"
#include "Engine/Rendering/triangle_mesh.h"

bool ctc_write_wall_ply(const CtcResearchInput *input, const char *path, GError **error)
{
    g_autoptr(CtcTriangleMesh) mesh = ctc_triangle_mesh_new(input->wall_surface);
    g_autoptr(GString) file = g_string_new(nullptr);
    /* 3D Slicer reads the comment. */
    g_string_printf(file,
                    "ply\nformat binary_little_endian 1.0\ncomment SPACE=LPS\nelement vertex %u\n"
                    "property float x\nproperty float y\nproperty float z\n"
                    "property float nx\nproperty float ny\nproperty float nz\n"
                    "element face %u\nproperty list uchar int vertex_indices\nend_header\n",
                    mesh->points->len, mesh->triangles->len);
    for (guint i = 0; i < mesh->points->len; i++) {
        const CtcMeshPoint *point = &g_array_index(mesh->points, CtcMeshPoint, i);
        const CtcVec3 properties[] = {point->point_mm, point->normal};
        g_string_append_len(file, (const char *)properties, sizeof properties);
    }
    for (guint i = 0; i < mesh->triangles->len; i++) {
        const CtcMeshTriangle *triangle = &g_array_index(mesh->triangles, CtcMeshTriangle, i);
        g_string_append_c(file, G_N_ELEMENTS(triangle->points));
        g_string_append_len(file, (const char *)triangle->points, sizeof triangle->points);
    }
    return g_file_set_contents(path, file->str, (gssize)file->len, error);
}
