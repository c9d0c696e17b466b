#include "UnitTests/Review/review_fixture.h"

#include <stdexcept>

#include "Engine/Review/digests_json.h"
#include "Engine/Review/report_document_json.h"
#include "Engine/Review/review_json.h"

namespace
{

/* Returns the stored review of the study @name in the fixtures of version 0.1.0. The caller owns it. */
json_t *load_version_1_review(const std::string &name)
{
    std::string path = CTC_SOURCE_DIR "/UnitTests/Fixtures/Version1/studies/" + name + ".json";
    g_autoptr(json_t) study = json_load_file(path.c_str(), 0, nullptr);
    const char *text = nullptr;
    if (json_unpack(study, "{s{s{ss}}}", "Stored", "Metadata", "4300", &text) != 0)
        throw std::runtime_error(path + " has no metadata 4300");
    return json_loads(text, 0, nullptr);
}

/* Returns the message with which the decoder rejects @json, or "" if it accepts it. */
std::string get_decoding_error(const json_t *json)
{
    g_autoptr(GError) error = nullptr;
    g_autoptr(CtcReview) review = ctc_review_from_json(json, &error);
    return review == nullptr ? error->message : "";
}

/* Removes each member of @object, a part of @review, in turn, then gives it a wrong type. */
void expect_all_members_required(const json_t *review, json_t *object)
{
    g_autoptr(json_t) original = json_copy(object);
    ASSERT_GT(json_object_size(original), 0U);
    const char *key = nullptr;
    json_t *value = nullptr;
    json_object_foreach (original, key, value) {
        json_object_del(object, key);
        /* Version 0.1.0 stored no numbers and no audit trail. */
        if (!g_str_equal(key, "Number") && !g_str_equal(key, "MarkNumbers") && !g_str_equal(key, "AuditTrail")) {
            EXPECT_PRED_FORMAT2(testing::IsSubstring, key, get_decoding_error(review));
        }
        json_object_set_new(object, key, json_is_boolean(value) ? json_integer(1) : json_true());
        EXPECT_PRED_FORMAT2(testing::IsSubstring, key, get_decoding_error(review));
        json_object_set(object, key, value);
    }
    EXPECT_EQ(get_decoding_error(review), "");
}

std::string compute_sha256(const std::string &text)
{
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text.c_str(), -1);
    return digest;
}

constexpr const char *MINIMAL_DOCUMENT =
    "{'FormatVersion': 1, 'Study': {'StudyInstanceUID': '1.2'}, 'Signer': 'Reader', 'Category': 'C3',"
    " 'Time': '2027-01-04T10:00:00+01:00', 'Replaces': {'SeriesInstanceUID': '3', 'SOPInstanceUID': '4'},"
    " 'Sections': [], 'Lesions': [{'Name': 'Lesion 1', 'DiameterMm': 12,"
    " 'Sightings': [{'SeriesInstanceUID': '5', 'Scan': 2, 'Center': [41.2, -18.5, -290]}]}]}";

} // namespace

TEST(ReviewCodec, NamesEachMissingOrMistypedMember)
{
    ReviewFixture fixture({{"A", 0, 8}});
    fixture.accept_lesion("A");
    fixture.pair_lesion("A", fixture.add_prior_study({"P", 0, 7}));
    fixture.sign_report();
    g_autoptr(json_t) review = ctc_review_to_json(fixture.context.review);
    json_t *lesion = json_array_get(json_object_get(review, "Lesions"), 0);
    json_t *signature = json_array_get(json_object_get(review, "Signatures"), 0);
    for (json_t *object :
         {review, json_object_get(review, "Report"), lesion, json_object_get(lesion, "Prior"),
          json_array_get(json_object_get(lesion, "Sightings"), 0), signature, json_object_get(signature, "Digests")})
        expect_all_members_required(review, object);
}

TEST(ReviewCodec, RejectsALaterFormatVersion)
{
    g_autoptr(json_t) review = load_version_1_review("unsigned");
    json_object_set_new(review, "FormatVersion", json_integer(2));
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "FormatVersion", get_decoding_error(review));
}

