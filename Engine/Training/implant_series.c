#include "Engine/Training/implant_series.h"

#include "Engine/Base/error.h"
#include "Engine/Base/files.h"
#include "Engine/Dicom/series_writer.h"
#include "Engine/Labels/labels.h"
#include "Engine/Simulation/truth_files.h"

static CtcLabel create_label(const CtcGroundTruth *ground_truth)
{
    const CtcImplant *properties = &ground_truth->properties;
    CtcLabel label = ctc_label_create_empty(ctc_ground_truth_is_lesion(ground_truth)           ? CTC_LABEL_LESION
                                            : ground_truth->role == CTC_GROUND_TRUTH_UNDECIDED ? CTC_LABEL_UNDECIDED
                                                                                               : CTC_LABEL_REJECTED);
    /* The copy's slices are renumbered, so a lesion that is located only by its slice loses its location. */
    label.has_point = label.kind != CTC_LABEL_LESION || ground_truth->role == CTC_GROUND_TRUTH_LESION;
    label.point_mm = properties->center_mm;
    label.diameter_mm = properties->diameter_mm;
    label.height_mm = properties->height_mm;
    label.segment = properties->segment;
    label.has_morphology = ground_truth->has_morphology;
    label.morphology = ground_truth->morphology;
    label.histology = ground_truth->histology;
    label.note =
        (char *)(ground_truth->synthetic ? ctc_implant_kind_get_name(properties->kind) : "in the original scan");
    return label;
}

/* Returns an array of CtcLabel that borrows the UIDs of @options. */
static GArray *build_labels(const CtcLabeledSeries *series, const CtcSeriesOptions *options)
{
    GArray *labels = g_array_new(false, false, sizeof(CtcLabel));
    bool has_lesion = false, is_complete = series->fully_labeled;
    for (guint i = 0; i < series->ground_truths->len; i++) {
        const CtcGroundTruth *ground_truth = &g_array_index(series->ground_truths, CtcGroundTruth, i);
        CtcLabel label = create_label(ground_truth);
        /* The label CSV has no row for these. */
        if (ground_truth->role == CTC_GROUND_TRUTH_LISTED_SLICE ||
            (label.kind == CTC_LABEL_LESION && label.diameter_mm < 1)) {
            is_complete = false;
            continue;
        }
        has_lesion |= label.kind == CTC_LABEL_LESION;
        g_array_append_val(labels, label);
    }
    CtcLabel study_label = ctc_label_create_empty(is_complete ? CTC_LABEL_NEGATIVE : CTC_LABEL_PARTIAL);
    if (!is_complete || !has_lesion)
        g_array_append_val(labels, study_label);
    for (guint i = 0; i < labels->len; i++) {
        g_array_index(labels, CtcLabel, i).study_uid = (char *)options->study_uid;
        g_array_index(labels, CtcLabel, i).series_uid = (char *)options->series_uid;
    }
    return labels;
}

static json_t *implants_to_json(const GArray *ground_truths, const CtcSeriesOptions *options, guint32 seed)
{
    json_t *lesions = json_array(), *decoys = json_array();
    for (guint i = 0; i < ground_truths->len; i++) {
        const CtcGroundTruth *ground_truth = &g_array_index(ground_truths, CtcGroundTruth, i);
        if (ground_truth->synthetic)
            json_array_append_new(ctc_ground_truth_is_lesion(ground_truth) ? lesions : decoys,
                                  ctc_ground_truth_to_json(ground_truth));
    }
    return json_pack("{si ss ss sI so so}", "FormatVersion", CTC_TRUTH_FORMAT_VERSION, "StudyInstanceUID",
                     options->study_uid, "SeriesInstanceUID", options->series_uid, "Seed", (json_int_t)seed, "Lesions",
                     lesions, "Decoys", decoys);
}

/* Appends the implants to the ground truths of @series. The copy's Patient ID contains the original one, so that a
 * model trained on the original is not evaluated on the copy. */
static bool write_synthesized_series(const CtcLabeledSeries *series, const CtcSynthesisOptions *synthesis,
                                     const char *directory, GError **error)
{
    CtcUid study_uid = ctc_uid_new(), series_uid = ctc_uid_new();
    g_autofree char *patient_id = g_strconcat(CTC_IMPLANTED_ID_PREFIX, series->patient_id, nullptr);
    CtcSeriesOptions options = {.patient_name = "Implants^Synthetic",
                                .patient_id = patient_id,
                                .study_description = "Synthetic lesions: not for diagnosis",
                                .series_description = "Synthetic lesions: not for diagnosis",
                                .study_uid = study_uid.text,
                                .series_uid = series_uid.text,
                                .series_number = 1,
                                .thickness_mm = series->stack->thickness_mm};
    g_autoptr(CtcVolume) scan = ctc_stack_read(series->stack, error);
    g_autoptr(CtcVolume) synthesized =
        scan == nullptr ? nullptr
                        : ctc_synthesize_scan(scan, synthesis, series->ground_truths, &options.thickness_mm, error);
    if (synthesized == nullptr)
        return false;
    options.position = ctc_stack_get_slice(series->stack, 0)->position;
    g_autoptr(json_t) json = implants_to_json(series->ground_truths, &options, synthesis->implants.seed);
    g_autoptr(GArray) labels = build_labels(series, &options);
    g_autofree char *image_directory = g_build_filename(directory, "images", nullptr);
    return ctc_series_write(synthesized, &options, image_directory, error) &&
           ctc_write_truth_files(json, labels, directory, error);
}

static CtcImplantCounts count_implants(const GArray *ground_truths)
{
    CtcImplantCounts counts = {};
    for (guint i = 0; i < ground_truths->len; i++) {
        const CtcGroundTruth *ground_truth = &g_array_index(ground_truths, CtcGroundTruth, i);
        counts.lesion_count += ground_truth->synthetic && ctc_ground_truth_is_lesion(ground_truth);
        counts.decoy_count += ground_truth->role == CTC_GROUND_TRUTH_DECOY;
    }
    return counts;
}

bool ctc_write_implanted_series(const CtcCohort *cohort, const char *series_uid, const CtcSynthesisOptions *synthesis,
                                const char *directory, CtcImplantCounts *counts, GError **error)
{
    if (!ctc_check_directory_empty(directory, error))
        return false;
    g_autoptr(GPtrArray) stacks = ctc_catalog_get_stacks(cohort->catalog, series_uid);
    if (stacks->len != 1) {
        g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED,
                    "%u CT series match; expected 1: give the directory of one series, or --series", stacks->len);
        return false;
    }
    g_autofree char *patient_id = ctc_stack_read_patient_id(stacks->pdata[0]);
    g_autoptr(GArray) ground_truths = g_array_new(false, false, sizeof(CtcGroundTruth));
    CtcLabeledSeries series = {.stack = stacks->pdata[0], .patient_id = patient_id, .ground_truths = ground_truths};
    for (guint i = 0; cohort->dataset != nullptr && i < cohort->dataset->series->len; i++) {
        const CtcLabeledSeries *labeled = cohort->dataset->series->pdata[i];
        if (labeled->stack != series.stack)
            continue;
        series.patient_id = labeled->patient_id;
        g_array_append_vals(ground_truths, labeled->ground_truths->data, labeled->ground_truths->len);
        series.fully_labeled = labeled->fully_labeled;
    }
    if (!write_synthesized_series(&series, synthesis, directory, error))
        return false;
    *counts = count_implants(ground_truths);
    return true;
}
