#include "Engine/Cleansing/cleanse.h"

#include <string.h>

#include "Engine/Cleansing/fluid.h"

/* Several huge pages, so that two threads seldom wait for the same page fault. */
constexpr int COPY_CHUNK_SLICES = 24;

/* Returns the pools, as ctc_fluid_grow_pools() does. Meanwhile the other threads copy `ct` to `copy`. */
static GArray *grow_pools_and_copy(CtcLumen *lumen, const CtcFluidSeeds *seeds, CtcVolume *copy)
{
    const CtcVolume *ct = lumen->ct;
    size_t slice_size = ctc_grid_get_index(&ct->grid, 0, 0, 1);
    GArray *pools = nullptr;
#pragma omp parallel
    {
#pragma omp single nowait
        pools = ctc_fluid_grow_pools(lumen, seeds);
#pragma omp for schedule(dynamic, COPY_CHUNK_SLICES)
        for (int z = 0; z < ct->grid.nz; z++) {
            copy->missing[z] = ct->missing[z];
            memcpy(copy->hu + z * slice_size, ct->hu + z * slice_size, slice_size * sizeof *ct->hu);
        }
    }
    return pools;
}

void ctc_lumen_cleanse(CtcLumen *lumen)
{
    lumen->cleansed = lumen->ct;
    g_auto(CtcFluidSeeds) seeds = ctc_fluid_find_seeds(lumen);
    if (seeds.gravity_face < 0)
        return;
    lumen->gravity = ctc_make_vec3((seeds.gravity_face == 1) - (seeds.gravity_face == 0),
                                   (seeds.gravity_face == 3) - (seeds.gravity_face == 2), 0);
    g_autoptr(CtcVolume) copy = ctc_volume_new(&lumen->ct->grid);
    g_autoptr(GArray) pools = grow_pools_and_copy(lumen, &seeds, copy);
    /* Without a pool, a bright object in the colon is the rectal tube or a clip. */
    if (pools->len == 0)
        return;
    lumen->cleansed = g_steal_pointer(&copy);
    g_auto(CtcTagging) tagging = ctc_fluid_measure_tagging(lumen, pools);
    lumen->tagging_hu = tagging.mean_hu;
    g_auto(CtcRunSet) zone = ctc_fluid_grow_zone(lumen, pools, &seeds);
    ctc_fluid_unmix_zone(lumen, &zone, &tagging, seeds.blur_mm);
    ctc_fluid_smooth_zone(lumen, &zone, seeds.gravity_face, tagging.relative_noise);
    ctc_fluid_label_zone(lumen, &zone);
    /* Cleansing may have changed the slices that the missing ones replicate. */
    ctc_volume_fill_missing_slices(lumen->cleansed);
}
