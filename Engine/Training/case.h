/* A case: the candidates of one scan, with that scan's ground truth. */
#pragma once

#include "Engine/Detection/sample.h"
#include "Engine/Dicom/stack.h"
#include "Engine/Simulation/Lesions/ground_truth.h"

G_BEGIN_DECLS

typedef enum : uint8_t {
    CTC_CASE_UNALTERED,
    CTC_CASE_IMPLANTED,
    CTC_CASE_PHANTOM,
} CtcCaseOrigin;

typedef struct {
    CtcCaseOrigin origin;
    char patient_hash[65];
    char series_uid[65];   /* empty for a phantom */
    const CtcStack *stack; /* nullptr for a phantom */
    guint32 seed;          /* of the implants and the transform */
    float thickness_mm;
    bool analyzed;         /* false if the scan is unreadable or has no colon; its lesions then count as missed */
    bool fully_labeled;    /* ground_truths contains every lesion, so any other candidate is a false positive */
    GArray *ground_truths; /* CtcGroundTruth */
    GBytes *samples;       /* CtcSample; memory-mapped if cached, so a large cohort need not fit in memory */
} CtcCase;

/** Returns a new case of @origin, without ground truths or samples, that stores the SHA-256 of @patient_id. */
[[nodiscard]] CtcCase *ctc_case_new(CtcCaseOrigin origin, const char *patient_id);
void ctc_case_free(CtcCase *scan_case);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcCase, ctc_case_free)

/** Returns the samples that @scan_case owns, and stores their number in @count. */
const CtcSample *ctc_case_get_samples(const CtcCase *scan_case, size_t *count);

/** Returns a new array with copies of the CtcSample elements of @scan_case. */
[[nodiscard]] GArray *ctc_case_copy_samples(const CtcCase *scan_case);

/**
 * Numbers the patients of @cases, an array of CtcCase pointers, excluding phantoms.
 * Returns a table from patient hash to index, whose keys point into @cases. The caller unrefs it.
 */
[[nodiscard]] GHashTable *ctc_cases_index_patients(const GPtrArray *cases);

/** Returns the index of the patient of @scan_case in @patient_indices, a result of ctc_cases_index_patients(). */
static inline int ctc_case_get_patient_index(const CtcCase *scan_case, GHashTable *patient_indices)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(patient_indices, scan_case->patient_hash));
}

/**
 * Splits @cases into @fold_count folds by their index in @patient_indices. Phantoms belong to no fold.
 * Returns the cases in @fold if @in_fold, and otherwise all others. The caller unrefs the array, which owns no case.
 */
[[nodiscard]] GPtrArray *ctc_cases_select_fold(const GPtrArray *cases, GHashTable *patient_indices, int fold_count,
                                               int fold, bool in_fold);

G_END_DECLS
