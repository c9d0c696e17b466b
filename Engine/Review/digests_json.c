/* Signature digests are stored. Any change to the text that is hashed here, including a member name or an integer that
 * becomes a real, would turn every signed study into ChangedSinceSigning. */
#include "Engine/Review/digests_json.h"

#include <stdlib.h>
#include <string.h>

#include "Engine/Review/lesion_json.h"
#include "Engine/Review/report_fields_json.h"

constexpr size_t CANONICAL_FLAGS = JSON_ENCODE_ANY | JSON_SORT_KEYS | JSON_REAL_PRECISION(6);

static int compare_lines(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Writes a digest of the array @items that does not depend on its order. Takes ownership of @items. */
static void hash_set(json_t *items, char digest[CTC_DIGEST_SIZE])
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(free);
    for (size_t i = 0; i < json_array_size(items); i++)
        g_ptr_array_add(lines, json_dumps(json_array_get(items, i), CANONICAL_FLAGS));
    json_decref(items);
    g_ptr_array_sort(lines, compare_lines);
    g_ptr_array_add(lines, nullptr);
    g_autofree char *text = g_strjoinv("\n", (char **)lines->pdata);
    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    g_strlcpy(digest, checksum, CTC_DIGEST_SIZE);
}

void ctc_compute_image_counts_digest(const GArray *image_counts, char digest[CTC_DIGEST_SIZE])
{
    json_t *json = json_array();
    for (guint i = 0; i < image_counts->len; i++)
        json_array_append_new(json, json_integer(g_array_index(image_counts, guint, i)));
    hash_set(json, digest);
}

void ctc_compute_pixels_digest(const GPtrArray *all_series, char digest[CTC_DIGEST_SIZE])
{
    json_t *json = json_array();
    for (guint i = 0; i < all_series->len; i++) {
        const CtcSeriesResult *series = all_series->pdata[i];
        if (series->status == CTC_STATUS_ANALYZED)
            json_array_append_new(json, json_string(series->pixel_checksum != nullptr ? series->pixel_checksum : ""));
    }
    hash_set(json, digest);
}

/* Returns [diameter, x, y, z], with the diameter rounded to 0.1 mm and the center to 1 mm. */
static json_t *encode_size_and_center(const CtcLesionMeasurement *measurement)
{
    const CtcPatientPoint *center_mm = &measurement->center_mm;
    return json_pack("[oooo]", ctc_json_encode_rounded(measurement->diameter_mm, 1),
                     ctc_json_encode_rounded(center_mm->x, 0), ctc_json_encode_rounded(center_mm->y, 0),
                     ctc_json_encode_rounded(center_mm->z, 0));
}

static json_t *encode_marks(const CtcStudyResult *result)
{
    json_t *json = json_array();
    for (guint i = 0; i < result->series->len; i++) {
        const CtcSeriesResult *series = ctc_study_result_get_series(result, i);
        for (guint j = 0; j < series->candidates->len; j++) {
            const CtcCandidate *candidate = ctc_series_result_get_candidate(series, j);
            if (!candidate->marked)
                continue;
            CtcLesionMeasurement measurement = ctc_candidate_get_measurement(candidate);
            json_array_append_new(json, encode_size_and_center(&measurement));
        }
    }
    return json;
}

/* Returns the sorted ids of the pairings of @lesion as one string, separated by spaces. */
static json_t *encode_prior_ids(const CtcLesion *lesion)
{
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    for (guint i = 0; i < lesion->pairings->len; i++)
        g_ptr_array_add(ids, ((const CtcPriorLesion *)lesion->pairings->pdata[i])->id);
    g_ptr_array_sort(ids, compare_lines);
    g_ptr_array_add(ids, nullptr);
    g_autofree char *text = g_strjoinv(" ", (char **)ids->pdata);
    return json_string(text);
}

static json_t *encode_decided_lesion(const CtcLesion *lesion)
{
    json_t *locations = json_array();
    for (guint i = 0; i < lesion->observations->len; i++) {
        const CtcObservation *observation = lesion->observations->pdata[i];
        json_array_append_new(locations, encode_size_and_center(&observation->measurement));
    }
    char locations_digest[CTC_DIGEST_SIZE];
    hash_set(locations, locations_digest);
    json_t *json = ctc_lesion_decision_to_json(lesion);
    json_object_set_new(json, "Places", json_string(locations_digest));
    json_object_set_new(json, "Prior", encode_prior_ids(lesion));
    return json;
}

void ctc_compute_work_digest(const CtcReview *review, char digest[CTC_DIGEST_SIZE])
{
    json_t *work = json_pack("[o]", ctc_report_fields_to_json(&review->fields));
    for (guint i = 0; i < review->lesions->len; i++) {
        const CtcLesion *lesion = review->lesions->pdata[i];
        if (lesion->decision != CTC_DECISION_NONE)
            json_array_append_new(work, encode_decided_lesion(lesion));
    }
    for (guint i = 0; i < review->annotations->len; i++) {
        const CtcAnnotation *annotation = review->annotations->pdata[i];
        if (annotation->kind == CTC_ANNOTATION_SNAPSHOT)
            json_array_append_new(work, json_pack("[ss]", annotation->id, annotation->text));
    }
    hash_set(work, digest);
}

CtcSignatureDigests ctc_compute_signature_digests(const CtcReviewContext *context)
{
    CtcSignatureDigests digests = {};
    ctc_compute_image_counts_digest(context->image_counts, digests.image_counts);
    ctc_compute_pixels_digest(context->result->series, digests.pixels);
    hash_set(encode_marks(context->result), digests.marks);
    ctc_compute_work_digest(context->review, digests.work);
    return digests;
}
