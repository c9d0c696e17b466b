/* Measures the single-threaded time and memory per proposal of a series, and prints them as JSON. */
#include <malloc.h>
#include <stdio.h>

#include "Engine/Analysis/thread_count.h"
#include "Engine/Centerline/lumen_extraction.h"
#include "Engine/Detection/prediction.h"
#include "Engine/Detection/proposal_set.h"
#include "Engine/Dicom/catalog.h"

/* Seeds are partitioned by whole slabs, so that the seeds of one lesion still merge into one proposal. */
constexpr int SLAB_MM = 10;
constexpr int PART_COUNT = 10; /* each part has every tenth slab */
constexpr int MAP_COUNT = 200;

static double measure_heap_bytes(void)
{
    struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
}

/* GLib rounds an array's capacity up to a power of two. The untouched pages use no physical memory. */
static double measure_untouched_bytes(const GArray *samples)
{
    return (double)(malloc_usable_size(samples->data) - samples->len * sizeof(CtcSample));
}

static GArray *find_seeds_in_slabs(const CtcPyramid *pyramid, int first_part, int part_count)
{
    g_autoptr(GArray) all_seeds = ctc_find_seeds(pyramid);
    GArray *seeds = g_array_new(false, false, sizeof(CtcSeed));
    for (guint i = 0; i < all_seeds->len; i++) {
        const CtcSeed *seed = &g_array_index(all_seeds, CtcSeed, i);
        float slab_index = floorf(seed->point_mm.z / SLAB_MM);
        int part = (int)(slab_index - PART_COUNT * floorf(slab_index / PART_COUNT));
        g_array_append_vals(seeds, seed, part >= first_part && part < first_part + part_count);
    }
    return seeds;
}

static double measure_seconds_per_map(const CtcProposalSet *set)
{
    g_autofree CtcHeightMap *map = g_new(CtcHeightMap, 1);
    g_autoptr(GTimer) timer = g_timer_new();
    for (guint i = 0; i < MAP_COUNT; i++) {
        guint index = i * set->proposals->len / MAP_COUNT;
        const CtcProposal *proposal = set->proposals->pdata[index];
        ctc_sample_render_height_map(&g_array_index(set->samples, CtcSample, index), set->pyramid->lumen->cleansed,
                                     &proposal->surface.frame, map);
    }
    return g_timer_elapsed(timer, nullptr) / MAP_COUNT;
}

/* Measures the steps from seeds to detections for @part_count parts from @first_part. With 0 parts there are no seeds,
 * and only the wall map runs. */
static void print_costs(const CtcLumen *lumen, const CtcAnatomy *anatomy, const CtcModel *model, int first_part,
                        int part_count)
{
    CtcPyramid *pyramid = ctc_pyramid_new(lumen);
    g_autoptr(GArray) seeds = find_seeds_in_slabs(pyramid, first_part, part_count);
    double bytes_before = measure_heap_bytes();
    g_autoptr(GTimer) timer = g_timer_new();
    g_autoptr(CtcProposalSet) set =
        ctc_proposal_set_new(pyramid, seeds, anatomy, ctc_model_get_wall_network(model), true);
    g_autoptr(GArray) passed = ctc_model_screen_samples(model, set->samples, CTC_CLASSIFIER_FUSED);
    for (guint i = 0; i < passed->len; i++)
        ctc_proposal_set_add_third_stage_features(set, g_array_index(passed, int, i));
    g_array_unref(ctc_model_predict_subset(model, set->samples, passed, CTC_CLASSIFIER_FUSED));
    double seconds = g_timer_elapsed(timer, nullptr),
           bytes = measure_heap_bytes() - bytes_before - measure_untouched_bytes(set->samples);
    printf("{\"count\": %u, \"passed\": %u, \"seconds\": %g, \"bytes\": %g, \"mapSeconds\": %g}\n", set->samples->len,
           passed->len, seconds, bytes, part_count == PART_COUNT ? measure_seconds_per_map(set) : 0);
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = nullptr;
    g_autoptr(CtcModel) model = argc == 2 ? ctc_model_load(nullptr, &error) : nullptr;
    g_autoptr(CtcVolume) scan = model != nullptr ? ctc_volume_read(argv[1], &error) : nullptr;
    g_autoptr(CtcLumen) lumen = scan != nullptr ? ctc_lumen_extract(scan, false, &error) : nullptr;
    if (lumen == nullptr) {
        fprintf(stderr, "%s\n", error != nullptr ? error->message : "Usage: benchmark-candidates SERIES_DIR");
        return EXIT_FAILURE;
    }
    g_autoptr(CtcAnatomy) anatomy = ctc_anatomy_trace(lumen);
    ctc_set_thread_count(1);
    print_costs(lumen, anatomy, model, 0, 0);
    print_costs(lumen, anatomy, model, 0, PART_COUNT);
    for (int part = 0; part < PART_COUNT; part++)
        print_costs(lumen, anatomy, model, part, 1);
    return EXIT_SUCCESS;
}
