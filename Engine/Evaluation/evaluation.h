/* Evaluates a model, or a training configuration, on a cohort (Docs/training.md). */
#pragma once

#include "Engine/Detection/model.h"
#include "Engine/Evaluation/metrics.h"
#include "Engine/Training/cohort.h"

G_BEGIN_DECLS

typedef struct {
    char *model_name;
    GArray *thresholds;               /* float: one for each model, and so one for each fold of a cross-validation */
    CtcAugmentationConfig config;     /* of the test cases */
    const CtcLabeledDataset *dataset; /* nullptr if there are only phantoms */
    GPtrArray *cases;                 /* CtcCase */
    CtcOutcomes *outcomes;
    CtcMetrics *metrics;
} CtcEvaluation;

/**
 * Evaluates @model on the cases that @config selects from @cohort. A @threshold of NAN selects the model's own.
 * Returns the evaluation, which points into @cohort; the caller frees it. Returns nullptr and sets @error on failure,
 * and before any feature extraction if @model was trained on one of the patients.
 */
[[nodiscard]] CtcEvaluation *ctc_evaluate_model(const CtcCohort *cohort, const CtcAugmentationConfig *config,
                                                const CtcModel *model, float threshold, GError **error);

/**
 * Runs a k-fold cross-validation on @cohort, grouped by patient: the @test_config cases of each fold are scored by a
 * model fitted to the @training_config cases of the other folds.
 * @threshold, @error and the result are as for ctc_evaluate_model().
 */
[[nodiscard]] CtcEvaluation *ctc_run_cross_validation(const CtcCohort *cohort,
                                                      const CtcAugmentationConfig *training_config,
                                                      const CtcAugmentationConfig *test_config, float threshold,
                                                      GError **error);

/**
 * Fills the cache with the features of @cohort's shard of the cases that @config selects, for a later evaluation of
 * @model. Returns false and sets @error as ctc_evaluate_model() does.
 */
[[nodiscard]] bool ctc_cache_evaluation_shard(const CtcCohort *cohort, const CtcAugmentationConfig *config,
                                              const CtcModel *model, GError **error);

void ctc_evaluation_free(CtcEvaluation *evaluation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcEvaluation, ctc_evaluation_free)

G_END_DECLS
