#include <gtest/gtest.h>

#include "Engine/Training/case_cache.h"
#include "UnitTests/Support/temporary_directory.h"

namespace
{

// The fingerprint that --trust-cache passes.
constexpr const char *ANY_BUILD = nullptr;

// A cache file of one implanted case with one ground truth and two samples.
class CaseCache : public testing::Test
{
  protected:
    void SetUp() override
    {
        g_autoptr(CtcCase) scan_case = ctc_case_new(CTC_CASE_IMPLANTED, "patient");
        CtcGroundTruth ground_truth = {};
        ground_truth.properties.diameter_mm = 8;
        g_array_append_val(scan_case->ground_truths, ground_truth);
        CtcSample samples[2] = {};
        samples[1].diameter_mm = 7;
        scan_case->samples = g_bytes_new(samples, sizeof samples);
        scan_case->analyzed = true;
        scan_case->thickness_mm = 1.25f;
        ASSERT_TRUE(ctc_case_write_cache(scan_case, path.c_str(), "build-a", nullptr));
    }

    bool can_read_cache(const char *build_fingerprint) const
    {
        g_autoptr(CtcCase) scan_case = ctc_case_new(CTC_CASE_IMPLANTED, "patient");
        return ctc_case_read_cache(scan_case, path.c_str(), build_fingerprint);
    }

    TemporaryDirectory directory;
    std::string path = directory / "implanted.case";
};

TEST_F(CaseCache, RestoresGroundTruthsSamplesAndThickness)
{
    g_autoptr(CtcCase) scan_case = ctc_case_new(CTC_CASE_IMPLANTED, "patient");
    ASSERT_TRUE(ctc_case_read_cache(scan_case, path.c_str(), "build-a"));
    EXPECT_TRUE(scan_case->analyzed);
    EXPECT_EQ(scan_case->thickness_mm, 1.25f);
    ASSERT_EQ(scan_case->ground_truths->len, 1U);
    EXPECT_EQ(g_array_index(scan_case->ground_truths, CtcGroundTruth, 0).properties.diameter_mm, 8);
    size_t count = 0;
    const CtcSample *samples = ctc_case_get_samples(scan_case, &count);
    ASSERT_EQ(count, 2U);
    EXPECT_EQ(samples[1].diameter_mm, 7);
}

TEST_F(CaseCache, AcceptsAnotherBuildOnlyIfTrusted)
{
    EXPECT_FALSE(can_read_cache("build-b"));
    EXPECT_TRUE(can_read_cache(ANY_BUILD));
}

TEST_F(CaseCache, RejectsAnotherLayoutEvenIfTrusted)
{
    const std::string original = read_file(path);
    // The file starts with four 32-bit words: the cache version, the feature version and two struct sizes.
    for (size_t word_index = 0; word_index < 4; word_index++) {
        std::string modified = original;
        modified[word_index * sizeof(guint32)]--;
        write_file(path, modified);
        EXPECT_FALSE(can_read_cache(ANY_BUILD)) << "word " << word_index;
    }
}

} // namespace
