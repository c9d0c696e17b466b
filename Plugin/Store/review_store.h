/* A study's review in Orthanc. It is stored as metadata, which supports conditional writes in every configuration. */
#pragma once

#include "Engine/Review/review.h"
#include "Plugin/Orthanc/storage.h"

constexpr char CTC_ITEM_REVIEW[] = "metadata/4300";
constexpr char CTC_ITEM_REVIEW_STATE[] = "metadata/4301";
constexpr char CTC_ITEM_REPORT_PDF[] = "attachments/4300";

/**
 * Reads the review of @study_id, or returns an empty one if none is stored. @revision, unless it is nullptr, receives
 * the stored review's revision, and is left unchanged if there is none. The caller owns both results.
 * Fails with CTC_HTTP_INTERNAL, naming the member, if the stored review cannot be decoded.
 */
[[nodiscard]] CtcReview *ctc_review_store_read(const char *study_id, char **revision, GError **error);

/**
 * Increments the serial of @review and stores it for @study_id. @revision is that of the review which was read, or
 * nullptr if there was none. Fails with CTC_REVIEW_ERROR_CONFLICT if another writer has stored a review since.
 */
[[nodiscard]] bool ctc_review_store_write(const char *study_id, CtcReview *review, const char *revision,
                                          GError **error);

/** Modifies or replaces *@review. It is called again, with the newer review, after each write conflict. */
typedef bool CtcReviewUpdateFunc(CtcReview **review, void *data, GError **error);

/** Calls @update with @data on the review of @study_id, or on an empty one, and stores the result if it differs. */
[[nodiscard]] bool ctc_review_store_update(const char *study_id, CtcReviewUpdateFunc *update, void *data,
                                           GError **error);

/** Frees the review that was decoded last. Call it when no other thread runs. */
void ctc_review_store_clear_cache(void);

/** Removes the stored PDF and the cached comparison of @study_id, which both belong to its latest signature. */
[[nodiscard]] bool ctc_remove_signature_caches(const char *study_id, GError **error);

/** The inputs that the comparison of a study with its latest signature depends on. */
typedef struct {
    int64_t review_serial;
    CtcStatus status;
    const char *result_id; /* may be nullptr */
} CtcChangeCacheKey;

/** Sets *@has_changed to the cached comparison of @study_id. Returns false if none is cached for @key. */
[[nodiscard]] bool ctc_change_cache_read_entry(const char *study_id, CtcChangeCacheKey key, bool *has_changed);

/** Caches @has_changed for @study_id and @key. A failure is ignored, because the comparison can be repeated. */
void ctc_change_cache_write_entry(const char *study_id, CtcChangeCacheKey key, bool has_changed);
