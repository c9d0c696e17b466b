/* A fold that is thinner than the scan's blur keeps the width of the blur and loses amplitude, so it stays below
 * CTC_WALL_HU. Each voxel near the lumen is therefore scaled by the peak attenuation across the local edge. Ordinary
 * wall and polyps peak at tissue, and do not change. Distances are in voxels. */
#include "Engine/Image/binomial.h"
#include "Engine/Image/kernel.h"
#include "Engine/Rendering/label_rows.h"
#include "Engine/Rendering/wall_steps.h"

/* Attenuations of the smoothed volume. Gas stays below CLEAR_HU, even in a noisy scan. */
constexpr int CLEAR_HU = -900;
/* Peaks are scaled to TARGET_PEAK_HU. That gives a fold a thickness of 2 voxels, which the grid represents without
 * gaps in any orientation. The gain is limited to that for MIN_PEAK_HU, and fades out toward SOLID_PEAK_HU. */
constexpr float TARGET_PEAK_HU = -220;
constexpr float MIN_PEAK_HU = -720;
/* Cleansing amplifies streaks, which run parallel to the fluid level. These replace MIN_PEAK_HU under fluid. */
constexpr float SUBMERGED_MIN_PEAK_HU = -620;
constexpr float SUBMERGED_LEVEL_MIN_PEAK_HU = -400;
constexpr float SOLID_PEAK_HU = -150;
constexpr float FADE_RANGE_HU = 150;
/* The peak is searched at these distances on each side. */
constexpr float PEAK_OFFSETS[] = {2.4f, 1.6f, 0.8f};
/* The weight of the Hessian against the gradient in the estimate of the normal. */
constexpr float HESSIAN_WEIGHT = 1.5f;
/* The enhancement fades out in a crevice, where the Laplacian exceeds the gradient's magnitude by up to this much. */
constexpr float CREVICE_RANGE_HU = 50;
/* A small opening into gas that is not searched is closed with this attenuation. */
constexpr int CAP_HU = -300;

/* A region of this many voxels is joined to the wall through at most this many voxels of at least this attenuation. */
constexpr size_t FOLD_MIN_VOXELS = 60;
constexpr int MAX_BRIDGE_LENGTH = 2;
constexpr int BRIDGE_MIN_HU = -800;

/* The volume is smoothed in tiles, because only a fifth of them touch the lumen. A tile has this many voxels along x
 * and y, the slices of a slab, and a halo for PEAK_OFFSETS. */
constexpr int TILE_SIDE = 32;
constexpr int TILE_HALO = 3;
constexpr int TILE_ROW = TILE_SIDE + 2 * TILE_HALO;
constexpr int TILE_SLICES = CTC_WALL_SLAB_SLICES + 2 * TILE_HALO;
constexpr int BATCH_SIZE = 256;

enum : uint8_t {
    RAISED = CTC_WALL_PARTIAL + 1, /* lumen that the enhancement turns into wall */
    FLOATING,                      /* raised and visited, and not known to be attached */
};

/* Voxels of one tile that have partial volume. Each step is a loop over the batch, so that it vectorizes. */
typedef struct {
    int count;
    uint32_t voxels[BATCH_SIZE];
    int tile_indices[BATCH_SIZE];
    CtcVec3 positions[BATCH_SIZE]; /* in the tile */
    int differences[3][BATCH_SIZE], second_differences[3][BATCH_SIZE], mixed_differences[3][BATCH_SIZE];
    float normals[3][BATCH_SIZE];
    float crevice_hu[BATCH_SIZE], peak_hu[BATCH_SIZE];
} Batch;

/* The state of the enhancement of one slab. */
typedef struct {
    CtcWall *wall;
    CtcVolume *tile;        /* smoothed */
    GArray *band, *changes; /* CtcWallVoxel, with the former and the new attenuation */
    Batch batch;
} Enhancement;

typedef struct {
    CtcVec3 gradient;
    CtcVec3 hessian[3];
} Derivatives;

