#include "Engine/Lumen/bubbles.h"

#include "Engine/Image/kernel.h"

/* A bubble is darker than fat, and is enclosed within the slice by a ring of tissue at this distance. */
constexpr int MAX_BUBBLE_HU = -140;
constexpr int MIN_RING_HU = -300;
constexpr float RING_RADIUS_MM = 2.0f;
constexpr int MIN_CONTRAST_HU = 80;

typedef struct {
    ptrdiff_t x, y, diagonal_x, diagonal_y; /* index offsets */
} Ring;

CTC_VECTORIZED static void flag_enclosed_voxels(uint8_t *restrict flags, const int16_t *restrict hu, int count,
                                                Ring ring)
{
    for (int x = 0; x < count; x++) {
        /* Each step is narrowed to 16 bits, which doubles the lanes of a vector. */
        int16_t min_along_x = MIN(hu[x - ring.x], hu[x + ring.x]), min_along_y = MIN(hu[x - ring.y], hu[x + ring.y]);
        int16_t ring_hu = MIN(min_along_x, min_along_y), contrast_hu = ring_hu - hu[x];
        flags[x] = (hu[x] < MAX_BUBBLE_HU) & (ring_hu > MIN_RING_HU) & (contrast_hu > MIN_CONTRAST_HU);
    }
}

/* The distance of the ring's minimum from its mean measures the noise, which must not pass for bubbles. */
static float compute_contrast_hu(const int16_t *hu, Ring ring)
{
    const ptrdiff_t offsets[] = {ring.x, ring.y, ring.diagonal_y + ring.diagonal_x, ring.diagonal_y - ring.diagonal_x};
    float min_hu = CTC_MAX_HU, mean_hu = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(offsets); i++) {
        min_hu = ctc_min(min_hu, MIN(hu[offsets[i]], hu[-offsets[i]]));
        mean_hu += (hu[offsets[i]] + hu[-offsets[i]]) / (2.0f * G_N_ELEMENTS(offsets));
    }
    return min_hu - *hu - (mean_hu - min_hu);
}

static int convert_to_pixels(float distance_mm, float spacing_mm)
{
    return MAX((int)lrintf(distance_mm / spacing_mm), 1);
}

static void find_slice_bubbles(const CtcBubbleSearch *search, const int16_t *hu, int z)
{
    const CtcGrid *grid = &search->scan->grid;
    CtcVec3 low = search->low, high = search->high;
    int dx = convert_to_pixels(RING_RADIUS_MM, grid->spacing_mm.x),
        dy = convert_to_pixels(RING_RADIUS_MM, grid->spacing_mm.y);
    Ring ring = {dx, (ptrdiff_t)dy * grid->nx, convert_to_pixels(RING_RADIUS_MM / (float)G_SQRT2, grid->spacing_mm.x),
                 (ptrdiff_t)convert_to_pixels(RING_RADIUS_MM / (float)G_SQRT2, grid->spacing_mm.y) * grid->nx};
    int first_x = MAX((int)low.x, dx), count = MIN((int)high.x, grid->nx - dx) - first_x;
    if (count <= 0 || z < low.z || z > high.z || search->scan->missing[z])
        return;
    g_autofree uint8_t *flags = g_new(uint8_t, count);
    for (int y = MAX((int)low.y, dy); y < MIN((int)high.y, grid->ny - dy); y++) {
        const int16_t *row = hu + ctc_grid_get_index(grid, first_x, y, 0);
        flag_enclosed_voxels(flags, row, count, ring);
        for (uint8_t *match = flags; (match = memchr(match, true, flags + count - match)) != nullptr; match++) {
            int x = (int)(match - flags);
            CtcBubble bubble = {ctc_grid_get_point(grid, first_x + x, y, z), compute_contrast_hu(row + x, ring)};
            if (bubble.contrast_hu > MIN_CONTRAST_HU)
                g_array_append_val(search->slice_bubbles[z], bubble);
        }
    }
}

static void visit_slices(void *search, int first_z, int count, const int16_t *const *slices)
{
    for (int i = 0; i < count; i++)
        find_slice_bubbles(search, slices[i], first_z + i);
}

CtcSliceVisitor ctc_bubble_search_init(CtcBubbleSearch *search, const CtcSliceSource *scan, const CtcGrid *region)
{
    CtcVec3 high_mm = ctc_grid_get_point(region, region->nx - 1, region->ny - 1, region->nz - 1);
    *search = (CtcBubbleSearch){scan, ctc_grid_locate_point(&scan->grid, region->origin_mm),
                                ctc_grid_locate_point(&scan->grid, high_mm), g_new0(GArray *, scan->grid.nz)};
    for (int z = 0; z < scan->grid.nz; z++)
        search->slice_bubbles[z] = g_array_new(false, false, sizeof(CtcBubble));
    return (CtcSliceVisitor){visit_slices, search};
}

GArray *ctc_bubble_search_finish(CtcBubbleSearch *search)
{
    g_autofree GArray **slice_bubbles = g_steal_pointer(&search->slice_bubbles);
    return ctc_concatenate_arrays(slice_bubbles, search->scan->grid.nz, sizeof(CtcBubble));
}

GArray *ctc_find_bubbles(const CtcVolume *scan, const CtcGrid *region)
{
    const CtcSliceSource source = ctc_volume_get_slice_source(scan);
    CtcBubbleSearch search;
    ctc_bubble_search_init(&search, &source, region);
    for (int z = 0; z < scan->grid.nz; z++)
        find_slice_bubbles(&search, source.read_slice(source.context, z, nullptr), z);
    return ctc_bubble_search_finish(&search);
}
