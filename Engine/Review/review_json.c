#include "Engine/Review/review_json.h"

#include "Engine/Review/annotation_json.h"
#include "Engine/Review/audit_trail_json.h"
#include "Engine/Review/colonoscopy_json.h"
#include "Engine/Review/json_values.h"
#include "Engine/Review/lesion_json.h"
#include "Engine/Review/observation_json.h"
#include "Engine/Review/ownership_json.h"
#include "Engine/Review/report_fields_json.h"
#include "Engine/Review/signature_json.h"
#include "Engine/Review/signed_report_json.h"
#include "Engine/Review/signed_scope_json.h"

constexpr int FORMAT_VERSION = 1;
/* The largest integer that a double represents exactly. */
constexpr double MAX_SERIAL = 0x1p53;

static json_t *encode_mark_numbers(const GArray *mark_numbers)
{
    json_t *json = json_array();
    for (guint i = 0; i < mark_numbers->len; i++) {
        const CtcMarkNumber *mark = &g_array_index(mark_numbers, CtcMarkNumber, i);
        json_array_append_new(
            json, json_pack("{si so}", "Number", mark->number, "Sighting", ctc_observation_to_json(mark->observation)));
    }
    return json;
}

json_t *ctc_review_to_json(const CtcReview *review)
{
    json_t *lesions = json_array();
    for (guint i = 0; i < review->lesions->len; i++)
        json_array_append_new(lesions, ctc_lesion_to_json(review->lesions->pdata[i]));
    json_t *json = json_pack("{si sI so so so}", "FormatVersion", FORMAT_VERSION, "Serial", (json_int_t)review->serial,
                             "Lesions", lesions, "Signatures", ctc_signatures_to_json(review->signatures), "Report",
                             ctc_report_fields_to_json(&review->fields));
    if (review->marks_revealed)
        json_object_set_new(json, "MarksRevealed", json_true());
    if (review->mark_numbers->len > 0)
        json_object_set_new(json, "MarkNumbers", encode_mark_numbers(review->mark_numbers));
    if (review->annotations->len > 0)
        json_object_set_new(json, "Annotations", ctc_annotations_to_json(review->annotations));
    if (review->audit_trail->len > 0)
        json_object_set_new(json, "AuditTrail", ctc_audit_trail_to_json(review->audit_trail));
    if (review->colonoscopy != nullptr)
        json_object_set_new(json, "Colonoscopy", ctc_colonoscopy_to_json(review->colonoscopy));
    if (review->scope != nullptr)
        json_object_set_new(json, "Scope", ctc_signed_scope_to_json(review->scope));
    if (!ctc_ownership_is_empty(&review->ownership))
        json_object_set_new(json, "Ownership", ctc_ownership_to_json(&review->ownership));
    if (review->signed_report != nullptr)
        json_object_set_new(json, "Signed", ctc_signed_report_to_json(review->signed_report));
    return json;
}

char *ctc_review_format_json(const CtcReview *review)
{
    g_autoptr(json_t) json = ctc_review_to_json(review);
    /* 15 digits reproduce any decimal that was read, without the representation error that 17 would show. */
    return json_dumps(json, JSON_COMPACT | JSON_REAL_PRECISION(15));
}

/* Version 0.1.0 stored the serial as a real. */
static int64_t read_serial(const CtcJsonReader *reader)
{
    double serial = ctc_json_read_number(reader, "Serial");
    if (serial >= 0 && serial <= MAX_SERIAL)
        return (int64_t)serial;
    ctc_json_reader_reject_member(reader, "Serial", "a number from 0 to 2^53");
    return 0;
}

static void read_mark_numbers(CtcReview *review, const CtcJsonReader *array)
{
    for (size_t i = 0; i < ctc_json_reader_get_length(array); i++) {
        CtcJsonReader element = ctc_json_read_element(array, i);
        CtcJsonReader sighting = ctc_json_read_object(&element, "Sighting");
        g_autoptr(CtcObservation) observation = ctc_observation_read_json(&sighting, true);
        ctc_review_add_mark_number(review, ctc_json_read_lesion_number(&element, "Number"), observation);
    }
}

