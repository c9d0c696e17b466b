/* The steps of cleansing and their shared types. The entry point is in cleanse.h. */
#pragma once

#include "Engine/Cleansing/voxel_run.h"
#include "Engine/Image/field.h"
#include "Engine/Lumen/lumen.h"

G_BEGIN_DECLS

/* Depths and steps are both voxels and millimeters, because the working spacing is 1 mm. */

/* The attenuation range of tagging. Weaker fluid is indistinguishable from tissue at low dose; only metal is brighter.
 */
constexpr int CTC_MIN_TAGGING_HU = 170;
constexpr int CTC_MAX_TAGGING_HU = 2200;

/* Loops prefetch the voxels of the element that lies this far ahead. */
constexpr int CTC_PREFETCH_DISTANCE = 8;

/* Flags that occupy the bits of a label above its CtcLumenLabel during cleansing. */
enum : uint8_t {
    CTC_LABEL_MASK = 0x03,
    CTC_FLAG_ZONE = 0x04,    /* tagged, or within the blur of tagging; the rest of the zone is fringe */
    CTC_FLAG_POOL = 0x08,    /* far enough inside a pool to have its true attenuation */
    CTC_FLAG_FRINGE = 0x10,  /* at the zone's boundary or behind a wall, where high attenuation has another source */
    CTC_FLAG_SURFACE = 0x20, /* at the interface of tagging and gas */
    CTC_FLAG_EXTRACOLONIC = 0x40, /* gas outside the colon */
    CTC_FLAG_SEED = 0x80,         /* a seed of the current region growing */
};

/** A voxel in a flood fill, with a value that propagates to its neighbors. */
typedef struct {
    int16_t x, y, z, value;
} CtcFloodVoxel;

/** Returns the linear index of @voxel in @grid. */
static inline size_t ctc_flood_get_index(const CtcGrid *grid, CtcFloodVoxel voxel)
{
    return ctc_grid_get_index(grid, voxel.x, voxel.y, voxel.z);
}

/** Returns @voxel moved by @steps toward @face (0 to 5: -x, +x, -y, +y, -z, +z), clamped to @grid. */
static inline CtcFloodVoxel ctc_flood_get_neighbor(const CtcGrid *grid, CtcFloodVoxel voxel, int face, int steps)
{
    int offset = face % 2 ? steps : -steps;
    if (face < 2)
        voxel.x = CLAMP(voxel.x + offset, 0, grid->nx - 1);
    else if (face < 4)
        voxel.y = CLAMP(voxel.y + offset, 0, grid->ny - 1);
    else
        voxel.z = CLAMP(voxel.z + offset, 0, grid->nz - 1);
    return voxel;
}

/** Returns the index offset from @voxel to its neighbor toward @face, or 0 if that lies outside @grid. */
static inline ptrdiff_t ctc_flood_get_face_offset(const CtcGrid *grid, CtcFloodVoxel voxel, int face)
{
    int coordinate = face < 2 ? voxel.x : face < 4 ? voxel.y : voxel.z;
    int size = face < 2 ? grid->nx : face < 4 ? grid->ny : grid->nz;
    ptrdiff_t stride = face < 2 ? 1 : face < 4 ? grid->nx : (ptrdiff_t)grid->nx * grid->ny;
    return face % 2 ? (coordinate < size - 1 ? stride : 0) : (coordinate > 0 ? -stride : 0);
}

/** Returns the attenuation in @volume at ctc_flood_get_neighbor() of @voxel, @face and @steps. */
static inline int16_t ctc_flood_get_neighbor_hu(const CtcVolume *volume, CtcFloodVoxel voxel, int face, int steps)
{
    return volume->hu[ctc_flood_get_index(&volume->grid, ctc_flood_get_neighbor(&volume->grid, voxel, face, steps))];
}

/** Returns the attenuation at @fraction of the range from tissue to @tagging_hu. */
static inline float ctc_interpolate_tagging_hu(float tagging_hu, float fraction)
{
    return ctc_interpolate_linear(CTC_TISSUE_HU, tagging_hu, fraction);
}

/** Starts to load the voxels of @run in @lumen. Consecutive runs are too far apart for the CPU to predict. */
static inline void ctc_fluid_prefetch_run(const CtcLumen *lumen, CtcRun run)
{
    size_t index = ctc_run_get_index(&lumen->ct->grid, run);
    __builtin_prefetch(lumen->labels + index);
    __builtin_prefetch(lumen->ct->hu + index);
    __builtin_prefetch(lumen->cleansed->hu + index);
}

