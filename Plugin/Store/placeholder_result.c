#include "Plugin/Store/placeholder_result.h"

#include <math.h>

static CtcSeriesResult *create_series_result(const CtcOrthancSeries *series, CtcStatus status, const char *reason)
{
    CtcSeriesResult *result = ctc_series_result_new(series->uid, status, reason);
    result->has_series_number = *series->number != '\0';
    result->series_number = g_ascii_strtoll(series->number, nullptr, 10);
    return result;
}

CtcStudyResult *ctc_placeholder_result_new(const CtcStudyInputs *inputs, CtcStatus status, const char *reason)
{
    g_autoptr(CtcOrthancStudy) study = ctc_orthanc_read_study(inputs->study_id, nullptr);
    CtcStudyResult *result = ctc_study_result_new(study != nullptr ? study->uid : "", nullptr, NAN);
    for (guint i = 0; i < inputs->ct_series->len; i++)
        g_ptr_array_add(result->series, create_series_result(inputs->ct_series->pdata[i], status, reason));
    return result;
}

CtcSeriesResult *ctc_skipped_series_result_new(const CtcOrthancSeries *series)
{
    g_autofree char *reason = ctc_orthanc_series_is_ct(series)
                                  ? g_strdup(CTC_REASON_NO_IMAGES)
                                  : g_strdup_printf("The modality is '%s', not CT.", series->modality);
    CtcSeriesResult *result = create_series_result(series, CTC_STATUS_SKIPPED, reason);
    result->archive_id = g_strdup(series->id);
    result->description = g_strdup(series->description);
    return result;
}
