#include "Plugin/Review/signature_import.h"

#include "Engine/Model/object_names.h"
#include "Engine/Model/sop_classes.h"
#include "Engine/Review/review_json.h"
#include "Engine/Review/sr_import.h"
#include "Plugin/Orthanc/api.h"
#include "Plugin/Review/patient.h"
#include "Plugin/Review/series_list.h"
#include "Plugin/Store/snapshot.h"

/* Where `ctc-cad report` embeds the review: in the Verifying Observer Sequence, or in 0.1.0 the Content Sequence. */
#define EMBEDDED_REVIEW_PATH "0040-a073/0/0009-1001"
#define LEGACY_EMBEDDED_REVIEW_PATH "0040-a730/0/0009-1001"

static bool is_comprehensive_sr(const char *instance_id)
{
    g_autoptr(GBytes) actual = ctc_orthanc_get_bytes(nullptr, "/instances/%s/metadata/SopClassUid", instance_id);
    g_autoptr(GBytes) expected =
        g_bytes_new_static(CTC_COMPREHENSIVE_SR_STORAGE, sizeof CTC_COMPREHENSIVE_SR_STORAGE - 1);
    return actual != nullptr && g_bytes_equal(actual, expected);
}

/* Returns the review that is embedded in the signed SR of @series, with the SR's current UIDs in its latest signature.
 * Returns nullptr if @series is not such an SR. */
static CtcReview *read_embedded_review(const CtcOrthancSeries *series)
{
    const char *instance_id = series->instance_ids[0];
    if (instance_id == nullptr || !is_comprehensive_sr(instance_id))
        return nullptr;
    g_autoptr(json_t) json = ctc_orthanc_get_json(nullptr, "/instances/%s/content/" EMBEDDED_REVIEW_PATH, instance_id);
    if (json == nullptr)
        json = ctc_orthanc_get_json(nullptr, "/instances/%s/content/" LEGACY_EMBEDDED_REVIEW_PATH, instance_id);
    g_autoptr(CtcReview) review = json != nullptr ? ctc_review_from_json(json, nullptr) : nullptr;
    CtcSignature *signature = review != nullptr ? ctc_review_get_latest_signature(review) : nullptr;
    if (signature == nullptr)
        return nullptr;
    g_autoptr(json_t) instance = ctc_orthanc_get_json(nullptr, "/instances/%s", instance_id);
    ctc_signature_set_sr_uids(signature, series->uid, ctc_orthanc_get_main_tag(instance, "SOPInstanceUID"));
    return g_steal_pointer(&review);
}

static bool has_signature_in_series(CtcReview *review, const char *series_uid)
{
    for (guint i = 0; i < ctc_review_count_parts(review); i++) {
        const GPtrArray *signatures = ctc_review_get_part(review, i)->signatures;
        for (guint j = 0; j < signatures->len; j++)
            if (g_strcmp0(((const CtcSignature *)signatures->pdata[j])->series_uid, series_uid) == 0)
                return true;
    }
    return false;
}

static bool contains_series(const GPtrArray *all_series, const char *series_uid)
{
    for (guint i = 0; i < all_series->len; i++) {
        const CtcOrthancSeries *series = all_series->pdata[i];
        if (g_strcmp0(series->uid, series_uid) == 0)
            return true;
    }
    return false;
}

/* /modify, /merge and /split give the SR of a known signature new UIDs. Returns whether @signature is known. */
static bool update_known_signature(CtcReview *review, const CtcSignature *signature, const GPtrArray *all_series)
{
    bool is_known = false;
    for (guint i = 0; i < ctc_review_count_parts(review); i++) {
        CtcSignature *known = ctc_review_find_signature(ctc_review_get_part(review, i), signature->id);
        if (known != nullptr && !contains_series(all_series, known->series_uid))
            ctc_signature_set_sr_uids(known, signature->series_uid, signature->sop_instance_uid);
        is_known |= known != nullptr;
    }
    return is_known;
}

/* Imports @embedded if its images are in @study_id, either under the identifiers that were signed or with its pixels.
 */
static bool import_if_images_are_present(CtcReview *review, CtcReview *embedded, const char *study_id,
                                         const GPtrArray *all_series, GError **error)
{
    g_autoptr(CtcSignedScope) scope = ctc_build_study_scope(study_id, all_series);
    g_autoptr(GArray) image_counts = ctc_count_ct_images(all_series);
    if (ctc_has_signed_identifiers(embedded, scope, image_counts)) {
        ctc_review_import_own_sr(review, embedded);
        return true;
    }
    g_autoptr(CtcStudySnapshot) snapshot = ctc_study_snapshot_read(study_id, error);
    if (snapshot == nullptr)
        return false;
    ctc_review_import_moved_sr(review, embedded, snapshot->result, image_counts);
    return true;
}

bool ctc_import_signatures(CtcReview *review, const char *study_id, const GPtrArray *all_series, GError **error)
{
    for (guint i = 0; i < all_series->len; i++) {
        const CtcOrthancSeries *series = all_series->pdata[i];
        if (!g_str_equal(series->modality, "SR") || has_signature_in_series(review, series->uid))
            continue;
        g_autoptr(CtcReview) embedded = read_embedded_review(series);
        if (embedded == nullptr ||
            update_known_signature(review, ctc_review_get_latest_signature(embedded), all_series))
            continue;
        bool is_same_patient = false;
        if (!ctc_compare_instance_patient(series->instance_ids[0], study_id, &is_same_patient, error) ||
            (is_same_patient && !import_if_images_are_present(review, embedded, study_id, all_series, error)))
            return false;
    }
    return true;
}

bool ctc_study_has_signed_sr(const char *study_id)
{
    g_autoptr(GPtrArray) all_series = ctc_orthanc_list_series(study_id, nullptr);
    for (guint i = 0; all_series != nullptr && i < all_series->len; i++) {
        const CtcOrthancSeries *series = all_series->pdata[i];
        if (g_str_equal(series->modality, "SR") && g_ascii_strtoll(series->number, nullptr, 10) == CTC_SERIES_SIGNED_SR)
            return true;
    }
    return false;
}
