#include "Engine/Training/case.h"

CtcCase *ctc_case_new(CtcCaseOrigin origin, const char *patient_id)
{
    CtcCase *scan_case = g_new(CtcCase, 1);
    *scan_case = (CtcCase){.origin = origin, .ground_truths = g_array_new(false, false, sizeof(CtcGroundTruth))};
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, patient_id, -1);
    g_strlcpy(scan_case->patient_hash, hash, sizeof scan_case->patient_hash);
    return scan_case;
}

void ctc_case_free(CtcCase *scan_case)
{
    g_array_unref(scan_case->ground_truths);
    g_bytes_unref(scan_case->samples);
    g_free(scan_case);
}

const CtcSample *ctc_case_get_samples(const CtcCase *scan_case, size_t *count)
{
    size_t size = 0;
    const CtcSample *samples = scan_case->samples == nullptr ? nullptr : g_bytes_get_data(scan_case->samples, &size);
    *count = size / sizeof(CtcSample);
    return samples;
}

GArray *ctc_case_copy_samples(const CtcCase *scan_case)
{
    size_t count = 0;
    const CtcSample *samples = ctc_case_get_samples(scan_case, &count);
    return g_array_append_vals(g_array_new(false, false, sizeof(CtcSample)), samples, count);
}

GHashTable *ctc_cases_index_patients(const GPtrArray *cases)
{
    GHashTable *patient_indices = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < cases->len; i++) {
        CtcCase *scan_case = cases->pdata[i];
        if (scan_case->origin != CTC_CASE_PHANTOM && !g_hash_table_contains(patient_indices, scan_case->patient_hash))
            g_hash_table_insert(patient_indices, scan_case->patient_hash,
                                GINT_TO_POINTER(g_hash_table_size(patient_indices)));
    }
    return patient_indices;
}

GPtrArray *ctc_cases_select_fold(const GPtrArray *cases, GHashTable *patient_indices, int fold_count, int fold,
                                 bool in_fold)
{
    GPtrArray *selected = g_ptr_array_new();
    for (guint i = 0; i < cases->len; i++) {
        CtcCase *scan_case = cases->pdata[i];
        if ((scan_case->origin != CTC_CASE_PHANTOM &&
             ctc_case_get_patient_index(scan_case, patient_indices) % fold_count == fold) == in_fold)
            g_ptr_array_add(selected, scan_case);
    }
    return selected;
}
