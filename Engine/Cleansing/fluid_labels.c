/* Labels the cleansed zone. The result is the same in any order of filling, so each slice is filled on its own before a
 * flood fill follows the few connections that remain. */
#include "Engine/Cleansing/fluid.h"

#include <string.h>

#include "Engine/Image/kernel.h"

/* Gas that is connected only through fluid is a trapped pocket up to this size. A larger region is small bowel, or
 * outside air where the field of view cuts a pool. */
constexpr int MAX_POCKET_VOXELS = 20000;

typedef struct {
    CtcLumen *lumen;
    GArray *queue, *extracolonic;
} Labeling;

static bool is_unlabeled_lumen(const CtcLumen *lumen, CtcFloodVoxel voxel)
{
    size_t index = ctc_flood_get_index(&lumen->ct->grid, voxel);
    return lumen->labels[index] == CTC_NOT_LUMEN && lumen->cleansed->hu[index] < CTC_WALL_HU &&
           !lumen->ct->missing[voxel.z];
}

static bool is_gas(const CtcLumen *lumen, CtcFloodVoxel voxel)
{
    return ctc_flood_get_neighbor_hu(lumen->ct, voxel, 0, 0) < CTC_WALL_HU;
}

static void add_voxel(CtcLumen *lumen, GArray *voxels, CtcFloodVoxel voxel, uint8_t label)
{
    lumen->labels[ctc_flood_get_index(&lumen->ct->grid, voxel)] = label;
    g_array_append_val(voxels, voxel);
}

static void label_pocket(Labeling *labeling, CtcFloodVoxel first)
{
    CtcLumen *lumen = labeling->lumen;
    GArray *queue = labeling->queue;
    guint start = queue->len;
    bool extracolonic = false;
    add_voxel(lumen, queue, first, CTC_LUMEN_GAS);
    for (guint i = start; i < queue->len && !extracolonic; i++)
        for (int face = 0; face < CTC_FACE_COUNT; face++) {
            CtcFloodVoxel voxel =
                ctc_flood_get_neighbor(&lumen->ct->grid, g_array_index(queue, CtcFloodVoxel, i), face, 1);
            if (is_unlabeled_lumen(lumen, voxel) && is_gas(lumen, voxel))
                add_voxel(lumen, queue, voxel, CTC_LUMEN_GAS);
            extracolonic |= lumen->labels[ctc_flood_get_index(&lumen->ct->grid, voxel)] == CTC_FLAG_EXTRACOLONIC ||
                            queue->len - start > MAX_POCKET_VOXELS;
        }
    if (!extracolonic)
        return;
    for (guint i = start; i < queue->len; i++)
        add_voxel(lumen, labeling->extracolonic, g_array_index(queue, CtcFloodVoxel, i), CTC_FLAG_EXTRACOLONIC);
    g_array_set_size(queue, start);
}

static void label_neighbors(Labeling *labeling, CtcFloodVoxel from)
{
    CtcLumen *lumen = labeling->lumen;
#pragma GCC unroll 6
    for (int face = 0; face < CTC_FACE_COUNT; face++) {
        CtcFloodVoxel voxel = ctc_flood_get_neighbor(&lumen->ct->grid, from, face, 1);
        if (!is_unlabeled_lumen(lumen, voxel))
            continue;
        if (is_gas(lumen, voxel))
            label_pocket(labeling, voxel);
        else
            add_voxel(lumen, labeling->queue, voxel, CTC_LUMEN_FLUID);
    }
}

/* Replaces the flags of `run` with labels on its pool voxels and on those that had one. Appends its other voxels of
 * cleansed fluid to `unlabeled`. */
static void label_run(CtcLumen *lumen, CtcRun run, GArray *unlabeled)
{
    size_t index = ctc_run_get_index(&lumen->ct->grid, run);
    const int16_t *hu = lumen->ct->hu + index, *cleansed_hu = lumen->cleansed->hu + index;
    uint8_t *labels = lumen->labels + index;
    CtcFloodVoxel fluid[CTC_MAX_RUN_LENGTH];
    int fluid_count = 0;
    for (int i = 0; i < run.length; i++) {
        bool is_lumen = cleansed_hu[i] < CTC_WALL_HU, is_fluid = hu[i] >= CTC_WALL_HU,
             is_source = labels[i] & (CTC_LABEL_MASK | CTC_FLAG_POOL);
        labels[i] = (is_lumen & is_source) * (is_fluid ? CTC_LUMEN_FLUID : CTC_LUMEN_GAS);
        fluid[fluid_count] = (CtcFloodVoxel){run.x + i, run.y, run.z, 0};
        fluid_count += is_lumen & is_fluid & !is_source;
    }
    g_array_append_vals(unlabeled, fluid, fluid_count);
}

