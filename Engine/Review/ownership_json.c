#include "Engine/Review/ownership_json.h"

#include "Engine/Review/combination.h"
#include "Engine/Review/json_values.h"
#include "Engine/Review/report_fields_json.h"
#include "Engine/Review/review_json.h"
#include "Engine/Review/signature_json.h"

static json_t *encode_resolution(const CtcResolution *resolution)
{
    if (resolution == nullptr)
        return json_null();
    return json_pack("{ss sb so}", "Conflict", resolution->conflict_id, "Combines", resolution->combines, "Before",
                     ctc_review_to_json(resolution->before));
}

json_t *ctc_ownership_to_json(const CtcOwnership *ownership)
{
    json_t *all_series = json_array(), *held = json_array();
    for (guint i = 0; i < ownership->series->len; i++) {
        const CtcTrackedSeries *series = ownership->series->pdata[i];
        json_array_append_new(all_series,
                              json_pack("{ss ss? ss? sb sb sb}", "Uid", series->uid, "CopyUid", series->copy_uid,
                                        "SourceDigest", series->source_digest, "Detachable", series->is_detachable,
                                        "Foreign", series->is_foreign, "Reported", series->is_reported));
    }
    for (guint i = 0; i < ownership->held_reviews->len; i++)
        json_array_append_new(held, ctc_review_to_json(ownership->held_reviews->pdata[i]));
    return json_pack("{so ss? so so sb}", "Series", all_series, "SignatureId", ownership->signature_id, "Held", held,
                     "LastResolution", encode_resolution(ownership->last_resolution), "Dismissed",
                     ownership->is_dismissed);
}

static void read_series(CtcOwnership *ownership, const CtcJsonReader *reader)
{
    CtcTrackedSeries series = {
        .uid = (char *)ctc_json_read_string(reader, "Uid"),
        .copy_uid = (char *)ctc_json_read_nullable_string(reader, "CopyUid"),
        .source_digest = (char *)ctc_json_read_nullable_string(reader, "SourceDigest"),
        .is_detachable = ctc_json_read_bool(reader, "Detachable"),
        .is_foreign = ctc_json_read_bool(reader, "Foreign"),
        .is_reported = ctc_json_read_bool(reader, "Reported"),
    };
    ctc_ownership_add_series(ownership, &series);
}

static void read_resolution(CtcOwnership *ownership, const CtcJsonReader *reader)
{
    CtcJsonReader before_reader = ctc_json_read_object(reader, "Before");
    g_autoptr(CtcReview) before = ctc_review_read_json(&before_reader);
    const char *conflict_id = ctc_json_read_string(reader, "Conflict");
    ctc_ownership_set_resolution(ownership, conflict_id, ctc_json_read_bool(reader, "Combines"), before);
}

void ctc_ownership_read_json(CtcOwnership *ownership, const CtcJsonReader *reader)
{
    CtcJsonReader all_series = ctc_json_read_array(reader, "Series");
    for (size_t i = 0; i < ctc_json_reader_get_length(&all_series); i++) {
        CtcJsonReader element = ctc_json_read_element(&all_series, i);
        read_series(ownership, &element);
    }
    CtcJsonReader held = ctc_json_read_array(reader, "Held");
    for (size_t i = 0; i < ctc_json_reader_get_length(&held); i++) {
        CtcJsonReader element = ctc_json_read_element(&held, i);
        g_ptr_array_add(ownership->held_reviews, ctc_review_read_json(&element));
    }
    if (!ctc_json_read_is_null(reader, "LastResolution")) {
        CtcJsonReader resolution = ctc_json_read_object(reader, "LastResolution");
        read_resolution(ownership, &resolution);
    }
    ownership->signature_id = g_strdup(ctc_json_read_nullable_string(reader, "SignatureId"));
    ownership->is_dismissed = ctc_json_read_bool(reader, "Dismissed");
}

static json_t *encode_conflict_content(const CtcReview *held)
{
    json_t *accepted = json_array();
    for (guint i = 0; i < held->lesions->len; i++) {
        const CtcLesion *lesion = held->lesions->pdata[i];
        CtcLesionProperties properties = ctc_lesion_get_corrected_properties(lesion);
        if (lesion->decision == CTC_DECISION_ACCEPTED)
            json_array_append_new(accepted,
                                  json_pack("{so ss}", "DiameterMm", ctc_json_encode_real(properties.diameter_mm),
                                            "Segment", ctc_segment_get_name(properties.segment)));
    }
    return json_pack("{so so so}", "Accepted", accepted, "Signatures", ctc_signatures_to_json(held->signatures),
                     "Report", ctc_report_fields_to_json(&held->fields));
}

json_t *ctc_review_conflicts_to_json(const CtcReview *review)
{
    json_t *json = json_array();
    for (guint i = 0; i < review->ownership.held_reviews->len; i++) {
        const CtcReview *held = review->ownership.held_reviews->pdata[i];
        if (!ctc_held_review_is_conflict(held))
            continue;
        g_autofree char *id = ctc_review_compute_digest(held);
        bool is_foreign = ctc_held_review_is_foreign(held);
        json_array_append_new(json, json_pack("{ss sb sb so?}", "Id", id, "OtherPatient", is_foreign, "Signed",
                                              held->signatures->len > 0, "Content",
                                              is_foreign ? nullptr : encode_conflict_content(held)));
    }
    return json;
}
