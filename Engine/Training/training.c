#include "Engine/Training/training.h"

#include "Engine/Detection/model_data.h"
#include "Engine/Training/candidate_selection.h"
#include "Engine/Training/training_samples.h"
#include "Engine/Training/wall_training.h"

/* Returns a new nullptr-terminated array that borrows the distinct patient hashes of @cases. */
static GPtrArray *list_patient_hashes(const GPtrArray *cases)
{
    GPtrArray *patient_hashes = g_ptr_array_new_null_terminated(1, nullptr, true);
    for (guint i = 0; i < cases->len; i++) {
        CtcCase *scan_case = cases->pdata[i];
        if (!g_ptr_array_find_with_equal_func(patient_hashes, scan_case->patient_hash, g_str_equal, nullptr))
            g_ptr_array_add(patient_hashes, scan_case->patient_hash);
    }
    return patient_hashes;
}

void ctc_locate_slice_lesions(const CtcCohort *cohort, const GPtrArray *cases, const CtcModel *base)
{
    CtcSelectionCounts total = {};
    for (guint i = 0; i < cases->len; i++) {
        CtcSelectionCounts counts = ctc_case_select_slice_candidates(cases->pdata[i], base);
        total.lesion_count += counts.lesion_count;
        total.located_count += counts.located_count;
    }
    if (total.lesion_count > 0)
        ctc_cohort_log_message(cohort, "A candidate fits %d of the %d lesions that have only a slice",
                               total.located_count, total.lesion_count);
}

CtcModel *ctc_fit_model_to_cases(const CtcCohort *cohort, const GPtrArray *cases, const char *name,
                                 const CtcModel *base, GError **error)
{
    g_autoptr(GArray) samples = ctc_cases_build_training_samples(cases);
    g_autoptr(GPtrArray) patient_hashes = list_patient_hashes(cases);
    ctc_cohort_log_message(cohort, "Fitting to %u candidates of %u cases", samples->len, cases->len);
    return ctc_fit_model(samples, name, (const char *const *)patient_hashes->pdata, base, error);
}

bool ctc_train_model(const CtcCohort *cohort, const CtcAugmentationConfig *config, int wall_round_count,
                     const char *name, const char *path, GError **error)
{
    g_autoptr(CtcModel) base = ctc_model_load(nullptr, error);
    if (base == nullptr)
        return false;
    g_autoptr(GPtrArray) cases = ctc_cohort_plan_cases(cohort, config);
    if (wall_round_count > 0) {
        if (!ctc_cohort_fit_wall_network(cohort, config, wall_round_count, &base->parameters.wall_network, error))
            return false;
        g_autoptr(GPtrArray) patient_hashes = list_patient_hashes(cases);
        g_strfreev(base->patients);
        base->patients = g_strdupv((char **)patient_hashes->pdata);
    }

    if (!ctc_cohort_extract_features(cohort, config, ctc_model_get_wall_network(base), cases, error))
        return false;
    if (cohort->options.shard.count > 0)
        return true;
    ctc_locate_slice_lesions(cohort, cases, base);
    g_autoptr(CtcModel) model = ctc_fit_model_to_cases(cohort, cases, name, base, error);
    return model != nullptr && ctc_model_save(model, path, error);
}
