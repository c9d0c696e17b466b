#include "Engine/Analysis/unfolded_export.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include "Engine/Base/files.h"
#include "Engine/Export/Viewer/unfolded_file.h"
#include "Engine/Export/Viewer/wall_file.h"
#include "Engine/Image/kernel.h"

/* The peak size of the heap. */
constexpr size_t HEAP_BYTES_PER_VERTEX = 400;
constexpr size_t POPULATE_STEP_BYTES = 4 << 20;

/* Makes malloc() reuse one region of huge pages for the dozens of arrays over a mesh of @vertex_count vertices. Page
 * faults would otherwise take a fifth of the time. A child task faults the pages in while the mesh is prepared. */
static void reserve_heap(size_t vertex_count)
{
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);
    void *heap = ctc_allocate_voxels(vertex_count, HEAP_BYTES_PER_VERTEX);
    char *first_page = (char *)heap - (uintptr_t)heap % sysconf(_SC_PAGESIZE);
    /* Without trimming, the pages stay mapped. */
    g_free(heap);
    /* In steps, since madvise() holds the lock that brk() and mmap() need. Linux before 5.14 refuses it. */
#pragma omp task
    for (size_t offset = 0; offset < vertex_count * HEAP_BYTES_PER_VERTEX; offset += POPULATE_STEP_BYTES)
        madvise(first_page + offset, MIN(POPULATE_STEP_BYTES, vertex_count * HEAP_BYTES_PER_VERTEX - offset),
                MADV_POPULATE_WRITE);
}

static CtcStoredCenterline *read_centerline(const char *directory, GError **error)
{
    g_autofree char *path = g_build_filename(directory, "colon.json", nullptr);
    json_error_t json_error;
    g_autoptr(json_t) json = json_load_file(path, 0, &json_error);
    if (json != nullptr)
        return ctc_stored_centerline_from_json(json, error);
    g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED, "Cannot read %s: %s", path, json_error.text);
    return nullptr;
}

static char *compute_file_checksum(const char *path, GError **error)
{
    g_autofree char *content = nullptr;
    gsize size = 0;
    return g_file_get_contents(path, &content, &size, error)
               ? g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)content, size)
               : nullptr;
}

static bool write_images(const CtcUnfolding *unfolding, const char *directory, GError **error)
{
    g_autofree char *shaded_path = g_build_filename(directory, "unfolded.png", nullptr);
    g_autofree char *heights_path = g_build_filename(directory, "unfolded-heights.png", nullptr);
    return ctc_write_unfolded_image(unfolding, false, shaded_path, error) &&
           ctc_write_unfolded_image(unfolding, true, heights_path, error);
}

bool ctc_export_unfolded_wall(const char *input_directory, const char *output_directory, bool writes_images,
                              GError **error)
{
    g_autofree char *wall_path = g_build_filename(input_directory, "wall.bin", nullptr);
    g_autoptr(CtcWallSurface) surface = ctc_read_wall_file(wall_path, error);
    g_autoptr(CtcStoredCenterline) centerline = surface != nullptr ? read_centerline(input_directory, error) : nullptr;
    if (centerline == nullptr || !ctc_make_directory(output_directory, error))
        return false;
    g_autofree char *checksum = nullptr;
    g_autoptr(GError) checksum_error = nullptr;
    g_autoptr(CtcUnfolding) unfolding = nullptr;
#pragma omp parallel
#pragma omp single
    {
        reserve_heap(surface->vertices->len);
#pragma omp task
        checksum = compute_file_checksum(wall_path, &checksum_error);
        /* As a task of its own, it does not wait for the two others at each of its taskwait directives. */
#pragma omp task if (false)
        {
            g_autoptr(CtcTriangleMesh) mesh = ctc_triangle_mesh_new(surface);
            unfolding = ctc_unfolding_new(mesh, centerline, error);
        }
    }
    if (unfolding != nullptr && checksum == nullptr) {
        g_propagate_error(error, g_steal_pointer(&checksum_error));
        return false;
    }
    g_autofree char *path = g_build_filename(output_directory, "unfolded.bin", nullptr);
    return unfolding != nullptr && ctc_write_unfolded_file(unfolding, surface->grid.origin_mm, checksum, path, error) &&
           (!writes_images || write_images(unfolding, output_directory, error));
}
