/* Turns the voxels that the grown lumen left out into wall, together with those at which its surface touches itself. */
#include "Engine/Image/kernel.h"
#include "Engine/Rendering/neighborhood.h"
#include "Engine/Rendering/wall_steps.h"

/* A cell is a cube of 2 x 2 x 2 voxels, with the bit x + 2 y + 4 z for each. */
constexpr int CORNER_COUNT = 8;

/* A membrane starts with this attenuation, and the field around it is then smoothed. Each voxel stays at least this
 * far on its side of CTC_WALL_HU. */
constexpr int MEMBRANE_HU = 200;
constexpr int SIDE_MARGIN_HU = 60;

typedef struct {
    uint8_t *labels;
    int16_t *hu;
    int offsets[CTC_NEIGHBOR_COUNT];
    uint8_t pinched_corners[1 << CORNER_COUNT];
} Closing;

static bool is_lumen(const Closing *closing, uint32_t voxel)
{
    return closing->labels[voxel] & CTC_WALL_MASK_LUMEN;
}

static inline CtcNeighborhood read_lumen(const Closing *closing, uint32_t voxel)
{
    return ctc_read_neighborhood(closing->labels + voxel, closing->offsets, CTC_WALL_MASK_LUMEN);
}

/* Returns the corners in @lumen, of a cell, at which the surface touches itself along an edge or in a point: the
 * critical configurations of a well-composed set (Latecki 1997). */
static uint8_t find_pinched_corners(uint8_t lumen)
{
    static const uint8_t CELL_FACES[] = {0x0f, 0xf0, 0x33, 0xcc, 0x55, 0xaa};
    constexpr uint8_t even_corners = 0x69;
    for (size_t i = 0; i < G_N_ELEMENTS(CELL_FACES); i++) {
        uint8_t face = CELL_FACES[i];
        if ((lumen & face) == (even_corners & face) || (lumen & face) == (~even_corners & face))
            return lumen & face;
    }
    for (int corner = 0; corner < CORNER_COUNT; corner++) {
        uint8_t diagonal = 1 << corner | 1 << (CORNER_COUNT - 1 - corner);
        if (lumen == diagonal || lumen == (uint8_t)~diagonal)
            return lumen;
    }
    return 0;
}

/* Returns the bit of a CtcNeighborhood for @corner of its first cell. */
static int get_corner_bit(int corner)
{
    return (corner & 1) + 3 * (corner >> 1 & 1) + 9 * (corner >> 2);
}

/* Sets @pinched to the lumen voxel with the highest attenuation in a pinched cell around @voxel, if there is one. */
static bool find_pinched_voxel(const Closing *closing, uint32_t voxel, uint32_t *pinched)
{
    CtcNeighborhood lumen = read_lumen(closing, voxel);
    int max_hu = INT_MIN;
#pragma GCC unroll 8
    for (int cell = 0; cell < CORNER_COUNT; cell++) {
        CtcNeighborhood bits = lumen >> get_corner_bit(cell);
        unsigned corners =
            closing->pinched_corners[(bits & 3) | (bits >> 1 & 0xc) | (bits >> 5 & 0x30) | (bits >> 6 & 0xc0)];
        for (; corners != 0; corners &= corners - 1) {
            uint32_t corner = voxel + closing->offsets[get_corner_bit(cell) + get_corner_bit(__builtin_ctz(corners))];
            if (closing->hu[corner] > max_hu) {
                max_hu = closing->hu[corner];
                *pinched = corner;
            }
        }
    }
    return max_hu > INT_MIN;
}

/* Removes voxels from the lumen, and appends them to @closed, until no cell around @voxel is pinched. */
static void remove_pinches(const Closing *closing, uint32_t voxel, CtcRegion *closed)
{
    for (uint32_t pinched = 0; find_pinched_voxel(closing, voxel, &pinched);) {
        closing->labels[pinched] = CTC_WALL_SOLID;
        g_array_append_val(closed, pinched);
    }
}

