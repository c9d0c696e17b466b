#include "Engine/Review/revision_json.h"

#include <string.h>

#include "Engine/Review/assessment.h"
#include "Engine/Review/colonoscopy_json.h"
#include "Engine/Review/combination.h"
#include "Engine/Review/lesion_json.h"
#include "Engine/Review/prior_study.h"
#include "Engine/Review/report_fields_json.h"
#include "Engine/Review/review_json.h"

/* The digits of each of the two digests in a lesion's entry of a revision. */
constexpr int LESION_DIGIT_COUNT = 8;

/* Takes ownership of @json. */
static CtcShortDigest hash_json(json_t *json)
{
    g_autofree char *text = json_dumps(json, JSON_ENCODE_ANY | JSON_SORT_KEYS | JSON_REAL_PRECISION(6));
    json_decref(json);
    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    CtcShortDigest digest = {};
    g_strlcpy(digest.hex, checksum, sizeof digest.hex);
    return digest;
}

bool ctc_short_digest_is_equal(CtcShortDigest a, CtcShortDigest b)
{
    return g_str_equal(a.hex, b.hex);
}

CtcShortDigest ctc_compute_lesion_digest(const CtcLesion *lesion)
{
    return lesion != nullptr ? hash_json(ctc_lesion_to_json(lesion)) : (CtcShortDigest){};
}

/* Omits the status, so that the revision does not change when a queued series starts to run. */
static json_t *encode_series_content(const CtcSeriesResult *series)
{
    json_t *candidates = json_array();
    for (guint i = 0; i < series->candidates->len; i++)
        json_array_append_new(candidates, ctc_candidate_to_json(ctc_series_result_get_candidate(series, i)));
    return json_pack("[oooo]", ctc_json_encode_string(series->series_uid),
                     ctc_json_encode_string(series->pixel_checksum), candidates,
                     ctc_warnings_to_json(series->warnings));
}

static CtcShortDigest hash_result(const CtcReviewContext *context)
{
    json_t *json = json_array();
    for (guint i = 0; i < context->image_counts->len; i++)
        json_array_append_new(json, json_integer(g_array_index(context->image_counts, guint, i)));
    for (guint i = 0; i < context->result->series->len; i++)
        json_array_append_new(json, encode_series_content(ctc_study_result_get_series(context->result, i)));
    return hash_json(json);
}

static CtcShortDigest hash_lesions(const CtcReview *review)
{
    json_t *json = json_pack("[bo]", review->marks_revealed, ctc_colonoscopy_to_json(review->colonoscopy));
    for (guint i = 0; i < review->lesions->len; i++)
        json_array_append_new(json, ctc_lesion_to_json(review->lesions->pdata[i]));
    return hash_json(json);
}

CtcShortDigest ctc_compute_parts_digest(CtcReview *review)
{
    json_t *json = json_array();
    for (guint i = 0; i < ctc_review_count_parts(review); i++) {
        const CtcReview *part = ctc_review_get_part(review, i);
        g_autofree char *digest = ctc_review_compute_digest(part);
        json_array_append_new(json, json_pack("[ssb]", digest, hash_lesions(part).hex, part->ownership.is_dismissed));
    }
    return hash_json(json);
}

static CtcShortDigest hash_signatures(const CtcReview *review)
{
    json_t *json = json_array();
    for (guint i = 0; i < review->signatures->len; i++)
        json_array_append_new(json, json_string(((const CtcSignature *)review->signatures->pdata[i])->id));
    return hash_json(json);
}

/* The priors determine the growth, and so the report that a signer has read. */
static json_t *encode_prior_lesions(const GPtrArray *priors)
{
    json_t *json = json_array();
    for (guint i = 0; i < priors->len; i++) {
        const CtcPriorStudy *prior = priors->pdata[i];
        json_array_append_new(json, ctc_json_encode_string(prior->study_date));
        for (guint j = 0; j < prior->lesions->len; j++)
            json_array_append_new(json, ctc_lesion_to_json(((const CtcLesionView *)prior->lesions->pdata[j])->lesion));
    }
    return json;
}

