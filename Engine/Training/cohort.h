/* A cohort: the labeled series of a collection, and the cases that are derived from them. */
#pragma once

#include "Engine/Simulation/Augmentation/scan_synthesis.h"
#include "Engine/Training/labeled_dataset.h"

G_BEGIN_DECLS

/** Selects the cases of a cohort. Each labeled series gives one unaltered case, and one with implants in each round. */
typedef struct {
    CtcSynthesisOptions synthesis; /* each case gets its own seed, derived from this one's */
    int round_count;
    int phantom_count;
} CtcAugmentationConfig;

/** One of several equal parts of a list of cases. A count of 0 stands for a run that is not split. */
typedef struct {
    int index, count; /* the index is from 0 */
} CtcShard;

typedef struct {
    const char *const *paths;       /* nullptr-terminated DICOM files and directories; nullptr to use only phantoms */
    const char *const *label_paths; /* nullptr-terminated; nullptr if no study has labels */
    const char *cache_directory;    /* stores each case's features, so that a run can resume; may be nullptr */
    bool trust_cache;               /* also accept features that another build of the program cached */
    void (*log_message)(const char *message); /* receives progress and warnings; may be nullptr */
    CtcShard shard;                           /* the cases whose features are extracted */
} CtcCohortOptions;

typedef struct {
    CtcCohortOptions options;
    CtcCatalog *catalog;        /* nullptr without paths */
    CtcLabeledDataset *dataset; /* nullptr without labels */
    char *build_fingerprint;    /* nullptr without a cache */
} CtcCohort;

/**
 * Reads the labels and the DICOM headers that @options names. Studies with no or contradictory labels are excluded.
 * Returns a cohort that borrows the strings of @options; the caller frees it. Returns nullptr and sets @error if an
 * input is unreadable, or if no study remains.
 */
[[nodiscard]] CtcCohort *ctc_cohort_open(const CtcCohortOptions *options, GError **error);
void ctc_cohort_free(CtcCohort *cohort);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcCohort, ctc_cohort_free)

/** Passes the printf-style message @format to the log_message callback of @cohort, if it has one. */
void ctc_cohort_log_message(const CtcCohort *cohort, const char *format, ...) G_GNUC_PRINTF(2, 3);

/**
 * Returns the CtcCase pointers that @config selects from @cohort, ordered by series and followed by the phantoms.
 * It reads no pixel data, so the cases have no samples. The caller unrefs the array, which owns the cases.
 */
[[nodiscard]] GPtrArray *ctc_cohort_plan_cases(const CtcCohort *cohort, const CtcAugmentationConfig *config);

/**
 * Computes the samples of @cases, which were planned from @cohort and @config, with the wall @network, or reads them
 * from the cache. A series that cannot be analyzed is logged and skipped, and cases outside the cohort's shard are left
 * unchanged. Returns false and sets @error if the cache is not writable.
 */
[[nodiscard]] bool ctc_cohort_extract_features(const CtcCohort *cohort, const CtcAugmentationConfig *config,
                                               const CtcGraphNetwork *network, const GPtrArray *cases, GError **error);

G_END_DECLS
