#include "Engine/Review/coverage.h"

double ctc_compute_coverage_percent(const CtcAnnotation *coverage)
{
    size_t size = 0;
    const uint8_t *bits = g_bytes_get_data(coverage->seen, &size);
    int64_t seen_count = 0;
    for (size_t i = 0; i < size; i++)
        seen_count += __builtin_popcount(bits[i]);
    int64_t permille = 1000 * seen_count / coverage->sample_count;
    return (double)permille / 10;
}

bool ctc_is_current_coverage(const CtcAnnotation *annotation, const CtcReviewContext *context)
{
    if (annotation->kind != CTC_ANNOTATION_COVERAGE || context->wall_keys == nullptr)
        return false;
    int series_index = ctc_annotation_find_series(annotation, context->result);
    return series_index >= 0 && g_strcmp0(context->wall_keys->pdata[series_index], annotation->wall_key) == 0;
}

GArray *ctc_summarize_coverage(const CtcReviewContext *context)
{
    GArray *summary = g_array_new(false, false, sizeof(CtcPositionCoverage));
    const GPtrArray *annotations = context->review->annotations;
    for (int position = 0; position < CTC_POSITION_NAMES.count; position++) {
        CtcPositionCoverage coverage = {position, NAN};
        for (guint i = 0; i < annotations->len; i++) {
            const CtcAnnotation *annotation = annotations->pdata[i];
            if (annotation->position == position && ctc_is_current_coverage(annotation, context))
                coverage.percent = fmax(coverage.percent, ctc_compute_coverage_percent(annotation));
        }
        if (!isnan(coverage.percent))
            g_array_append_val(summary, coverage);
    }
    return summary;
}
