// The codecs for the progress lines and the probe output of ctc-cad.
#include <gtest/gtest.h>

#include "Engine/Model/probe_output.h"
#include "Engine/Model/progress.h"

TEST(Progress, ALineIsParsedAndFormattedToTheSameText)
{
    const char line[] = R"({"Series":1,"SeriesCount":2,"SeriesInstanceUID":"1.2","Stage":"Pictures"})";
    CtcProgress progress;
    ASSERT_TRUE(ctc_progress_parse_line(line, &progress));
    EXPECT_EQ(progress.stage, CTC_STAGE_RENDERING);
    EXPECT_DOUBLE_EQ(ctc_progress_get_fraction(&progress), 9.0 / 10);
    g_autofree char *formatted = ctc_progress_format_line(&progress);
    EXPECT_STREQ(formatted, line);
}

TEST(Progress, AnErrorMessageOrAnIndexOutOfRangeIsNotAProgressLine)
{
    CtcProgress progress;
    EXPECT_FALSE(ctc_progress_parse_line("ctc-cad analyze: cannot write to standard output", &progress));
    EXPECT_FALSE(ctc_progress_parse_line(R"({"Series":0,"SeriesCount":0,"SeriesInstanceUID":"1.2","Stage":"Lumen"})",
                                         &progress));
}

TEST(ProbeOutput, EachLineIsOneSeriesAndATruncatedLineIsAnError)
{
    const std::string line =
        R"({"SeriesInstanceUID":"1.2","SeriesNumber":3,"SliceCount":16,"Status":"Queued",)"
        R"("Reason":null,"Position":"Prone","Warnings":[],"Colon":null,"Candidates":[],"Seconds":{}})";
    const std::string text = line + "\n" + line + "\n";
    g_autoptr(GPtrArray) series_results = ctc_probe_output_parse_lines(text.data(), text.size(), nullptr);
    ASSERT_NE(series_results, nullptr);
    g_autofree char *formatted = ctc_probe_output_format_lines(series_results);
    EXPECT_EQ(formatted, text);

    g_autoptr(GError) error = nullptr;
    ASSERT_EQ(ctc_probe_output_parse_lines(text.data(), text.size() - 5, &error), nullptr);
    EXPECT_TRUE(g_str_has_prefix(error->message, "Line 2 "));
}
