#include "Engine/Training/cohort.h"

#include <string.h>

#include "Engine/Base/files.h"
#include "Engine/Training/case_cache.h"
#include "Engine/Training/label_loader.h"

void ctc_cohort_log_message(const CtcCohort *cohort, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (cohort->options.log_message != nullptr)
        cohort->options.log_message(message);
}

static void log_excluded_inputs(const CtcCohort *cohort)
{
    const CtcLabeledDataset *dataset = cohort->dataset;
    for (guint i = 0; i < cohort->catalog->unreadable->len; i++)
        ctc_cohort_log_message(cohort, "%s", (const char *)cohort->catalog->unreadable->pdata[i]);
    if (dataset->unlabeled_study_count > 0)
        ctc_cohort_log_message(cohort, "Studies excluded because they have no label: %d",
                               dataset->unlabeled_study_count);
    if (dataset->unused_label_count > 0)
        ctc_cohort_log_message(cohort, "Labels excluded because their study was not found: %d, the first in %s",
                               dataset->unused_label_count, dataset->first_unused_source);
    for (guint i = 0; i < dataset->issues->len; i++) {
        g_autofree char *line = ctc_label_issue_format(&g_array_index(dataset->issues, CtcLabelIssue, i));
        ctc_cohort_log_message(cohort, "%s", line);
    }
    if (dataset->excluded_study_count > 0)
        ctc_cohort_log_message(cohort, "Studies excluded because of their labels: %d", dataset->excluded_study_count);
}

static bool scan_catalog(CtcCohort *cohort, GError **error)
{
    cohort->catalog = ctc_catalog_scan(cohort->options.paths, error);
    return cohort->catalog != nullptr;
}

/* Parses the labels before it scans the catalog, which is much slower. */
static bool load_labeled_dataset(CtcCohort *cohort, GError **error)
{
    g_autoptr(GArray) labels = ctc_load_labels(cohort->options.label_paths, error);
    if (labels == nullptr || !scan_catalog(cohort, error))
        return false;
    cohort->dataset = ctc_labeled_dataset_new(cohort->catalog, labels);
    log_excluded_inputs(cohort);
    if (cohort->dataset->series->len == 0)
        g_set_error_literal(error, CTC_ERROR, CTC_ERROR_FAILED,
                            cohort->dataset->excluded_study_count > 0
                                ? "every labelled study is excluded because of its labels"
                                : "no label matches a CT study in the given paths");
    return cohort->dataset->series->len > 0;
}

static bool open_cache(CtcCohort *cohort, GError **error)
{
    if (!ctc_make_directory(cohort->options.cache_directory, error))
        return false;
    cohort->build_fingerprint = ctc_compute_build_fingerprint(error);
    return cohort->build_fingerprint != nullptr;
}

CtcCohort *ctc_cohort_open(const CtcCohortOptions *options, GError **error)
{
    g_autoptr(CtcCohort) cohort = g_new(CtcCohort, 1);
    *cohort = (CtcCohort){.options = *options};
    if (options->paths != nullptr &&
        !(options->label_paths != nullptr ? load_labeled_dataset(cohort, error) : scan_catalog(cohort, error)))
        return nullptr;
    if (options->cache_directory != nullptr && !open_cache(cohort, error))
        return nullptr;
    return g_steal_pointer(&cohort);
}

void ctc_cohort_free(CtcCohort *cohort)
{
    g_clear_pointer(&cohort->dataset, ctc_labeled_dataset_free);
    g_clear_pointer(&cohort->catalog, ctc_catalog_free);
    g_free(cohort->build_fingerprint);
    g_free(cohort);
}

/* The seed depends only on the case's identity, so it is stable when series or rounds are added. */
static guint32 derive_case_seed(const CtcAugmentationConfig *config, const char *name, int position, int round)
{
    g_autofree char *text = g_strdup_printf("%u %s %d %d", config->synthesis.implants.seed, name, position, round);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    hash[7] = '\0';
    return (guint32)g_ascii_strtoull(hash, nullptr, 16);
}

static CtcCase *plan_series_case(const CtcLabeledSeries *series, const CtcAugmentationConfig *config, int round)
{
    const CtcStack *stack = series->stack;
    const char *patient_id = series->patient_id;
    while (g_str_has_prefix(patient_id, CTC_IMPLANTED_ID_PREFIX))
        patient_id += strlen(CTC_IMPLANTED_ID_PREFIX);
    CtcCase *scan_case = ctc_case_new(round == 0 ? CTC_CASE_UNALTERED : CTC_CASE_IMPLANTED, patient_id);
    g_strlcpy(scan_case->series_uid, stack->series_uid.text, sizeof scan_case->series_uid);
    int position = stack->slices->len > 0 ? (int)ctc_stack_get_slice(stack, 0)->position : 0;
    scan_case->seed = round == 0 ? 0 : derive_case_seed(config, scan_case->series_uid, position, round);
    scan_case->stack = stack;
    scan_case->thickness_mm = stack->thickness_mm;
    scan_case->fully_labeled = series->fully_labeled;
    g_array_append_vals(scan_case->ground_truths, series->ground_truths->data, series->ground_truths->len);
    return scan_case;
}

GPtrArray *ctc_cohort_plan_cases(const CtcCohort *cohort, const CtcAugmentationConfig *config)
{
    GPtrArray *cases = g_ptr_array_new_with_free_func((GDestroyNotify)ctc_case_free);
    for (guint i = 0; cohort->dataset != nullptr && i < cohort->dataset->series->len; i++)
        for (int round = 0; round <= config->round_count; round++)
            g_ptr_array_add(cases, plan_series_case(cohort->dataset->series->pdata[i], config, round));
    for (int i = 0; i < config->phantom_count; i++) {
        guint32 seed = derive_case_seed(config, "phantom", 0, i);
        g_autofree char *name = g_strdup_printf("phantom %u", seed);
        CtcCase *scan_case = ctc_case_new(CTC_CASE_PHANTOM, name);
        scan_case->seed = seed;
        scan_case->fully_labeled = true;
        g_ptr_array_add(cases, scan_case);
    }
    return cases;
}