/** The voxels where tagging adjoins gas: arrays of CtcFloodVoxel whose `value` is the tagging's attenuation. */
typedef struct {
    GArray *pools;    /* under fluid levels */
    GArray *coatings; /* in films, puddles and stool */
    int gravity_face; /* the face that gravity points to; -1 if there is no fluid level, and the seeds are unusable */
    float blur_mm;    /* the standard deviation of the blur across the fluid levels */
} CtcFluidSeeds;

/** Returns the seeds in @lumen; release them with ctc_fluid_seeds_clear(). */
[[nodiscard]] CtcFluidSeeds ctc_fluid_find_seeds(const CtcLumen *lumen);
void ctc_fluid_seeds_clear(CtcFluidSeeds *seeds);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CtcFluidSeeds, ctc_fluid_seeds_clear)

/**
 * Grows the pools of @seeds on one thread, and flags them in the labels of @lumen. Returns a new array of their
 * CtcFloodVoxel, which may be empty.
 */
[[nodiscard]] GArray *ctc_fluid_grow_pools(CtcLumen *lumen, const CtcFluidSeeds *seeds);

/** The attenuation of the tagging is mapped at a resolution that is coarser than a polyp and finer than a pool. */
constexpr int CTC_TAGGING_MAP_STEP = 4;
constexpr float CTC_TAGGING_MAP_SPACING_MM = CTC_TAGGING_MAP_STEP * CTC_WORKING_SPACING_MM;

/** The tagging in the pools. */
typedef struct {
    float mean_hu;
    float relative_noise;    /* its standard deviation, divided by the contrast of tagging and tissue */
    CtcField *pool_fraction; /* the local volume fraction of pools */
    CtcField *weighted_hu;   /* that fraction multiplied by their attenuation */
} CtcTagging;

/**
 * Returns the tagging in the @pools of @lumen, which must not be empty; release it with ctc_tagging_clear(). Removes
 * all voxels from @pools but those of their boundary.
 */
[[nodiscard]] CtcTagging ctc_fluid_measure_tagging(const CtcLumen *lumen, GArray *pools);
void ctc_tagging_clear(CtcTagging *tagging);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CtcTagging, ctc_tagging_clear)

/**
 * Grows the pools of @lumen and the coatings of @seeds into the zone to cleanse, and flags it in the labels. @boundary
 * holds the pools' boundary voxels, and more voxels are appended to it. @lumen needs `tagging_hu`. Release the result
 * with ctc_run_set_clear().
 */
[[nodiscard]] CtcRunSet ctc_fluid_grow_zone(CtcLumen *lumen, GArray *boundary, const CtcFluidSeeds *seeds);

/** The maximum number of runs in one call of ctc_fluid_estimate_gas_free_hu(). */
constexpr int CTC_MAX_SURFACE_RUNS = 32;

/**
 * Writes to @gas_free_hu, for each voxel of the @run_count @runs of @lumen, the attenuation that it would have without
 * its gas fraction, or NAN if it is not at a gas interface. Each run takes CTC_MAX_RUN_LENGTH elements. @blur_mm is the
 * standard deviation of the scan's blur.
 */
void ctc_fluid_estimate_gas_free_hu(const CtcLumen *lumen, const CtcRun *runs, int run_count, float blur_mm,
                                    float *gas_free_hu);

/** Replaces the @tagging in @zone with gas in `cleansed` of @lumen. @blur_mm is that of CtcFluidSeeds. */
void ctc_fluid_unmix_zone(CtcLumen *lumen, const CtcRunSet *zone, const CtcTagging *tagging, float blur_mm);

/**
 * Removes the waterline artifact, perpendicular to @gravity_face, and amplified noise from @zone in `cleansed` of
 * @lumen. @relative_noise is that of CtcTagging.
 */
void ctc_fluid_smooth_zone(CtcLumen *lumen, const CtcRunSet *zone, int gravity_face, float relative_noise);

/** Replaces the flags of @zone in @lumen with labels, on the voxels that cleansing has connected to gas or a pool. */
void ctc_fluid_label_zone(CtcLumen *lumen, const CtcRunSet *zone);

G_END_DECLS