static void compute_differences(Batch *restrict batch, const int16_t *restrict smoothed_hu)
{
    static constexpr int STRIDES[] = {1, TILE_ROW, TILE_ROW * TILE_ROW};
    for (int i = 0; i < batch->count; i++) {
        const int16_t *hu = smoothed_hu + batch->tile_indices[i];
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            int along = STRIDES[axis], first = STRIDES[(axis + 1) % 3], second = STRIDES[(axis + 2) % 3];
            batch->differences[axis][i] = hu[along] - hu[-along];
            batch->second_differences[axis][i] = hu[along] + hu[-along] - 2 * *hu;
            batch->mixed_differences[axis][i] =
                hu[first + second] + hu[-first - second] - hu[first - second] - hu[second - first];
        }
        batch->peak_hu[i] = *hu;
    }
}

static inline Derivatives get_derivatives(const Batch *batch, int i)
{
    float yz = 0.25f * batch->mixed_differences[0][i], xz = 0.25f * batch->mixed_differences[1][i],
          xy = 0.25f * batch->mixed_differences[2][i];
    return (Derivatives){
        {0.5f * batch->differences[0][i], 0.5f * batch->differences[1][i], 0.5f * batch->differences[2][i]},
        {{batch->second_differences[0][i], xy, xz},
         {xy, batch->second_differences[1][i], yz},
         {xz, yz, batch->second_differences[2][i]}}};
}

static inline CtcVec3 multiply_matrix(const CtcVec3 rows[3], CtcVec3 vector)
{
    return ctc_make_vec3(ctc_vec3_dot(rows[0], vector), ctc_vec3_dot(rows[1], vector), ctc_vec3_dot(rows[2], vector));
}

static inline CtcVec3 select_vector(bool condition, CtcVec3 if_true, CtcVec3 if_false)
{
    return ctc_make_vec3(condition ? if_true.x : if_false.x, condition ? if_true.y : if_false.y,
                         condition ? if_true.z : if_false.z);
}

/* Returns the principal axis of the structure tensor, whose first-order approximation is g g' + w H H. Unlike the
 * gradient, it crosses a fold even at its center. */
G_ALWAYS_INLINE static inline CtcVec3 estimate_normal(const Derivatives *derivatives)
{
    CtcVec3 gradient = derivatives->gradient, tensor[3];
    const float components[] = {gradient.x, gradient.y, gradient.z};
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        tensor[i] = ctc_vec3_add_scaled(ctc_vec3_scale(gradient, components[i]),
                                        multiply_matrix(derivatives->hessian, derivatives->hessian[i]), HESSIAN_WEIGHT);
    /* Power iteration, from the row with the largest diagonal element. */
    CtcVec3 largest = select_vector(tensor[2].z > ctc_max(tensor[0].x, tensor[1].y), tensor[2],
                                    select_vector(tensor[1].y > tensor[0].x, tensor[1], tensor[0]));
    CtcVec3 normal = ctc_vec3_normalize(multiply_matrix(tensor, largest));
    normal = ctc_vec3_normalize(multiply_matrix(tensor, multiply_matrix(tensor, normal)));
    return ctc_vec3_scale(normal, copysignf(1, ctc_vec3_dot(normal, gradient)));
}

CTC_VECTORIZED static void estimate_normals(Batch *batch)
{
    for (int i = 0; i < batch->count; i++) {
        Derivatives derivatives = get_derivatives(batch, i);
        CtcVec3 normal = estimate_normal(&derivatives);
        batch->normals[0][i] = normal.x;
        batch->normals[1][i] = normal.y;
        batch->normals[2][i] = normal.z;
        batch->crevice_hu[i] = derivatives.hessian[0].x + derivatives.hessian[1].y + derivatives.hessian[2].z -
                               ctc_vec3_get_length(derivatives.gradient);
    }
}

static inline CtcVec3 get_normal(const Batch *batch, int i)
{
    return ctc_make_vec3(batch->normals[0][i], batch->normals[1][i], batch->normals[2][i]);
}

/* Raises `peak_hu` of @batch to the maximum of @smoothed along each normal. The search ends at SOLID_PEAK_HU, which
 * ordinary wall reaches at the first offset. */
