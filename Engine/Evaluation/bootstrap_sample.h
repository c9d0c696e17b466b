/* The lesions of one population and the series that supply its false marks, assigned to resampling units. */
#pragma once

#include "Engine/Evaluation/froc.h"
#include "Engine/Evaluation/outcome.h"

G_BEGIN_DECLS

typedef struct {
    const CtcOutcomes *outcomes;
    GHashTable *patient_indices; /* see ctc_cases_index_patients */
    bool by_patient;             /* if false, lesions and series are resampled individually */
    GPtrArray *lesions;          /* CtcLesionOutcome */
    GArray *series;              /* CtcScoredItem, for each analyzed and fully labeled series */
    GHashTable *series_units;    /* from CtcCase pointer to unit index */
    CtcBootstrap *bootstrap;
} CtcBootstrapSample;

[[nodiscard]] CtcBootstrapSample *ctc_bootstrap_sample_new(const CtcOutcomes *outcomes, CtcCaseOrigin origin,
                                                           CtcGroundTruthRole role, CtcCaseOrigin series_origin);
void ctc_bootstrap_sample_free(CtcBootstrapSample *sample);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcBootstrapSample, ctc_bootstrap_sample_free)

int ctc_bootstrap_sample_get_lesion_unit(const CtcBootstrapSample *sample, guint index);

/* Returns a CtcScoredItem for each false positive of @classifier in the series of @sample. The caller unrefs it. */
[[nodiscard]] GArray *ctc_bootstrap_sample_list_false_positives(const CtcBootstrapSample *sample,
                                                                CtcClassifier classifier, bool marked_only);

/* Returns the FROC data of @classifier for the lesions of reportable size. The caller frees it. */
[[nodiscard]] CtcFroc *ctc_bootstrap_sample_build_froc(const CtcBootstrapSample *sample, CtcClassifier classifier);

G_END_DECLS