static void join_adjacent_fluid(CtcLumen *lumen, CtcFloodVoxel voxel)
{
    constexpr int in_plane_face_count = 4;
    const CtcGrid *grid = &lumen->ct->grid;
    uint8_t *label = lumen->labels + ctc_flood_get_index(grid, voxel), neighbor_labels = *label;
#pragma GCC unroll 4
    for (int face = 0; face < in_plane_face_count; face++)
        neighbor_labels |= label[ctc_flood_get_face_offset(grid, voxel, face)];
    *label = neighbor_labels & CTC_LUMEN_FLUID;
}

/* Labels the sources in slice `z` of `zone`, and the fluid that a forward and a backward sweep connect to them. */
static void label_slice(CtcLumen *lumen, const CtcRunSet *zone, int z)
{
    g_autoptr(GArray) unlabeled = g_array_new(false, false, sizeof(CtcFloodVoxel));
    for (guint i = zone->slice_starts[z]; i < zone->slice_starts[z + 1]; i++) {
        ctc_fluid_prefetch_run(lumen, ctc_run_set_get_run(zone, MIN(i + CTC_PREFETCH_DISTANCE, zone->runs->len - 1)));
        label_run(lumen, ctc_run_set_get_run(zone, i), unlabeled);
    }
    for (guint i = 0; i < 2 * unlabeled->len; i++)
        join_adjacent_fluid(lumen, g_array_index(unlabeled, CtcFloodVoxel, MIN(i, 2 * unlabeled->len - 1 - i)));
}

/* Appends to `front` the labeled voxels of `run` that have an unlabeled lumen neighbor. At the border of the grid it
 * may append others too, which does not change the flood fill's result. */
CTC_VECTORIZED static void append_front(GArray *front, const CtcLumen *lumen, CtcRun run)
{
    const CtcGrid *grid = &lumen->ct->grid;
    const size_t index = ctc_run_get_index(grid, run), voxel_count = ctc_grid_get_voxel_count(grid);
    const CtcFloodVoxel first = {run.x, run.y, run.z, 0};
    uint8_t is_front[CTC_MAX_RUN_LENGTH] = {};
    for (int face = 0; face < CTC_FACE_COUNT; face++) {
        size_t neighbor = index + (face < 2 ? 2 * face - 1 : ctc_flood_get_face_offset(grid, first, face));
        if (index == 0 || neighbor + CTC_MAX_RUN_LENGTH > voxel_count) {
            memset(is_front, true, sizeof is_front);
            break;
        }
        const uint8_t *labels = lumen->labels + neighbor;
        const int16_t *hu = lumen->cleansed->hu + neighbor;
#pragma omp simd
        for (int i = 0; i < CTC_MAX_RUN_LENGTH; i++)
            is_front[i] |= (labels[i] == CTC_NOT_LUMEN) & (hu[i] < CTC_WALL_HU);
    }
    for (const uint8_t *flag = is_front; (flag = memchr(flag, true, is_front + run.length - flag)) != nullptr; flag++)
        if (lumen->labels[index + (flag - is_front)] != CTC_NOT_LUMEN)
            g_array_append_vals(front, &(CtcFloodVoxel){run.x + (flag - is_front), run.y, run.z, 0}, 1);
}

static GArray *find_slice_front(const CtcLumen *lumen, const CtcRunSet *zone, int z)
{
    GArray *front = g_array_new(false, false, sizeof(CtcFloodVoxel));
    for (guint i = zone->slice_starts[z]; i < zone->slice_starts[z + 1]; i++)
        append_front(front, lumen, ctc_run_set_get_run(zone, i));
    return front;
}

void ctc_fluid_label_zone(CtcLumen *lumen, const CtcRunSet *zone)
{
    const CtcGrid *grid = &lumen->ct->grid;
#pragma omp parallel for schedule(dynamic, 4)
    for (int z = 0; z < grid->nz; z++)
        label_slice(lumen, zone, z);
    g_autofree GArray **fronts = g_new(GArray *, grid->nz);
#pragma omp parallel for schedule(dynamic, 4)
    for (int z = 0; z < grid->nz; z++)
        fronts[z] = find_slice_front(lumen, zone, z);
    g_autoptr(GArray) queue = ctc_concatenate_arrays(fronts, grid->nz, sizeof(CtcFloodVoxel));
    g_autoptr(GArray) extracolonic = g_array_new(false, false, sizeof(CtcFloodVoxel));
    Labeling labeling = {lumen, queue, extracolonic};
    for (guint i = 0; i < queue->len; i++)
        label_neighbors(&labeling, g_array_index(queue, CtcFloodVoxel, i));
    for (guint i = 0; i < extracolonic->len; i++)
        lumen->labels[ctc_flood_get_index(grid, g_array_index(extracolonic, CtcFloodVoxel, i))] = CTC_NOT_LUMEN;
}