static void find_peaks(Batch *batch, const CtcVolume *smoothed)
{
    int active[BATCH_SIZE], active_count = batch->count;
    for (int i = 0; i < active_count; i++)
        active[i] = i;
    for (size_t offset = 0; offset < G_N_ELEMENTS(PEAK_OFFSETS) && active_count > 0; offset++) {
        CtcVec3 points[BATCH_SIZE];
        float hu[BATCH_SIZE];
        for (int k = 0; k < active_count; k++)
            points[k] =
                ctc_vec3_add_scaled(batch->positions[active[k]], get_normal(batch, active[k]), PEAK_OFFSETS[offset]);
        ctc_volume_sample_points(smoothed, points, active_count, hu);
        int remaining_count = 0;
        for (int k = 0; k < active_count; k++) {
            int i = active[remaining_count] = active[k];
            batch->peak_hu[i] = ctc_max(batch->peak_hu[i], hu[k]);
            remaining_count += batch->peak_hu[i] < SOLID_PEAK_HU;
        }
        active_count = remaining_count;
    }
}

/* Sets @enhanced_hu for each voxel of @batch from its @hu, @smoothed_hu and lumen @labels. */
CTC_VECTORIZED static void compute_enhanced_hu(const Batch *batch, CtcVec3 gravity, const int *hu,
                                               const int *smoothed_hu, const int *labels, int *restrict enhanced_hu)
{
    for (int i = 0, count = batch->count; i < count; i++) {
        float cosine = ctc_vec3_dot(get_normal(batch, i), gravity);
        float submerged_hu =
            ctc_interpolate_linear(SUBMERGED_MIN_PEAK_HU, SUBMERGED_LEVEL_MIN_PEAK_HU, cosine * cosine);
        float peak_hu = ctc_max(batch->peak_hu[i], labels[i] == CTC_LUMEN_FLUID ? submerged_hu : MIN_PEAK_HU);
        float gain = ctc_max((TARGET_PEAK_HU - CTC_GAS_HU) / (peak_hu - CTC_GAS_HU), 1);
        float weight = ctc_min((SOLID_PEAK_HU - peak_hu) / FADE_RANGE_HU, 1 - batch->crevice_hu[i] / CREVICE_RANGE_HU);
        int blended_hu = ctc_round_hu(
            ctc_interpolate_linear(hu[i], CTC_GAS_HU + gain * (smoothed_hu[i] - CTC_GAS_HU), ctc_clamp(weight, 0, 1)));
        int min_hu = hu[i] < CTC_WALL_HU ? CAP_HU : hu[i];
        enhanced_hu[i] = labels[i] == CTC_NOT_LUMEN ? MAX(blended_hu, min_hu) : blended_hu;
    }
}

/* Appends the voxels of the batch of @enhancement to its band and its changes, and empties the batch. */
static void enhance_batch(Enhancement *enhancement)
{
    Batch *batch = &enhancement->batch;
    const CtcVolume *tile = enhancement->tile;
    const CtcLumen *lumen = enhancement->wall->lumen;
    int hu[BATCH_SIZE] = {}, smoothed_hu[BATCH_SIZE] = {}, labels[BATCH_SIZE] = {}, enhanced_hu[BATCH_SIZE] = {};
    for (int i = 0; i < batch->count; i++) {
        hu[i] = enhancement->wall->field->hu[batch->voxels[i]];
        smoothed_hu[i] = tile->hu[batch->tile_indices[i]];
        labels[i] = lumen->labels[batch->voxels[i]];
    }
    compute_differences(batch, tile->hu);
    estimate_normals(batch);
    find_peaks(batch, tile);
    compute_enhanced_hu(batch, lumen->gravity, hu, smoothed_hu, labels, enhanced_hu);

    CtcWallVoxel band[BATCH_SIZE], changes[BATCH_SIZE];
    guint band_count = 0, change_count = 0;
    for (int i = 0; i < batch->count; i++) {
        band[band_count] = (CtcWallVoxel){batch->voxels[i], hu[i]};
        band_count += labels[i] != CTC_NOT_LUMEN;
        changes[change_count] = (CtcWallVoxel){batch->voxels[i], enhanced_hu[i]};
        change_count += enhanced_hu[i] != hu[i];
    }
    g_array_append_vals(enhancement->band, band, band_count);
    g_array_append_vals(enhancement->changes, changes, change_count);
    batch->count = 0;
}

/* Sets the @wall_labels of @count voxels of a row of @grid. Returns a bit for each that is in or next to the lumen and
 * has partial volume. */
