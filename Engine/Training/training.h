/* Fits a model to a cohort (Docs/training.md). */
#pragma once

#include "Engine/Detection/model.h"
#include "Engine/Training/cohort.h"

G_BEGIN_DECLS

/** Locates the lesions of @cases that have only a slice with the scores of @base, and logs how many through @cohort. */
void ctc_locate_slice_lesions(const CtcCohort *cohort, const GPtrArray *cases, const CtcModel *base);

/**
 * Fits a model called @name to @cases, whose features have been extracted with the wall network of @base, and logs
 * progress through @cohort. Returns the model, which the caller frees, or nullptr with @error set.
 */
[[nodiscard]] CtcModel *ctc_fit_model_to_cases(const CtcCohort *cohort, const GPtrArray *cases, const char *name,
                                               const CtcModel *base, GError **error);

/**
 * Fits a model called @name to the cases that @config selects from @cohort, and writes it to @path. The file contains
 * the fitted parameters and a hash of each Patient ID. The wall network is the built-in one if @wall_round_count is 0,
 * and is otherwise fitted to that many copies of each series. If @cohort is a shard, this only fills the cache.
 * Returns false and sets @error on failure.
 */
[[nodiscard]] bool ctc_train_model(const CtcCohort *cohort, const CtcAugmentationConfig *config, int wall_round_count,
                                   const char *name, const char *path, GError **error);

G_END_DECLS
