#include "Engine/Evaluation/agreement.h"

#include "Engine/Evaluation/outcome.h"
#include "Engine/Image/statistics.h"

/* The limits of agreement contain 95% of normally distributed errors. */
constexpr float LIMIT_DEVIATIONS = 1.96f;

static double round_mm(float value_mm)
{
    return ctc_round_to_decimals(value_mm, CTC_EVALUATION_MM_DECIMALS);
}

static bool has_measure(const CtcLesionOutcome *lesion, CtcSizeMeasure measure)
{
    const CtcGroundTruth *ground_truth = lesion->ground_truth;
    return lesion->outcome == CTC_DETECTION_FOUND && ctc_ground_truth_has_reportable_size(ground_truth) &&
           ctc_ground_truth_is_mass(ground_truth) == (measure == CTC_SIZE_MASS_DIAMETER) &&
           (measure != CTC_SIZE_POLYP_HEIGHT ||
            (ground_truth->properties.height_mm > 0 &&
             !ctc_ground_truth_has_morphology(ground_truth, CTC_MORPHOLOGY_PEDUNCULATED)));
}

/* Appends nothing if none of @lesions has @measure in @slice_class. */
static void append_agreement(GArray *agreements, const GPtrArray *lesions, CtcSizeMeasure measure,
                             CtcSliceClass slice_class)
{
    g_autofree float *errors = g_new(float, lesions->len), *absolute_errors = g_new(float, lesions->len);
    g_autoptr(GArray) pairs = g_array_new(false, false, sizeof(CtcSizePair));
    int count = 0, within_20_percent_count = 0;
    for (guint i = 0; i < lesions->len; i++) {
        const CtcLesionOutcome *lesion = lesions->pdata[i];
        if (!has_measure(lesion, measure) || !ctc_case_is_in_slice_class(lesion->source_case, slice_class))
            continue;
        const CtcImplant *properties = &lesion->ground_truth->properties;
        float true_mm = measure == CTC_SIZE_POLYP_HEIGHT ? properties->height_mm : properties->diameter_mm;
        float measured_mm =
            measure == CTC_SIZE_POLYP_HEIGHT ? lesion->detection.height_mm : lesion->detection.diameter_mm;
        CtcSizePair pair = {round_mm(true_mm), round_mm(measured_mm)};
        g_array_append_val(pairs, pair);
        within_20_percent_count += fabsf(measured_mm - true_mm) <= 0.2f * true_mm;
        errors[count] = measured_mm - true_mm;
        absolute_errors[count++] = fabsf(measured_mm - true_mm);
    }
    if (count == 0)
        return;
    CtcMoments moments = ctc_compute_moments(errors, count);
    float deviation_mm = count > 1 ? moments.deviation * sqrtf((float)count / (count - 1)) : NAN;
    CtcAgreement agreement = {
        .measure = measure,
        .slice_class = slice_class,
        .pairs = g_steal_pointer(&pairs),
        .bias_mm = round_mm(moments.mean),
        .deviation_mm = round_mm(deviation_mm),
        .lower_limit_mm = round_mm(moments.mean - LIMIT_DEVIATIONS * deviation_mm),
        .upper_limit_mm = round_mm(moments.mean + LIMIT_DEVIATIONS * deviation_mm),
        .error_95_mm = round_mm(ctc_compute_quantile(absolute_errors, count, 0.95f)),
        .within_20_percent_count = within_20_percent_count,
    };
    g_array_append_val(agreements, agreement);
}

static void agreement_clear(void *agreement)
{
    g_array_unref(((CtcAgreement *)agreement)->pairs);
}

GArray *ctc_compute_agreements(const GPtrArray *lesions)
{
    GArray *agreements = g_array_new(false, false, sizeof(CtcAgreement));
    g_array_set_clear_func(agreements, agreement_clear);
    for (CtcSliceClass slice_class = CTC_SLICE_CLASS_THIN; slice_class < CTC_SLICE_CLASS_COUNT; slice_class++)
        for (CtcSizeMeasure measure = 0; measure < CTC_SIZE_MEASURE_COUNT; measure++)
            append_agreement(agreements, lesions, measure, slice_class);
    return agreements;
}

const char *ctc_size_measure_get_name(CtcSizeMeasure measure)
{
    static const char *const NAMES[] = {"Diameter", "Height", "MassDiameter"};
    return NAMES[measure];
}

char *ctc_agreement_format_title(const CtcAgreement *agreement)
{
    return g_strconcat(ctc_size_measure_get_name(agreement->measure),
                       agreement->slice_class == CTC_SLICE_CLASS_THIN ? ", thin slices" : ", thick slices", nullptr);
}
