#include "Plugin/Store/review_store.h"

#include "Engine/Review/combination.h"
#include "Engine/Review/error.h"
#include "Engine/Review/review_json.h"
#include "Plugin/Base/lock.h"

/* The review that was read last, and its stored text. One action reads it many times: for itself, the backup, the
 * centerline corrections, the index and the response. */
static pthread_mutex_t latest_mutex = PTHREAD_MUTEX_INITIALIZER;
static GBytes *latest_text;
static CtcReview *latest_review;

/* Returns a new copy of the latest review if that was decoded from @text, or else nullptr. */
static CtcReview *copy_latest_review(GBytes *text)
{
    CTC_LOCK(&latest_mutex);
    return latest_text != nullptr && g_bytes_equal(text, latest_text) ? ctc_review_copy(latest_review) : nullptr;
}

void ctc_review_store_clear_cache(void)
{
    g_clear_pointer(&latest_text, g_bytes_unref);
    g_clear_pointer(&latest_review, ctc_review_free);
}

static void set_latest_review(GBytes *text, const CtcReview *review)
{
    CTC_LOCK(&latest_mutex);
    ctc_review_store_clear_cache();
    latest_text = g_bytes_ref(text);
    latest_review = ctc_review_copy(review);
}

static CtcReview *decode_review(GBytes *text, GError **error)
{
    CtcReview *review = copy_latest_review(text);
    if (review != nullptr)
        return review;
    g_autoptr(json_t) json = ctc_json_from_bytes(text, error);
    if (json == nullptr)
        return nullptr;
    g_autoptr(GError) cause = nullptr;
    review = ctc_review_from_json(json, &cause);
    if (review != nullptr)
        set_latest_review(text, review);
    else
        ctc_set_http_error(error, CTC_HTTP_INTERNAL,
                           "The study's review (%s) is damaged, or was stored by a later version: %s", CTC_ITEM_REVIEW,
                           cause->message);
    return review;
}

CtcReview *ctc_review_store_read(const char *study_id, char **revision, GError **error)
{
    g_autoptr(GError) cause = nullptr;
    g_autoptr(GBytes) text = ctc_item_read_bytes(CTC_STUDY_ITEM(study_id, CTC_ITEM_REVIEW), revision, &cause);
    if (text != nullptr)
        return decode_review(text, error);
    if (ctc_error_has_status(cause, CTC_HTTP_NOT_FOUND))
        return ctc_review_new();
    ctc_forward_error(error, &cause);
    return nullptr;
}

bool ctc_review_store_write(const char *study_id, CtcReview *review, const char *revision, GError **error)
{
    review->serial++;
    g_autoptr(json_t) json = ctc_review_to_json(review);
    g_autoptr(GError) cause = nullptr;
    if (ctc_item_write_json(CTC_STUDY_ITEM(study_id, CTC_ITEM_REVIEW), json,
                            revision != nullptr ? revision : CTC_REVISION_ABSENT, &cause))
        return true;
    return ctc_error_has_status(cause, CTC_HTTP_CONFLICT) ? ctc_set_review_conflict_error(error)
                                                          : ctc_forward_error(error, &cause);
}

typedef struct {
    CtcReviewUpdateFunc *function;
    void *data;
} Update;

static bool update_stored_review(GBytes *stored, json_t **replacement, void *data, GError **error)
{
    const Update *update = data;
    g_autoptr(CtcReview) original = stored != nullptr ? decode_review(stored, error) : ctc_review_new();
    if (original == nullptr)
        return false;
    g_autoptr(CtcReview) review = ctc_review_copy(original);
    if (!update->function(&review, update->data, error))
        return false;
    if (!ctc_review_is_equal(review, original)) {
        /* Tracking the series of an unread study leaves it unread. */
        review->serial += review->serial > 0 || ctc_review_has_work(review);
        *replacement = ctc_review_to_json(review);
    }
    return true;
}

bool ctc_review_store_update(const char *study_id, CtcReviewUpdateFunc *update, void *data, GError **error)
{
    return ctc_item_update_text(CTC_STUDY_ITEM(study_id, CTC_ITEM_REVIEW), update_stored_review,
                                &(Update){update, data}, error);
}

bool ctc_remove_signature_caches(const char *study_id, GError **error)
{
    return ctc_item_remove(CTC_STUDY_ITEM(study_id, CTC_ITEM_REPORT_PDF), error) &&
           ctc_item_remove(CTC_STUDY_ITEM(study_id, CTC_ITEM_REVIEW_STATE), error);
}

static char *format_cache_key(CtcChangeCacheKey key)
{
    return g_strdup_printf("%" G_GINT64_FORMAT " %s %s", key.review_serial, ctc_status_get_name(key.status),
                           key.result_id != nullptr ? key.result_id : "");
}

bool ctc_change_cache_read_entry(const char *study_id, CtcChangeCacheKey key, bool *has_changed)
{
    g_autoptr(json_t) json = ctc_item_read_json(CTC_STUDY_ITEM(study_id, CTC_ITEM_REVIEW_STATE), nullptr, nullptr);
    const char *stored_key = nullptr;
    int changed = 0;
    g_autofree char *expected_key = format_cache_key(key);
    if (json_unpack(json, "{ss sb}", "Basis", &stored_key, "Changed", &changed) != 0 ||
        !g_str_equal(stored_key, expected_key))
        return false;
    *has_changed = changed;
    return true;
}

void ctc_change_cache_write_entry(const char *study_id, CtcChangeCacheKey key, bool has_changed)
{
    /* Each write is a change, which makes the worklist refresh the study again. */
    bool cached_value = false;
    if (ctc_change_cache_read_entry(study_id, key, &cached_value) && cached_value == has_changed)
        return;
    g_autofree char *formatted_key = format_cache_key(key);
    g_autoptr(json_t) json = json_pack("{ss sb}", "Basis", formatted_key, "Changed", has_changed);
    ctc_item_write_json(CTC_STUDY_ITEM(study_id, CTC_ITEM_REVIEW_STATE), json, nullptr, nullptr);
}
