#include "Engine/Image/kernel.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

constexpr unsigned HUGE_PAGE_BYTES = 2u << 20;

void *ctc_allocate_voxels(size_t count, size_t voxel_size)
{
    size_t size = 0;
    if (!g_size_checked_mul(&size, count, voxel_size) || size < HUGE_PAGE_BYTES)
        return g_malloc0_n(count, voxel_size);
    /* Discarded pages read as zero, and are cleared by the thread that first writes them. */
    size_t page_count = (size - 1) / HUGE_PAGE_BYTES + 1;
    void *memory = g_aligned_alloc(page_count, HUGE_PAGE_BYTES, HUGE_PAGE_BYTES);
    madvise(memory, page_count * HUGE_PAGE_BYTES, MADV_HUGEPAGE);
    return madvise(memory, page_count * HUGE_PAGE_BYTES, MADV_DONTNEED) == 0 ? memory : memset(memory, 0, size);
}

GArray *ctc_concatenate_arrays(GArray **parts, int count, guint element_size)
{
    g_autofree guint *offsets = g_new0(guint, count + 1);
    for (int i = 0; i < count; i++)
        offsets[i + 1] = offsets[i] + parts[i]->len;
    GArray *all = g_array_set_size(g_array_sized_new(false, false, element_size, offsets[count]), offsets[count]);
    size_t size = (size_t)all->len * element_size, page_offset = (uintptr_t)all->data % sysconf(_SC_PAGESIZE);
    if (size >= 2 * HUGE_PAGE_BYTES)
        madvise(all->data - page_offset, size + page_offset, MADV_HUGEPAGE);
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < count; i++) {
        if (parts[i]->len > 0)
            memcpy(all->data + (size_t)offsets[i] * element_size, parts[i]->data, (size_t)parts[i]->len * element_size);
        g_array_unref(parts[i]);
    }
    return all;
}