/* Reads the members that version 0.1.0 did not store. Each is absent if it is empty. */
static void read_optional_members(CtcReview *review, const CtcJsonReader *reader)
{
    if (ctc_json_reader_has_member(reader, "MarkNumbers")) {
        CtcJsonReader mark_numbers = ctc_json_read_array(reader, "MarkNumbers");
        read_mark_numbers(review, &mark_numbers);
    }
    if (ctc_json_reader_has_member(reader, "Annotations")) {
        CtcJsonReader annotations = ctc_json_read_array(reader, "Annotations");
        g_ptr_array_extend_and_steal(review->annotations, ctc_annotations_read_json(&annotations));
    }
    if (ctc_json_reader_has_member(reader, "AuditTrail")) {
        CtcJsonReader trail = ctc_json_read_array(reader, "AuditTrail");
        ctc_audit_trail_read_json(review->audit_trail, &trail);
    }
    if (ctc_json_reader_has_member(reader, "Colonoscopy")) {
        CtcJsonReader colonoscopy = ctc_json_read_object(reader, "Colonoscopy");
        review->colonoscopy = ctc_colonoscopy_read_json(&colonoscopy);
    }
    if (ctc_json_reader_has_member(reader, "Scope")) {
        CtcJsonReader scope = ctc_json_read_object(reader, "Scope");
        review->scope = ctc_signed_scope_read_json(&scope);
    }
    if (ctc_json_reader_has_member(reader, "Ownership")) {
        CtcJsonReader ownership = ctc_json_read_object(reader, "Ownership");
        ctc_ownership_read_json(&review->ownership, &ownership);
    }
}

CtcReview *ctc_review_read_json(const CtcJsonReader *reader)
{
    CtcReview *review = ctc_review_new();
    ctc_json_check_format_version(reader, FORMAT_VERSION);
    review->serial = read_serial(reader);
    review->marks_revealed =
        ctc_json_reader_has_member(reader, "MarksRevealed") && ctc_json_read_bool(reader, "MarksRevealed");
    CtcJsonReader lesions = ctc_json_read_array(reader, "Lesions");
    for (size_t i = 0; i < ctc_json_reader_get_length(&lesions); i++) {
        CtcJsonReader lesion = ctc_json_read_element(&lesions, i);
        g_ptr_array_add(review->lesions, ctc_lesion_read_json(&lesion));
    }
    CtcJsonReader fields = ctc_json_read_object(reader, "Report");
    ctc_report_fields_clear(&review->fields);
    review->fields = ctc_report_fields_read_json(&fields);
    CtcJsonReader signatures = ctc_json_read_array(reader, "Signatures");
    for (size_t i = 0; i < ctc_json_reader_get_length(&signatures); i++) {
        CtcJsonReader signature = ctc_json_read_element(&signatures, i);
        g_ptr_array_add(review->signatures, ctc_signature_read_json(&signature, false));
    }
    read_optional_members(review, reader);
    if (review->signatures->len > 0) {
        CtcJsonReader report = ctc_json_read_object(reader, "Signed");
        review->signed_report = ctc_signed_report_read_json(&report);
    }
    return review;
}

CtcReview *ctc_review_from_json(const json_t *json, GError **error)
{
    GError *first_error = nullptr;
    CtcJsonReader reader = ctc_json_reader_init(json, "review", &first_error);
    g_autoptr(CtcReview) review = ctc_review_read_json(&reader);
    return ctc_json_reader_finish(&reader, error) ? g_steal_pointer(&review) : nullptr;
}

bool ctc_review_is_equal(const CtcReview *a, const CtcReview *b)
{
    g_autoptr(json_t) json_a = ctc_review_to_json(a);
    g_autoptr(json_t) json_b = ctc_review_to_json(b);
    return json_equal(json_a, json_b);
}
