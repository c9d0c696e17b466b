/* Fits a model to labeled samples. */
#pragma once

#include "Engine/Detection/model.h"
#include "Engine/Detection/sample.h"
#include "Engine/Model/morphology.h"

G_BEGIN_DECLS

constexpr int CTC_FOLD_COUNT = 10;

/* A sample with its ground truth. Samples whose class is unknown must be omitted from training. */
typedef struct {
    const CtcSample *sample;
    int series_id;    /* an arbitrary id, equal for all samples of one case */
    int fold;         /* below CTC_FOLD_COUNT; equal within a patient or, with few patients, a part of the colon */
    int lesion_index; /* the lesion of that case that the sample hits; -1 for a false positive */
    /* The lesion's ground truth; an unknown size is NAN. */
    float diameter_mm, height_mm;
    CtcMorphology morphology;
    bool exact;     /* the ground truth is geometric, not a reader's estimate; required for calibration */
    bool synthetic; /* a false positive on a phantom or implanted stool; excluded from the threshold */
} CtcLabeledSample;

/**
 * Fits a model called @name to the CtcLabeledSample elements of @labeled_samples. @patients is nullptr-terminated and
 * stored verbatim, so it must contain hashes, not identifiers. The model takes the wall network of @base, with which
 * the samples must have been extracted, and so also its patients. Returns a new model, or nullptr with @error set if a
 * class has too few samples.
 */
[[nodiscard]] CtcModel *ctc_fit_model(const GArray *labeled_samples, const char *name, const char *const *patients,
                                      const CtcModel *base, GError **error);

G_END_DECLS
