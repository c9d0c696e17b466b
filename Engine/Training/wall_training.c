#include "Engine/Training/wall_training.h"

#include "Engine/Base/error.h"
#include "Engine/Simulation/Augmentation/scan_transform.h"
#include "Engine/Training/case_scan.h"
#include "Engine/Training/wall_labels.h"
#include "Engine/WallMap/wall_inputs.h"

/* Each node is seen about 35 times. A crop is about 8 cm of colon. */
constexpr int STEPS_PER_CASE = 400;
constexpr guint CROP_NODE_COUNT = 3000;
constexpr float LEARNING_RATE = 0.004f;
constexpr float INPUT_JITTER = 0.25f;

static void labeled_graph_clear(void *data)
{
    CtcLabeledGraph *labeled = data;
    ctc_graph_free(labeled->graph);
    g_free(labeled->inputs);
    g_free(labeled->labels);
}

static bool append_labeled_graph(GArray *graphs, CtcCase *scan_case, CtcSynthesisOptions synthesis,
                                 CtcVolumeCache *volume_cache, GError **error)
{
    g_autoptr(GPtrArray) masks = g_ptr_array_new_with_free_func((GDestroyNotify)ctc_inserted_mask_free);
    synthesis.implants.inserted_masks = masks;
    g_autoptr(CtcLumen) lumen = ctc_case_extract_lumen(scan_case, synthesis, volume_cache, error);
    if (lumen == nullptr)
        return false;
    g_autoptr(CtcPyramid) pyramid = ctc_pyramid_new(lumen);
    g_autoptr(CtcWallMesh) mesh = ctc_wall_mesh_new(pyramid);
    if (mesh->graph->count == 0)
        return true;
    bool is_mirrored = synthesis.transformed && ctc_sample_scan_transform(scan_case->seed).mirrored;
    CtcLabeledGraph labeled = {.inputs = ctc_wall_mesh_compute_inputs(mesh, pyramid),
                               .labels =
                                   ctc_wall_mesh_create_labels(mesh, masks, is_mirrored, scan_case->ground_truths)};
    labeled.graph = g_steal_pointer(&mesh->graph);
    g_array_append_val(graphs, labeled);
    return true;
}

static GArray *extract_labeled_graphs(const CtcCohort *cohort, const GPtrArray *cases,
                                      const CtcSynthesisOptions *synthesis)
{
    GArray *graphs = g_array_new(false, false, sizeof(CtcLabeledGraph));
    g_array_set_clear_func(graphs, labeled_graph_clear);
    g_auto(CtcVolumeCache) volume_cache = {};
    for (guint i = 0; i < cases->len; i++) {
        CtcCase *scan_case = cases->pdata[i];
        g_autoptr(GError) cause = nullptr;
        bool is_labeled = append_labeled_graph(graphs, scan_case, *synthesis, &volume_cache, &cause);
        ctc_cohort_log_message(cohort, "[%u/%u] wall of %s: %s", i + 1, cases->len,
                               scan_case->stack != nullptr ? scan_case->series_uid : "a phantom",
                               is_labeled ? "labelled" : cause->message);
    }
    return graphs;
}

static GPtrArray *plan_wall_cases(const CtcCohort *cohort, CtcAugmentationConfig config, int round_count)
{
    config.round_count = round_count;
    config.synthesis.implants.seed = ~config.synthesis.implants.seed;
    GPtrArray *cases = ctc_cohort_plan_cases(cohort, &config);
    for (guint i = cases->len; i-- > 0;) {
        const CtcCase *scan_case = cases->pdata[i];
        if (scan_case->origin == CTC_CASE_UNALTERED || !scan_case->fully_labeled)
            g_ptr_array_remove_index(cases, i);
    }
    return cases;
}

static char *build_cache_path(const CtcCohort *cohort, const GPtrArray *cases, const CtcSynthesisOptions *synthesis)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    for (guint i = 0; i < cases->len; i++)
        ctc_case_update_checksum(cases->pdata[i], synthesis, checksum);
    return g_strdup_printf("%s/%s.network", cohort->options.cache_directory, g_checksum_get_string(checksum));
}

typedef struct {
    char build_fingerprint[72];
    CtcGraphNetwork network;
} CacheFile;

static bool read_cache(const CtcCohort *cohort, const char *path, CtcGraphNetwork *network)
{
    g_autofree CacheFile *file = nullptr;
    size_t size = 0;
    if (!g_file_get_contents(path, (char **)&file, &size, nullptr) || size != sizeof *file ||
        (!cohort->options.trust_cache &&
         strncmp(file->build_fingerprint, cohort->build_fingerprint, sizeof file->build_fingerprint) != 0))
        return false;
    *network = file->network;
    return true;
}

static bool write_cache(const CtcCohort *cohort, const char *path, const CtcGraphNetwork *network, GError **error)
{
    g_autofree CacheFile *file = g_new0(CacheFile, 1);
    g_strlcpy(file->build_fingerprint, cohort->build_fingerprint, sizeof file->build_fingerprint);
    file->network = *network;
    return g_file_set_contents(path, (const char *)file, sizeof *file, error);
}

bool ctc_cohort_fit_wall_network(const CtcCohort *cohort, const CtcAugmentationConfig *config, int round_count,
                                 CtcGraphNetwork *network, GError **error)
{
    g_autoptr(GPtrArray) cases = plan_wall_cases(cohort, *config, round_count);
    if (cases->len > CTC_MAX_WALL_CASE_COUNT) {
        g_set_error(error, CTC_ERROR, CTC_ERROR_USAGE, "--wall-rounds %d gives %u cases; the limit is %d", round_count,
                    cases->len, CTC_MAX_WALL_CASE_COUNT);
        return false;
    }
    g_autofree char *path =
        cohort->options.cache_directory == nullptr ? nullptr : build_cache_path(cohort, cases, &config->synthesis);
    if (path != nullptr && read_cache(cohort, path, network))
        return true;
    if (cohort->options.shard.count > 0) {
        g_set_error(error, CTC_ERROR, CTC_ERROR_USAGE,
                    "--shard needs the wall network in the cache: first run the same command with --wall-only");
        return false;
    }
    g_autoptr(GArray) graphs = extract_labeled_graphs(cohort, cases, &config->synthesis);
    if (graphs->len == 0) {
        g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED,
                    "--wall-rounds needs a phantom, or a colonography whose labels are complete");
        return false;
    }
    const CtcNetworkFitOptions options = {ctc_compute_wall_loss, STEPS_PER_CASE * (int)graphs->len,
                                          CROP_NODE_COUNT,       LEARNING_RATE,
                                          INPUT_JITTER,          config->synthesis.implants.seed};
    ctc_cohort_log_message(cohort, "Fitting the wall network to %u cases in %d steps", graphs->len, options.step_count);
    ctc_graph_network_init(network, options.seed);
    float loss = ctc_fit_graph_network(network, (const CtcLabeledGraph *)graphs->data, (int)graphs->len, &options);
    ctc_cohort_log_message(cohort, "The wall network's loss is %.4f a node", loss);
    return path == nullptr || write_cache(cohort, path, network, error);
}
