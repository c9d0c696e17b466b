#include "Plugin/Analysis/plain_metadata.h"

#include <math.h>
#include <string.h>

#include "Plugin/Orthanc/storage.h"
#include "Plugin/Store/result_store.h"
#include "Plugin/Store/result_summary.h"

/* Removes item if text is nullptr. Skips the write if the value is unchanged. */
static bool write_text(CtcItem item, const char *text, GError **error)
{
    if (text == nullptr)
        return ctc_item_remove(item, error);
    g_autoptr(GBytes) value = g_bytes_new(text, strlen(text));
    g_autoptr(GBytes) stored = ctc_item_read_bytes(item, nullptr, nullptr);
    return (stored != nullptr && g_bytes_equal(stored, value)) || ctc_item_write_bytes(item, value, nullptr, error);
}

static bool write_summary(const char *level, const char *id, const CtcStudyResult *result, const char *series_uid,
                          GError **error)
{
    g_autoptr(CtcResultSummary) summary = ctc_summarize_result(result, series_uid);
    g_autofree char *mark_count =
        summary->mark_count != CTC_MARK_COUNT_UNKNOWN ? g_strdup_printf("%d", summary->mark_count) : nullptr;
    char buffer[G_ASCII_DTOSTR_BUF_SIZE];
    const char *diameter = !isnan(summary->largest_diameter_mm)
                               ? g_ascii_formatd(buffer, sizeof buffer, "%.1f", summary->largest_diameter_mm)
                               : nullptr;
    return write_text((CtcItem){level, id, CTC_ITEM_MARKS}, mark_count, error) &&
           write_text((CtcItem){level, id, CTC_ITEM_LARGEST_MM}, diameter, error) &&
           write_text((CtcItem){level, id, CTC_ITEM_STATUS}, ctc_status_get_name(summary->status), error);
}

bool ctc_write_plain_metadata(const CtcStudyInputs *inputs, GError **error)
{
    g_autoptr(CtcStudyResult) result = ctc_stored_result_read(inputs->study_id, error);
    if (result == nullptr)
        return false;
    for (guint i = 0; i < inputs->ct_series->len; i++) {
        const CtcOrthancSeries *series = inputs->ct_series->pdata[i];
        if (!write_summary("series", series->id, result, series->uid, error))
            return false;
    }
    return write_summary("studies", inputs->study_id, result, nullptr, error);
}
