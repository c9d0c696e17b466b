#include <gtest/gtest.h>

#include "Engine/Base/json.h"
#include "Engine/Dicom/catalog.h"
#include "UnitTests/Support/json.h"
#include "UnitTests/Support/programs.h"
#include "UnitTests/Support/temporary_directory.h"
#include "UnitTests/Support/volumes.h"

namespace
{

using Arguments = std::vector<std::string>;

ProgramResult run_ctc_cad(Arguments arguments)
{
    arguments.insert(arguments.begin(), CTC_CAD);
    return run_program(arguments);
}

// One small phantom with polyps of 8, 11 and 12 mm.
class Commands : public testing::Test
{
  protected:
    void SetUp() override
    {
        ASSERT_EQ(run_ctc_cad({"phantom", scan, "--small", "--positions=supine", "--seed=4"}).status, 0);
    }

    TemporaryDirectory directory;
    std::string scan = directory / "scan", labels = scan + "/labels.csv";
};

TEST_F(Commands, ImplantWritesACopyWithNewTissueAtEachGroundTruth)
{
    std::string slice = read_file(scan + "/supine/0040.dcm"), copy = directory / "copy";
    ProgramResult result =
        run_ctc_cad({"implant", scan, "--output", copy, "--lesions=4", "--kinds=sessile", "--fluid-share=0"});
    ASSERT_EQ(result.status, 0) << result.err;
    EXPECT_EQ(read_file(scan + "/supine/0040.dcm"), slice);

    g_autoptr(json_t) truth_json = json_load_file((copy + "/truth.json").c_str(), 0, nullptr);
    EXPECT_EQ(slice.find(ctc_json_get_string(truth_json, "StudyInstanceUID")), std::string::npos);
    EXPECT_CONTAINS(read_file(copy + "/labels.csv"), ",Partial,");
    Volume before = wrap_volume(ctc_volume_read(scan.c_str(), nullptr)),
           after = wrap_volume(ctc_volume_read(copy.c_str(), nullptr));
    const json_t *lesions = json_object_get(truth_json, "Lesions");
    ASSERT_EQ(json_array_size(lesions), 4U);
    for (size_t i = 0; i < 4; i++) {
        CtcVec3 center = read_vec3(json_object_get(json_array_get(lesions, i), "Center"));
        EXPECT_GT(std::abs(ctc_volume_sample(after.get(), center) - ctc_volume_sample(before.get(), center)), 200);
        EXPECT_NEAR(ctc_volume_sample(after.get(), center), CTC_TISSUE_HU, 350);
    }
    EXPECT_CONTAINS(run_ctc_cad({"implant", scan, "--output", scan}).err, "is not empty");
}

TEST_F(Commands, UsageErrorsExitWithStatus2AndNameTheOption)
{
    const std::pair<Arguments, const char *> invalid_cases[] = {
        {{"implant", scan}, "--output"},
        {{"implant", scan, "--output", directory / "copy", "--kinds=round"}, "Sessile Stalked"},
        {{"implant", scan, "--output", directory / "copy", "--lesions=-1"}, "--lesions must be from 0"},
    };
    for (const auto &[arguments, expected_message] : invalid_cases) {
        ProgramResult result = run_ctc_cad(arguments);
        EXPECT_EQ(result.status, 2) << expected_message;
        EXPECT_CONTAINS(result.err, expected_message);
    }
}

} // namespace