/* Returns a new region of the voxels of @slab that are either pinched lumen, or no lumen but below CTC_WALL_HU. */
static CtcRegion *find_defects(const Closing *closing, const GArray *slab)
{
    CtcRegion *defects = ctc_region_new();
    for (guint i = 0; i < slab->len; i++) {
        uint32_t voxel = g_array_index(slab, CtcWallVoxel, i).index, pinched = 0;
        if (is_lumen(closing, voxel) ? find_pinched_voxel(closing, voxel, &pinched) : closing->hu[voxel] < CTC_WALL_HU)
            g_array_append_val(defects, voxel);
    }
    return defects;
}

/* Returns a new region of the voxels that are not lumen, but below CTC_WALL_HU in the field. */
static CtcRegion *collect_closed_voxels(const Closing *closing, const CtcWallSlabs *band)
{
    g_autofree CtcRegion **slab_defects = g_new(CtcRegion *, band->count);
#pragma omp parallel for schedule(dynamic)
    for (int slab = 0; slab < band->count; slab++)
        slab_defects[slab] = find_defects(closing, band->voxels[slab]);
    g_autoptr(CtcRegion) defects = ctc_concatenate_arrays(slab_defects, band->count, sizeof(uint32_t));
    CtcRegion *closed = ctc_region_new();
    for (size_t i = 0; i < defects->len; i++) {
        uint32_t voxel = ctc_region_get_voxel(defects, i);
        if (is_lumen(closing, voxel)) {
            remove_pinches(closing, voxel, closed);
        } else {
            closing->labels[voxel] = CTC_WALL_SOLID;
            g_array_append_val(closed, voxel);
        }
    }
    for (size_t i = 0; i < closed->len; i++)
        remove_pinches(closing, ctc_region_get_voxel(closed, i), closed);
    return closed;
}

/* Returns the 1-2-1 filter of the field at @voxel, limited to the side of CTC_WALL_HU that its label requires. */
static int16_t compute_constrained_mean_hu(const Closing *closing, uint32_t voxel)
{
    constexpr int weight_sum = 64;
    int sum = 0;
#pragma GCC unroll 27
    for (int i = 0; i < CTC_NEIGHBOR_COUNT; i++)
        sum += (closing->hu + voxel)[closing->offsets[i]] * (1 << ((i % 3 == 1) + (i / 3 % 3 == 1) + (i / 9 == 1)));
    return is_lumen(closing, voxel) ? MIN(sum / weight_sum, CTC_WALL_HU - SIDE_MARGIN_HU)
                                    : MAX(sum / weight_sum, CTC_WALL_HU + SIDE_MARGIN_HU);
}

/* Raises the @closed voxels of the field above CTC_WALL_HU, and blends them into the lumen next to them. */
static void fill_membranes(const Closing *closing, const CtcRegion *closed)
{
    g_autoptr(CtcRegion) blended = ctc_region_new();
    g_array_append_vals(blended, closed->data, closed->len);
    for (size_t i = 0; i < closed->len; i++) {
        uint32_t voxel = ctc_region_get_voxel(closed, i);
        closing->hu[voxel] = MEMBRANE_HU;
        for (CtcNeighborhood lumen = read_lumen(closing, voxel); lumen != 0; lumen &= lumen - 1)
            g_array_append_vals(blended, &(uint32_t){voxel + closing->offsets[__builtin_ctz(lumen)]}, 1);
    }
    g_autofree int16_t *means_hu = g_new(int16_t, blended->len);
#pragma omp parallel for
    for (size_t i = 0; i < blended->len; i++)
        means_hu[i] = compute_constrained_mean_hu(closing, ctc_region_get_voxel(blended, i));
    for (size_t i = 0; i < blended->len; i++)
        closing->hu[ctc_region_get_voxel(blended, i)] = means_hu[i];
}

void ctc_wall_close_holes(CtcWall *wall, const CtcWallSlabs *band)
{
    Closing closing = {.labels = wall->mask->labels, .hu = wall->field->hu};
    ctc_compute_neighbor_offsets(&wall->mask->grid, closing.offsets);
    for (int lumen = 0; lumen < 1 << CORNER_COUNT; lumen++)
        closing.pinched_corners[lumen] = find_pinched_corners(lumen);
    g_autoptr(CtcRegion) closed = collect_closed_voxels(&closing, band);
    fill_membranes(&closing, closed);
}
