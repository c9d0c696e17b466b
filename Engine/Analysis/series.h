/* The analysis of one series, from its files to its result. */
#pragma once

#include "Engine/Analysis/options.h"
#include "Engine/Analysis/pending_files.h"
#include "Engine/Detection/detector.h"
#include "Engine/Dicom/catalog.h"

G_BEGIN_DECLS

/** The state that all series of one analysis share. Pointers are borrowed. */
typedef struct {
    const CtcAnalysisOptions *options;
    const CtcModel *model;
    float threshold; /* the minimum score of a mark */
} CtcAnalysisContext;

/**
 * Analyzes the stack @series_index of @study with @context, and writes its files if there is an output directory.
 * Stores the series' anatomy, which the caller frees, in @anatomy; that is nullptr unless the series was analyzed.
 * Stores what its remaining files need in @pending_files, which the caller frees; nullptr if it has no files.
 * Returns a new result, also for a skipped or failed series, or nullptr with @error set if a file cannot be written.
 */
[[nodiscard]] CtcSeriesResult *ctc_analyze_series(const CtcStudy *study, int series_index,
                                                  const CtcAnalysisContext *context, CtcAnatomy **anatomy,
                                                  CtcPendingFiles **pending_files, GError **error);

G_END_DECLS