CTC_VECTORIZED static uint64_t classify_row(uint8_t *restrict wall_labels, const uint8_t *restrict labels,
                                            const int16_t *restrict smoothed_hu, int count, const CtcGrid *grid)
{
    ptrdiff_t row = grid->nx, slice = row * grid->ny;
    uint8_t is_partial[TILE_SIDE] = {};
    for (int x = 0; x < count; x++) {
        uint8_t nearby_labels = labels[x] | labels[x - 1] | labels[x + 1] | labels[x - row] | labels[x + row] |
                                labels[x - slice] | labels[x + slice];
        uint8_t is_above_gas = smoothed_hu[x] > CLEAR_HU;
        wall_labels[x] = labels[x] != CTC_NOT_LUMEN ? CTC_WALL_CLEAR + is_above_gas : CTC_WALL_SOLID;
        is_partial[x] = (nearby_labels != CTC_NOT_LUMEN) & is_above_gas;
    }
    return ctc_pack_label_row(is_partial, TILE_SIDE, true);
}

static CtcBox dilate_box(CtcBox box)
{
    return (CtcBox){{box.low[0] - 1, box.low[1] - 1, box.low[2] - 1},
                    {box.high[0] + 1, box.high[1] + 1, box.high[2] + 1}};
}

/* Sets the labels of @box, which fits into a tile, and enhances its voxels. */
static void enhance_box(Enhancement *enhancement, CtcBox box)
{
    const CtcWall *wall = enhancement->wall;
    const CtcGrid *grid = &wall->field->grid;
    const CtcVolume *smoothed = enhancement->tile;
    Batch *batch = &enhancement->batch;
    int low_x = box.low[0] - TILE_HALO, low_y = box.low[1] - TILE_HALO, low_z = box.low[2] - TILE_HALO;
    CtcBox tile_box = {{low_x, low_y, low_z}, {low_x + TILE_ROW, low_y + TILE_ROW, low_z + TILE_SLICES}};
    ctc_volume_smooth_box(wall->field, tile_box, smoothed->hu);
    for (int z = box.low[2]; z < box.high[2]; z++)
        for (int y = box.low[1]; y < box.high[1]; y++) {
            int tile_y = y - low_y, tile_z = z - low_z;
            size_t row = ctc_grid_get_index(grid, box.low[0], y, z),
                   tile_row = ctc_grid_get_index(&smoothed->grid, TILE_HALO, tile_y, tile_z);
            uint64_t bits = classify_row(wall->mask->labels + row, wall->lumen->labels + row, smoothed->hu + tile_row,
                                         box.high[0] - box.low[0], grid);
            int count = batch->count;
            for (; bits != 0; bits &= bits - 1, count++) {
                int x = __builtin_ctzll(bits);
                batch->voxels[count] = row + x;
                batch->tile_indices[count] = tile_row + x;
                batch->positions[count] = ctc_make_vec3(TILE_HALO + x, tile_y, tile_z);
            }
            batch->count = count;
            if (count > BATCH_SIZE - TILE_SIDE)
                enhance_batch(enhancement);
        }
    enhance_batch(enhancement);
}

/* Enhances the tiles of @slab that are in or next to the lumen. The border of the grid is left out. */
static void enhance_slab(Enhancement *enhancement, int slab)
{
    const CtcGrid *grid = &enhancement->wall->field->grid;
    CtcBox box = {.low[2] = MAX(slab * CTC_WALL_SLAB_SLICES, 1),
                  .high[2] = MIN((slab + 1) * CTC_WALL_SLAB_SLICES, grid->nz - 1)};
    for (box.low[1] = 1; box.low[1] < grid->ny - 1 && box.low[2] < box.high[2]; box.low[1] = box.high[1]) {
        box.high[1] = MIN(box.low[1] + TILE_SIDE, grid->ny - 1);
        g_autofree uint8_t *labels = ctc_merge_label_rows(enhancement->wall->lumen->labels, grid, dilate_box(box));
        for (box.low[0] = 1; box.low[0] < grid->nx - 1; box.low[0] = box.high[0]) {
            box.high[0] = MIN(box.low[0] + TILE_SIDE, grid->nx - 1);
            if (ctc_merge_labels(labels, dilate_box(box)) != CTC_NOT_LUMEN)
                enhance_box(enhancement, box);
        }
    }
}