TEST(SignatureDigests, EqualThoseThatVersion1Stored)
{
    for (const char *name : {"signed", "amended"}) {
        g_autoptr(json_t) json = load_version_1_review(name);
        g_autoptr(CtcReview) review = ctc_review_from_json(json, nullptr);
        ASSERT_NE(review, nullptr) << get_decoding_error(json);
        char digest[CTC_DIGEST_SIZE];
        ctc_compute_work_digest(review, digest);
        EXPECT_STREQ(digest, ctc_review_get_latest_signature(review)->digests.work) << name;
    }
}

TEST(SignatureDigests, HashTheCanonicalTextWithTheNumberFormThatTheClientSent)
{
    for (const std::string diameter : {"11", "11.0"}) {
        ReviewFixture fixture({{"A", 40.5, 8.4}});
        fixture.apply_action("'Action': 'Correct', 'Lesion': 'A', 'DiameterMm': " + diameter);
        fixture.accept_lesion("A");
        CtcSignatureDigests digests = ctc_compute_signature_digests(&fixture.context);
        std::string location_digest = compute_sha256("[8.4, 41.0, 0.0, 0.0]");
        std::string work = R"({"Category": null, "CategoryReason": "", "Comment": "", "Extracolonic": "NotAssessed", )"
                           R"("Indication": "", "Recommendation": "", "Technique": ""})"
                           "\n"
                           R"({"Corrections": {"DiameterMm": )";
        work.append(diameter).append(R"(}, "Decision": "Accepted", "Places": ")").append(location_digest);
        work.append(R"(", "Prior": "", "Reason": null})");
        EXPECT_EQ(digests.image_counts, compute_sha256("400\n410"));
        EXPECT_EQ(digests.pixels, compute_sha256("\"Prone\"\n\"Supine\""));
        EXPECT_EQ(digests.marks, location_digest);
        EXPECT_EQ(digests.work, compute_sha256(work)) << diameter;
    }
}

TEST(ReportDocumentCodec, ReadsADocumentWithOnlyTheRequiredMembers)
{
    g_autoptr(json_t) json = parse_json(MINIMAL_DOCUMENT);
    g_autoptr(GError) error = nullptr;
    g_autoptr(CtcReportDocument) document = ctc_report_document_from_json(json, &error);
    ASSERT_NE(document, nullptr) << error->message;
    EXPECT_STREQ(document->attributes[CTC_ATTRIBUTE_PATIENT_NAME], "");
    EXPECT_STREQ(document->report->replaced->sop_instance_uid, "4");
    EXPECT_EQ(document->review, nullptr);
    const auto *lesion = (const CtcReportedLesion *)document->report->lesions->pdata[0];
    const auto *reported = (const CtcReportedObservation *)lesion->observations->pdata[0];
    EXPECT_EQ(lesion->segment, CTC_SEGMENT_UNKNOWN);
    EXPECT_EQ(reported->scan_number, 2);
    EXPECT_EQ(reported->observation->measurement.center_mm.x, 41.2);
    EXPECT_TRUE(std::isnan(reported->observation->measurement.diameter_mm));
}

TEST(ReportDocumentCodec, NamesAnInvalidMember)
{
    const std::pair<const char *, const char *> CASES[] = {
        {"{'Signer': ''}", "Signer"},
        {"{'Time': '2027-01-04'}", "Time"},
        {"{'Category': 'C5'}", "Category"},
        {"{'Study': {}}", "StudyInstanceUID"},
        {"{'Lesions': [{'Name': 'Lesion 1', 'DiameterMm': 0}]}", "Lesions[0].DiameterMm"},
    };
    for (const auto &[replacement, member_name] : CASES) {
        g_autoptr(json_t) json = parse_json(MINIMAL_DOCUMENT);
        json_object_update_new(json, parse_json(replacement));
        g_autoptr(GError) error = nullptr;
        g_autoptr(CtcReportDocument) document = ctc_report_document_from_json(json, &error);
        ASSERT_EQ(document, nullptr) << replacement;
        EXPECT_PRED_FORMAT2(testing::IsSubstring, member_name, error->message);
    }
}
