/* Finds where tagging adjoins gas with no wall in between. Bone and tagged small bowel always lie behind a wall. */
#include "Engine/Cleansing/fluid.h"

#include <string.h>

#include "Engine/Image/kernel.h"

/* The table is horizontal, so gravity is along x or y: one of the first four faces. */
constexpr int GRAVITY_FACE_COUNT = 4;
constexpr int PROFILE_VOXELS = 7;
/* At 2 mm behind a bare surface, tagging reaches this fraction of its full attenuation; behind a 2 mm wall, only
 * half. Blurred scans reach the second, lower fraction, which is accepted only where the surface is as flat as a
 * fluid level. */
constexpr float BARE_FRACTION = 0.8f;
constexpr float BARE_LEVEL_FRACTION = 0.65f;
constexpr int LEVEL_RADIUS_VOXELS = 2;
constexpr float LEVEL_FLATNESS_VOXELS = 0.3f;
/* The minimum area of fluid level, in square millimeters, from which gravity is estimated. */
constexpr int MIN_LEVEL_VOXELS = 12;

/* The attenuation profile behind a gas surface, toward one face. */
typedef struct {
    float surface;          /* the surface's distance in voxels from the last gas voxel */
    float near_hu, deep_hu; /* the maximum within 2 mm of the surface, and the mean at about 4 mm */
    int peak;               /* the index of the brightest of voxels 1 to 3 */
    int16_t hu[PROFILE_VOXELS];
} Profile;

/* A gas voxel's surface toward `face`. The `value` of a seed is 0 if the surface gives none. */
typedef struct {
    CtcFloodVoxel coating_seed, pool_seed;
    float blur_mm; /* 0 unless `is_level` */
    uint8_t face;
    bool is_level;
} Surface;

static float sample_profile(const Profile *profile, float depth)
{
    float position = profile->surface + depth;
    return ctc_interpolate_linear(profile->hu[(int)position], profile->hu[(int)position + 1], position - (int)position);
}

/* `gas` must be a gas voxel, and its neighbor toward `face` must not be. */
static Profile read_profile(const CtcVolume *ct, CtcFloodVoxel gas, int face)
{
    Profile profile = {.peak = 1};
    for (int i = 0; i < PROFILE_VOXELS; i++)
        profile.hu[i] = ctc_flood_get_neighbor_hu(ct, gas, face, i);
    for (int i = 2; i <= 3; i++)
        if (profile.hu[i] > profile.hu[profile.peak])
            profile.peak = i;
    profile.surface = (float)(CTC_WALL_HU - profile.hu[0]) / (profile.hu[1] - profile.hu[0]);
    profile.near_hu = ctc_max(profile.hu[2], sample_profile(&profile, 2));
    profile.deep_hu = (sample_profile(&profile, 3.5f) + sample_profile(&profile, 4.5f)) / 2;
    return profile;
}

/* Returns whether the gas surface is at the same depth LEVEL_RADIUS_VOXELS away in all four lateral directions. */
static bool is_flat(const CtcVolume *ct, CtcFloodVoxel gas, int face, const Profile *profile)
{
    float tolerance_hu = LEVEL_FLATNESS_VOXELS * (profile->hu[1] - profile->hu[0]);
    for (int side = 0; side < CTC_FACE_COUNT; side++) {
        if (side / 2 == face / 2)
            continue;
        CtcFloodVoxel neighbor = ctc_flood_get_neighbor(&ct->grid, gas, side, LEVEL_RADIUS_VOXELS);
        float hu = ctc_interpolate_linear(ctc_flood_get_neighbor_hu(ct, neighbor, face, 0),
                                          ctc_flood_get_neighbor_hu(ct, neighbor, face, 1), profile->surface);
        if (fabsf(hu - CTC_WALL_HU) > tolerance_hu)
            return false;
    }
    return true;
}

/* The squared differences along a Gaussian edge sum to its squared height divided by 2 sigma sqrt(pi). Finite
 * differences add 1/12 to the variance. */
static float estimate_blur_mm(const Profile *profile)
{
    float sum_of_squares = powf(profile->hu[0] - CTC_GAS_HU, 2);
    for (int i = 0; i < 4; i++)
        sum_of_squares += powf(profile->hu[i + 1] - profile->hu[i], 2);
    float sigma = powf(profile->deep_hu - CTC_GAS_HU, 2) / (2 * sqrtf(G_PI) * sum_of_squares);
    return sqrtf(ctc_max(sigma * sigma - 1.0f / 12, 0)) * CTC_WORKING_SPACING_MM;
}

static bool is_tagging(float hu)
{
    return hu >= CTC_MIN_TAGGING_HU && hu <= CTC_MAX_TAGGING_HU;
}

static CtcFloodVoxel make_seed(const CtcGrid *grid, CtcFloodVoxel gas, int face, int depth, float hu)
{
    CtcFloodVoxel seed = ctc_flood_get_neighbor(grid, gas, face, depth);
    seed.value = ctc_round_hu(hu);
    return seed;
}

static Surface classify_surface(const CtcVolume *ct, CtcFloodVoxel gas, int face)
{
    Surface surface = {.face = face};
    Profile profile = read_profile(ct, gas, face);
    bool is_bare = profile.near_hu >=
                   ctc_interpolate_tagging_hu(ctc_max(profile.deep_hu, profile.hu[profile.peak]), BARE_FRACTION);
    /* A bright layer with gas behind it is the rectal tube, or a thin fold that cleansing would perforate. */
    if (is_bare && is_tagging(profile.hu[profile.peak]) && profile.deep_hu > CTC_WALL_HU)
        surface.coating_seed = make_seed(&ct->grid, gas, face, profile.peak, profile.hu[profile.peak]);
    if (face >= GRAVITY_FACE_COUNT || !is_tagging(profile.deep_hu))
        return surface;
    surface.is_level = profile.near_hu >= ctc_interpolate_tagging_hu(profile.deep_hu, BARE_LEVEL_FRACTION) &&
                       is_flat(ct, gas, face, &profile);
    surface.blur_mm = surface.is_level ? estimate_blur_mm(&profile) : 0;
    if (is_bare || surface.is_level)
        surface.pool_seed = make_seed(&ct->grid, gas, face, 4, profile.deep_hu);
    return surface;
}

