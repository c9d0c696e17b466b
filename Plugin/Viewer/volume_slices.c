#include "Plugin/Viewer/volume_slices.h"

#include <math.h>
#include <string.h>
#include <sys/mman.h>

typedef struct {
    char magic[4];
    guint32 version;
    guint32 voxel_counts[3];
    float origin_mm[3], spacing_mm[3];
    guint32 slice_count;
} FileHeader;

typedef struct {
    guint32 z;
    guint32 size;
} SliceHeader;

typedef struct {
    size_t offset, size; /* including the SliceHeader */
    double distance;     /* from the first slice */
} SliceRecord;

/* Returns the index of the slice that is nearest to z_mm. */
static double locate_slice(const FileHeader *header, double z_mm)
{
    if (isnan(z_mm))
        return floor(header->slice_count / 2.0);
    double index = floor((z_mm - header->origin_mm[2]) / header->spacing_mm[2] + 0.5);
    return fmin(fmax(index, 0), header->slice_count - 1.0);
}

/* Returns false unless the records from offset fill the file exactly. */
static bool list_records(const guint8 *data, size_t size, size_t offset, double first_index, GArray *records)
{
    /* Of two equally distant slices, the superior one comes first. */
    constexpr double TIE_BREAK = 0.25;
    while (offset + sizeof(SliceHeader) <= size) {
        SliceHeader header;
        memcpy(&header, data + offset, sizeof header);
        const SliceRecord record = {offset, sizeof header + header.size, fabs(header.z - first_index - TIE_BREAK)};
        g_array_append_val(records, record);
        offset += record.size;
    }
    return offset == size;
}

static int compare_distances(const void *first, const void *second)
{
    const SliceRecord *a = first, *b = second;
    return (a->distance > b->distance) - (a->distance < b->distance);
}

/* With small pages, the page faults take longer than the copy. The caller frees the result with g_aligned_free(). */
static guint8 *allocate_huge_pages(size_t size)
{
    constexpr size_t HUGE_PAGE_BYTES = 2 << 20;
    guint8 *memory = g_aligned_alloc(size / HUGE_PAGE_BYTES + 1, HUGE_PAGE_BYTES, HUGE_PAGE_BYTES);
    madvise(memory, size, MADV_HUGEPAGE);
    return memory;
}

GBytes *ctc_volume_file_select_slices(GBytes *file, double first_z_mm, size_t max_count, GError **error)
{
    size_t size = 0;
    const guint8 *data = g_bytes_get_data(file, &size);
    FileHeader header = {};
    if (size >= sizeof header)
        memcpy(&header, data, sizeof header);
    size_t table_end = sizeof header + header.slice_count * sizeof(gint32);
    g_autoptr(GArray) records = g_array_new(false, false, sizeof(SliceRecord));
    if (!list_records(data, size, table_end, locate_slice(&header, first_z_mm), records)) {
        ctc_set_http_error(error, CTC_HTTP_INTERNAL, "The engine's volume file of %zu bytes is malformed", size);
        return nullptr;
    }
    g_array_sort(records, compare_distances);
    g_array_set_size(records, (guint)MIN(records->len, max_count));
    size_t selection_size = table_end;
    bool is_prefix = true;
    for (guint i = 0; i < records->len; i++) {
        is_prefix &= g_array_index(records, SliceRecord, i).offset == selection_size;
        selection_size += g_array_index(records, SliceRecord, i).size;
    }
    if (is_prefix)
        return g_bytes_new_from_bytes(file, 0, selection_size);
    guint8 *selection = allocate_huge_pages(selection_size);
    guint8 *end = mempcpy(selection, data, table_end);
    for (guint i = 0; i < records->len; i++) {
        const SliceRecord *record = &g_array_index(records, SliceRecord, i);
        end = mempcpy(end, data + record->offset, record->size);
    }
    return g_bytes_new_with_free_func(selection, selection_size, g_aligned_free, selection);
}
