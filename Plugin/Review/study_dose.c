#include "Plugin/Review/study_dose.h"

#include "Engine/Model/object_names.h"
#include "Engine/Model/series_selection.h"
#include "Plugin/Orthanc/api.h"
#include "Plugin/Review/value_cache.h"

/* The concept names of TID 10011 and TID 10013, in the coding scheme DCM. */
#define CT_ACQUISITION "113819"
#define CT_ACQUISITION_TYPE "113820"
#define CONSTANT_ANGLE_ACQUISITION "113805"
#define IRRADIATION_EVENT_UID "113769"
#define CT_DOSE "113829"
#define MEAN_CTDI_VOL "113830"
#define DLP "113838"

static bool has_code(const json_t *item, const char *sequence, const char *code_value)
{
    return ctc_json_member_equals(json_array_get(json_object_get(item, sequence), 0), "CodeValue", code_value);
}

/* Returns the first content item of @parent, which may be nullptr, with the concept name @code_value, or nullptr. */
static const json_t *find_child(const json_t *parent, const char *code_value)
{
    const json_t *children = json_object_get(parent, "ContentSequence");
    for (size_t i = 0; i < json_array_size(children); i++)
        if (has_code(json_array_get(children, i), "ConceptNameCodeSequence", code_value))
            return json_array_get(children, i);
    return nullptr;
}

/* Returns 0 unless the tag @keyword of @tags is a positive number. */
static double parse_positive_tag(const json_t *tags, const char *keyword)
{
    double value = g_ascii_strtod(ctc_json_get_string(tags, keyword), nullptr);
    return isfinite(value) && value > 0 ? value : 0;
}

static double parse_dose_value(const json_t *acquisition, const char *code_value)
{
    const json_t *item = find_child(find_child(acquisition, CT_DOSE), code_value);
    return parse_positive_tag(json_array_get(json_object_get(item, "MeasuredValueSequence"), 0), "NumericValue");
}

static void add_scan(CtcDose *dose, double ctdi_vol_mgy)
{
    if (ctdi_vol_mgy > 0 && dose->scan_count < CTC_MAX_DOSE_SCAN_COUNT)
        dose->ctdi_vol_mgy[dose->scan_count++] = ctdi_vol_mgy;
}

/* A later dose report may repeat the events of an earlier one, so @event_uids has those that were counted. */
static void add_irradiation_events(CtcDose *dose, const json_t *sr_tags, GHashTable *event_uids)
{
    const json_t *items = json_object_get(sr_tags, "ContentSequence");
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);
        const char *uid = ctc_json_get_string(find_child(item, IRRADIATION_EVENT_UID), "UID");
        if (!has_code(item, "ConceptNameCodeSequence", CT_ACQUISITION) ||
            (*uid != '\0' && !g_hash_table_add(event_uids, g_strdup(uid))))
            continue;
        dose->total_dlp_mgy_cm += parse_dose_value(item, DLP);
        if (!has_code(find_child(item, CT_ACQUISITION_TYPE), "ConceptCodeSequence", CONSTANT_ANGLE_ACQUISITION))
            add_scan(dose, parse_dose_value(item, MEAN_CTDI_VOL));
    }
}

static bool is_foreign_sr(const CtcOrthancSeries *series)
{
    return g_str_equal(series->modality, "SR") && !g_str_equal(series->manufacturer, CTC_MANUFACTURER);
}

static bool read_dose_reports(const GPtrArray *all_series, CtcDose *dose, GError **error)
{
    g_autoptr(GHashTable) event_uids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    for (guint i = 0; i < all_series->len; i++) {
        const CtcOrthancSeries *series = all_series->pdata[i];
        for (guint j = 0; is_foreign_sr(series) && series->instance_ids[j] != nullptr; j++) {
            g_autoptr(json_t) tags =
                ctc_orthanc_get_json(error, "/instances/%s/tags?simplify", series->instance_ids[j]);
            if (tags == nullptr)
                return false;
            add_irradiation_events(dose, tags, event_uids);
        }
    }
    return true;
}

/* With tube current modulation each image has its own CTDIvol (0018,9345), so the scan's is their mean. */
static bool read_image_dose(const CtcOrthancSeries *series, CtcDose *dose, GError **error)
{
    double sum_mgy = 0;
    guint image_count = 0;
    for (; series->instance_ids[image_count] != nullptr; image_count++) {
        g_autoptr(json_t) tags =
            ctc_orthanc_get_json(error, "/instances/%s/tags?simplify", series->instance_ids[image_count]);
        if (tags == nullptr)
            return false;
        if (parse_positive_tag(tags, "CTDIvol") == 0)
            return true;
        sum_mgy += parse_positive_tag(tags, "CTDIvol");
    }
    add_scan(dose, sum_mgy / MAX(image_count, 1));
    return true;
}

/* Returns a new array that borrows the first analyzed series of each position. Others are its reconstructions. */
static GPtrArray *select_scans(const CtcStudySnapshot *snapshot)
{
    GPtrArray *scans = g_ptr_array_new();
    unsigned position_mask = 0;
    for (guint i = 0; i < snapshot->result->series->len; i++) {
        const CtcSeriesResult *result = ctc_study_result_get_series(snapshot->result, i);
        const CtcOrthancSeries *series = ctc_study_inputs_find_series(snapshot->inputs, result->series_uid);
        if (series == nullptr || result->status != CTC_STATUS_ANALYZED ||
            (position_mask >> result->position & 1) != 0 || ctc_is_series_superseded(snapshot->result, result) ||
            g_ptr_array_find(scans, series, nullptr))
            continue;
        position_mask |= 1U << result->position;
        g_ptr_array_add(scans, (void *)series);
    }
    return scans;
}

static char *compute_cache_key(const CtcStudyInputs *inputs, const GPtrArray *scans)
{
    g_autoptr(GString) text = g_string_new(inputs->study_id);
    g_string_append(text, inputs->stamp);
    for (guint i = 0; i < inputs->all_series->len; i++) {
        const CtcOrthancSeries *series = inputs->all_series->pdata[i];
        if (is_foreign_sr(series) || g_ptr_array_find((GPtrArray *)scans, series, nullptr))
            g_string_append_printf(text, " %s %s %u", series->id, series->last_update,
                                   g_strv_length(series->instance_ids));
    }
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1);
}

static bool read_dose(const CtcStudyInputs *inputs, const GPtrArray *scans, CtcDose *dose, GError **error)
{
    if (!read_dose_reports(inputs->all_series, dose, error))
        return false;
    bool has_dose_report = dose->scan_count > 0;
    for (guint i = 0; !has_dose_report && i < scans->len; i++)
        if (!read_image_dose(scans->pdata[i], dose, error))
            return false;
    return true;
}

bool ctc_read_study_dose(const CtcStudySnapshot *snapshot, CtcDose *dose, GError **error)
{
    g_autoptr(GPtrArray) scans = select_scans(snapshot);
    g_autofree char *key = compute_cache_key(snapshot->inputs, scans);
    if (ctc_value_cache_read(key, dose, sizeof *dose))
        return true;
    *dose = (CtcDose){};
    g_autoptr(GError) cause = nullptr;
    if (!read_dose(snapshot->inputs, scans, dose, &cause)) {
        /* An instance that has just been deleted or overwritten does not make the review unreadable. */
        *dose = (CtcDose){};
        return ctc_error_has_status(cause, CTC_HTTP_NOT_FOUND) || ctc_forward_error(error, &cause);
    }
    ctc_value_cache_write(key, dose, sizeof *dose);
    return true;
}