/* Coverage is stored every few seconds while a reader looks at the wall, and must not keep anybody from signing. Each
 * other annotation leaves an event in the audit trail, except for a snapshot's text, which the digest covers. */
static json_t *encode_signable_review(const CtcReview *review)
{
    g_autofree char *digest = ctc_review_compute_digest(review);
    json_t *json = ctc_review_to_json(review);
    json_object_del(json, "Serial");
    json_object_set_new(json, "Annotations", json_string(digest));
    return json;
}

CtcRevision ctc_compute_revision(const CtcReviewContext *context)
{
    const CtcReview *review = context->review;
    CtcShortDigest result_digest = hash_result(context);
    CtcRevision revision = {{
        [CTC_REVISION_PART_ALL] = hash_json(json_pack("[oso]", encode_signable_review(review), result_digest.hex,
                                                      encode_prior_lesions(context->priors))),
        [CTC_REVISION_PART_SIGNATURES] = hash_signatures(review),
        [CTC_REVISION_PART_RESULT] = result_digest,
        [CTC_REVISION_PART_LESIONS] = hash_lesions(review),
    }};
    g_autoptr(json_t) fields = ctc_report_fields_to_view_json(&review->fields);
    for (int i = 0; i < CTC_REPORT_FIELD_COUNT; i++)
        revision.parts[CTC_REVISION_PART_FIRST_FIELD + i] =
            hash_json(json_incref(json_object_get(fields, ctc_name_table_get_name(&CTC_REPORT_FIELD_NAMES, i))));
    return revision;
}

/* Returns the entry of @view in a revision: a period and the digest of its id, then that of its lesion if it is stored.
 * The caller frees the result. */
static char *format_lesion_entry(const CtcLesionView *view)
{
    CtcShortDigest digest = ctc_compute_lesion_digest(view->lesion->uid != nullptr ? view->lesion : nullptr);
    return g_strdup_printf(".%.*s%.*s", LESION_DIGIT_COUNT, hash_json(json_string(view->id)).hex, LESION_DIGIT_COUNT,
                           digest.hex);
}

char *ctc_compute_view_revision(const CtcReviewContext *context)
{
    CtcRevision revision = ctc_compute_revision(context);
    GString *text = g_string_new(nullptr);
    for (int i = 0; i < CTC_REVISION_PART_COUNT; i++)
        g_string_append_printf(text, "%s%s", i > 0 ? "-" : "", revision.parts[i].hex);
    g_autoptr(GPtrArray) views = ctc_build_visible_lesion_views(context);
    for (guint i = 0; i < views->len; i++) {
        const CtcLesionView *view = views->pdata[i];
        if (view->lesion->uid == nullptr)
            continue;
        g_autofree char *entry = format_lesion_entry(view);
        g_string_append(text, entry);
    }
    return g_string_free(text, false);
}

CtcRevision ctc_parse_revision(const char *text)
{
    CtcRevision revision = {};
    g_autofree char *prefix = g_strndup(text, strcspn(text, "."));
    g_auto(GStrv) parts = g_strsplit(prefix, "-", CTC_REVISION_PART_COUNT + 1);
    if (g_strv_length(parts) != CTC_REVISION_PART_COUNT)
        return revision;
    for (int i = 0; i < CTC_REVISION_PART_COUNT; i++)
        g_strlcpy(revision.parts[i].hex, parts[i], sizeof revision.parts[i].hex);
    return revision;
}

bool ctc_is_lesion_unchanged(const char *text, const char *lesion_id, const CtcReviewContext *context)
{
    g_autoptr(GPtrArray) views = ctc_build_visible_lesion_views(context);
    const CtcLesionView *view = ctc_find_lesion_view(views, lesion_id);
    if (view == nullptr)
        return false;
    /* A lesion that is untouched now must have had no entry. */
    g_autofree char *entry = format_lesion_entry(view);
    return (strstr(text, entry) != nullptr) == (view->lesion->uid != nullptr);
}