/* Sets a bit in `face_masks` for each face toward which a gas voxel of `run` adjoins bright material. Returns whether
 * it set any. */
CTC_VECTORIZED static bool find_bright_faces(const CtcVolume *ct, CtcRun run, int16_t *restrict face_masks)
{
    CtcWindowBuffer buffer;
    const CtcWindow window = ctc_run_get_window(run, ct, &buffer);
    int16_t combined_mask = 0;
#pragma omp simd reduction(| : combined_mask)
    for (int i = 0; i < CTC_MAX_RUN_LENGTH; i++) {
        const int16_t *hu = window.hu + i;
        int16_t mask = 0;
#pragma GCC unroll 6
        for (int face = 0; face < CTC_FACE_COUNT; face++) {
            ptrdiff_t offset = window.face_offsets[face];
            int16_t behind_hu = MAX(hu[2 * offset], hu[3 * offset]);
            mask |= ((hu[offset] >= CTC_WALL_HU) & (behind_hu >= CTC_MIN_TAGGING_HU)) ? 1 << face : 0;
        }
        combined_mask |= face_masks[i] = *hu < CTC_WALL_HU ? mask : 0;
    }
    return combined_mask != 0;
}

static void classify_run(const CtcLumen *lumen, CtcRun run, GArray *surfaces)
{
    int16_t face_masks[CTC_MAX_RUN_LENGTH];
    if (!find_bright_faces(lumen->ct, run, face_masks))
        return;
    const uint8_t *labels = lumen->labels + ctc_run_get_index(&lumen->ct->grid, run);
    for (int i = 0; i < run.length; i++)
        for (int mask = labels[i] == CTC_LUMEN_GAS ? face_masks[i] : 0; mask != 0; mask &= mask - 1) {
            Surface surface =
                classify_surface(lumen->ct, (CtcFloodVoxel){run.x + i, run.y, run.z, 0}, __builtin_ctz(mask));
            if (surface.coating_seed.value != 0 || surface.pool_seed.value != 0)
                g_array_append_val(surfaces, surface);
        }
}

/* Returns a new array of the Surface elements in slice `z` that give a seed. */
static GArray *classify_slice(const CtcLumen *lumen, int z)
{
    const CtcGrid *grid = &lumen->ct->grid;
    GArray *surfaces = g_array_new(false, false, sizeof(Surface));
    const uint8_t *first = lumen->labels + ctc_grid_get_index(grid, 0, 0, z),
                  *end = first + ctc_grid_get_index(grid, 0, 0, 1);
    for (const uint8_t *gas = first; (gas = memchr(gas, CTC_LUMEN_GAS, end - gas)) != nullptr;) {
        int offset = (int)(gas - first), x = offset % grid->nx;
        CtcRun run = {x, offset / grid->nx, z, MIN(CTC_MAX_RUN_LENGTH, grid->nx - x)};
        classify_run(lumen, run, surfaces);
        gas += run.length;
    }
    return surfaces;
}

static GArray *classify_surfaces(const CtcLumen *lumen)
{
    int slice_count = lumen->ct->grid.nz;
    g_autofree GArray **slices = g_new(GArray *, slice_count);
#pragma omp parallel for schedule(dynamic, 8)
    for (int z = 0; z < slice_count; z++)
        slices[z] = classify_slice(lumen, z);
    return ctc_concatenate_arrays(slices, slice_count, sizeof(Surface));
}

CtcFluidSeeds ctc_fluid_find_seeds(const CtcLumen *lumen)
{
    CtcFluidSeeds seeds = {.pools = g_array_new(false, false, sizeof(CtcFloodVoxel)),
                           .coatings = g_array_new(false, false, sizeof(CtcFloodVoxel)),
                           .gravity_face = -1};
    g_autoptr(GArray) surfaces = classify_surfaces(lumen);
    int level_voxels[CTC_FACE_COUNT] = {}, gravity_face = 0;
    float blur_sums_mm[CTC_FACE_COUNT] = {};
    for (guint i = 0; i < surfaces->len; i++) {
        const Surface *surface = &g_array_index(surfaces, Surface, i);
        level_voxels[surface->face] += surface->is_level;
        blur_sums_mm[surface->face] += surface->blur_mm;
    }
    for (int face = 1; face < GRAVITY_FACE_COUNT; face++)
        if (level_voxels[face] > level_voxels[gravity_face])
            gravity_face = face;
    if (level_voxels[gravity_face] < MIN_LEVEL_VOXELS)
        return seeds;
    seeds.gravity_face = gravity_face;
    seeds.blur_mm = blur_sums_mm[gravity_face] / level_voxels[gravity_face];
    for (guint i = 0; i < surfaces->len; i++) {
        const Surface *surface = &g_array_index(surfaces, Surface, i);
        if (surface->coating_seed.value != 0)
            g_array_append_val(seeds.coatings, surface->coating_seed);
        if (surface->pool_seed.value != 0 && surface->face == gravity_face)
            g_array_append_val(seeds.pools, surface->pool_seed);
    }
    return seeds;
}

void ctc_fluid_seeds_clear(CtcFluidSeeds *seeds)
{
    g_array_unref(seeds->pools);
    g_array_unref(seeds->coatings);
}