/* Appends to @bridges the voxels between @voxel and the wall, along each axis on which the two are nearly joined. */
static void find_bridges(const CtcWall *wall, uint32_t voxel, CtcRegion *bridges)
{
    const CtcMask *mask = wall->mask;
    for (int face = 0; face < CTC_FACE_COUNT; face++) {
        uint32_t path[MAX_BRIDGE_LENGTH + 1] = {voxel + mask->face_offsets[face]};
        int length = 0;
        for (; length < MAX_BRIDGE_LENGTH && mask->labels[path[length]] == CTC_WALL_PARTIAL &&
               wall->field->hu[path[length]] >= BRIDGE_MIN_HU;
             length++)
            path[length + 1] = path[length] + mask->face_offsets[face];
        if (mask->labels[path[length]] == CTC_WALL_SOLID)
            g_array_append_vals(bridges, path, length);
    }
}

/* Labels the lumen that @changes turn into wall as RAISED. @user_data is the CtcWall. */
static void mark_raised_voxels(int, const CtcWallVoxel *changes, size_t count, void *user_data)
{
    uint8_t *labels = ((CtcWall *)user_data)->mask->labels;
    for (size_t i = 0; i < count; i++)
        if (changes[i].hu >= CTC_WALL_HU && labels[changes[i].index] != CTC_WALL_SOLID)
            labels[changes[i].index] = RAISED;
}

/* A fold is attached to the wall, whereas noise and streaks float in the lumen. The wall's own edge hides the base of
 * a faint fold from the enhancement, so that gap is bridged. Appends the raised region at @seed, if it is attached, and
 * its bridges to @solid. */
static void collect_attached_region(CtcWall *wall, size_t seed, CtcRegion *solid)
{
    g_autoptr(CtcRegion) region = ctc_mask_find_next_region(wall->mask, &seed, RAISED, FLOATING);
    guint previous_count = solid->len;
    for (size_t i = 0; i < region->len && region->len >= FOLD_MIN_VOXELS; i++)
        find_bridges(wall, ctc_region_get_voxel(region, i), solid);
    if (solid->len > previous_count || ctc_mask_count_contacts(wall->mask, region, CTC_WALL_SOLID) > 0)
        g_array_append_vals(solid, region->data, region->len);
}

/* Applies @changes, except where they float. @user_data is the CtcWall. */
static void apply_changes(int, const CtcWallVoxel *changes, size_t count, void *user_data)
{
    const CtcWall *wall = user_data;
    for (size_t i = 0; i < count; i++)
        if (wall->mask->labels[changes[i].index] == FLOATING)
            wall->mask->labels[changes[i].index] = CTC_WALL_PARTIAL;
        else
            wall->field->hu[changes[i].index] = changes[i].hu;
}

static void apply_attached_changes(CtcWall *wall, const CtcWallSlabs *changes)
{
    ctc_wall_slabs_process(changes, mark_raised_voxels, wall);
    g_autoptr(CtcRegion) solid = ctc_region_new();
    for (int slab = 0; slab < changes->count; slab++)
        for (guint i = 0; i < changes->voxels[slab]->len; i++) {
            CtcWallVoxel change = g_array_index(changes->voxels[slab], CtcWallVoxel, i);
            if (change.hu >= CTC_WALL_HU && wall->mask->labels[change.index] == RAISED)
                collect_attached_region(wall, change.index, solid);
        }
    ctc_mask_fill_region(wall->mask, solid, CTC_WALL_SOLID);
    ctc_wall_slabs_process(changes, apply_changes, wall);
}

CtcWallSlabs *ctc_wall_enhance_folds(CtcWall *wall)
{
    CtcWallSlabs *band = ctc_wall_slabs_new(&wall->field->grid);
    g_autoptr(CtcWallSlabs) changes = ctc_wall_slabs_new(&wall->field->grid);
#pragma omp parallel for schedule(dynamic)
    for (int slab = 0; slab < band->count; slab++) {
        g_autoptr(CtcVolume) tile = ctc_volume_new(&(CtcGrid){.nx = TILE_ROW, .ny = TILE_ROW, .nz = TILE_SLICES});
        enhance_slab(&(Enhancement){wall, tile, band->voxels[slab], .changes = changes->voxels[slab]}, slab);
    }
    apply_attached_changes(wall, changes);
    return band;
}
