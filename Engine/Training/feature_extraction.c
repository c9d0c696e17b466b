/* Computes the samples of a cohort's cases, or reads them from the feature cache. */
#include "Engine/Detection/proposal_set.h"
#include "Engine/Simulation/Augmentation/scan_synthesis.h"
#include "Engine/Training/case_cache.h"
#include "Engine/Training/case_scan.h"
#include "Engine/Training/cohort.h"
#include "Engine/Training/listed_slices.h"

typedef struct {
    const CtcSynthesisOptions *synthesis;
    const CtcGraphNetwork *network;
    const char *network_hash;
    CtcVolumeCache *volume_cache;
} Extraction;

static bool extract_case_features(CtcCase *scan_case, const Extraction *extraction, GError **error)
{
    g_autoptr(CtcLumen) lumen =
        ctc_case_extract_lumen(scan_case, *extraction->synthesis, extraction->volume_cache, error);
    if (lumen == nullptr)
        return false;
    g_autoptr(CtcAnatomy) anatomy = ctc_anatomy_trace(lumen);
    g_autoptr(CtcProposalSet) set = ctc_extract_all_proposals(lumen, anatomy, extraction->network);
    scan_case->samples = g_bytes_new(set->samples->data, set->samples->len * sizeof(CtcSample));
    scan_case->analyzed = true;
    return true;
}

/* Returns the cache file of the samples that the network with @network_hash gives for @scan_case. */
static char *build_cache_path(const CtcCohort *cohort, const CtcCase *scan_case, const CtcSynthesisOptions *synthesis,
                              const char *network_hash)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)network_hash, -1);
    ctc_case_update_checksum(scan_case, synthesis, checksum);
    return g_strdup_printf("%s/%s.case", cohort->options.cache_directory, g_checksum_get_string(checksum));
}

/* Returns a status message for the progress log, or nullptr with @error set if the cache is not writable. */
static char *load_or_extract_features(const CtcCohort *cohort, CtcCase *scan_case, const Extraction *extraction,
                                      GError **error)
{
    g_autofree char *path = cohort->options.cache_directory == nullptr
                                ? nullptr
                                : build_cache_path(cohort, scan_case, extraction->synthesis, extraction->network_hash);
    if (path != nullptr &&
        ctc_case_read_cache(scan_case, path, cohort->options.trust_cache ? nullptr : cohort->build_fingerprint))
        return g_strdup(scan_case->analyzed ? "cached" : "not analysed (cached)");
    g_autoptr(GError) cause = nullptr;
    /* A read error is not cached, because the file can be repaired. The absence of a colon is permanent and is cached.
     */
    bool is_cacheable =
        extract_case_features(scan_case, extraction, &cause) || g_error_matches(cause, CTC_ERROR, CTC_ERROR_NOT_CTC);
    if (path != nullptr && is_cacheable) {
        if (!ctc_case_write_cache(scan_case, path, cohort->build_fingerprint, error))
            return nullptr;
        ctc_case_read_cache(scan_case, path, nullptr);
    }
    return cause == nullptr ? g_strdup("analysed") : g_strconcat("not analysed: ", cause->message, nullptr);
}

bool ctc_cohort_extract_features(const CtcCohort *cohort, const CtcAugmentationConfig *config,
                                 const CtcGraphNetwork *network, const GPtrArray *cases, GError **error)
{
    static const char *const ORIGIN_DESCRIPTIONS[] = {"series ", "implants in ", "phantom"};
    g_auto(CtcVolumeCache) volume_cache = {};
    g_autofree char *network_hash =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)network, sizeof *network);
    const Extraction extraction = {&config->synthesis, network, network_hash, &volume_cache};
    const CtcCase *unaltered_case = nullptr;
    /* A shard's cases are consecutive, so that the rounds of a series share its volume. */
    CtcShard shard = cohort->options.shard.count > 0 ? cohort->options.shard : (CtcShard){0, 1};
    guint end_index = (guint64)cases->len * (shard.index + 1) / shard.count;
    for (guint i = (guint64)cases->len * shard.index / shard.count; i < end_index; i++) {
        CtcCase *scan_case = cases->pdata[i];
        if (scan_case->origin == CTC_CASE_UNALTERED)
            unaltered_case = scan_case;
        if (scan_case->origin == CTC_CASE_IMPLANTED && unaltered_case != nullptr && !unaltered_case->analyzed)
            continue;
        g_autofree char *status_message = load_or_extract_features(cohort, scan_case, &extraction, error);
        if (status_message == nullptr)
            return false;
        ctc_case_assign_listed_slices(scan_case);
        size_t count = 0;
        ctc_case_get_samples(scan_case, &count);
        ctc_cohort_log_message(cohort, "[%u/%u] %s%s: %zu candidates, %s", i + 1, cases->len,
                               ORIGIN_DESCRIPTIONS[scan_case->origin], scan_case->series_uid, count, status_message);
    }
    return true;
}
