#include "Plugin/Store/stored_corrections.h"

#include "Plugin/Base/json.h"
#include "Plugin/Store/review_store.h"

GArray *ctc_read_centerline_corrections(const char *study_id, GError **error)
{
    g_autoptr(CtcReview) review = ctc_review_store_read(study_id, nullptr, error);
    return review != nullptr ? ctc_review_list_centerline_corrections(review) : nullptr;
}

char *ctc_hash_centerline_corrections(const GArray *corrections)
{
    if (corrections == nullptr || corrections->len == 0)
        return nullptr;
    json_auto_t *json = json_array();
    for (guint i = 0; i < corrections->len; i++) {
        CtcCenterlineCorrection correction = *ctc_centerline_corrections_get_element(corrections, i);
        /* Orthanc's /modify changes the UID, but not the scan that the checksum identifies. */
        if (correction.pixel_checksum[0] != '\0')
            correction.series_uid[0] = '\0';
        json_array_append_new(json, ctc_centerline_correction_to_json(&correction));
    }
    g_autoptr(GBytes) text = ctc_json_to_bytes(json);
    return g_compute_checksum_for_bytes(G_CHECKSUM_SHA1, text);
}
