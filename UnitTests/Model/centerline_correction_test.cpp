#include <gtest/gtest.h>

#include <string>

#include "Engine/Model/centerline_correction.h"

namespace
{

// Returns `text` decoded and encoded again, or the decoder's error message.
std::string transcode(const std::string &text)
{
    g_autoptr(json_t) json = json_loads(text.c_str(), 0, nullptr);
    GError *first_error = nullptr;
    CtcJsonReader reader = ctc_json_reader_init(json, "corrections", &first_error);
    g_autoptr(GArray) corrections = ctc_centerline_corrections_new();
    ctc_centerline_corrections_read_json(corrections, &reader, nullptr);
    g_autoptr(GError) error = nullptr;
    if (!ctc_json_reader_finish(&reader, &error))
        return error->message;
    g_autoptr(json_t) encoded = ctc_centerline_corrections_to_json(corrections);
    g_autofree char *encoded_text = json_dumps(encoded, CTC_JSON_FLAGS);
    return encoded_text;
}

TEST(CenterlineCorrections, SurviveARoundTrip)
{
    const std::string text =
        R"([{"Kind":"Exclude","SeriesInstanceUID":"1.2","PixelChecksum":null,"Point":[1.25,-2.1,-1300.33],)"
        R"("Segment":null},{"Kind":"Boundary","SeriesInstanceUID":"1.3",)"
        R"("PixelChecksum":"0123456789abcdef0123456789abcdef","Point":[1.0,2.0,3.0],"Segment":"Cecum"}])";
    EXPECT_EQ(transcode(text), text);
}

TEST(CenterlineCorrections, AnInvalidMemberIsNamed)
{
    const std::pair<const char *, const char *> cases[] = {
        {R"("Kind":"Remove","Point":[1,2,3])", "corrections[0].Kind"},
        {R"("Kind":"Include","Point":[1,2])", "corrections[0].Point"},
        {R"("Kind":"Include","Point":[1,2,1e300])", "corrections[0].Point"},
        {R"("Kind":"Include","Point":[1,2,3],"Segment":"Cecum")", "corrections[0].Segment"},
        {R"("Kind":"Boundary","Point":[1,2,3])", "corrections[0].Segment"},
        {R"("Kind":"Boundary","Point":[1,2,3],"Segment":"Rectum")", "corrections[0].Segment"},
    };
    for (auto [members, path] : cases) {
        std::string message = transcode(std::string(R"([{"SeriesInstanceUID":"1.2",)") + members + "}]");
        EXPECT_TRUE(message.starts_with(path)) << message;
    }
}

TEST(CenterlineCorrections, MoreThanTheLimitAreRejected)
{
    std::string text = "[{}";
    for (size_t i = 0; i < CTC_MAX_CORRECTION_COUNT; i++)
        text += ",{}";
    EXPECT_NE(transcode(text + "]").find("at most 64 corrections"), std::string::npos);
}

} // namespace
