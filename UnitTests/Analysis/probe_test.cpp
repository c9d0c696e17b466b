#include <filesystem>

#include "UnitTests/Analysis/analysis_fixture.h"
#include "UnitTests/Support/scans.h"

namespace
{

const float LENGTH_MM = 300;

// Writes an elliptic trunk in air that contains two longitudinal tubes with `tube_radius_mm` and `tube_hu`.
void write_trunk(const std::string &directory, float tube_radius_mm, float tube_hu,
                 const DataSetEditor &edit_dataset = {})
{
    const CtcGrid grid = {120, 90, 20, {-180, -135, 0}, {3, 3, LENGTH_MM / 20}};
    Volume trunk = make_volume(grid, [=](CtcVec3 point_mm) {
        if (std::hypot(std::abs(point_mm.x) - 75, point_mm.y) < tube_radius_mm)
            return tube_hu;
        return std::hypot(point_mm.x / 170, point_mm.y / 120) < 1 ? 40.0f : -1000.0f;
    });
    write_series(*trunk, directory, {}, edit_dataset);
}

float compute_tube_radius_mm(float ml)
{
    return std::sqrt(ml * 1000 / (2 * G_PI * LENGTH_MM));
}

JsonView run_probe(const std::string &path)
{
    return JsonView::parse_text(run_program({CTC_CAD, "probe", path}).out);
}

} // namespace

TEST_F(Analysis, ChestAbdomenAndMrSeriesAreSkippedBeforeLumenExtraction)
{
    write_trunk(directory / "chest", 60, -860);
    write_trunk(directory / "abdomen", compute_tube_radius_mm(120), -1000);
    write_trunk(directory / "mri", 25, -1000,
                [](CtcDataSet *image, int) { ctc_dataset_set_text(image, CTC_TAG_MODALITY, "MR"); });
    TemporaryDirectory output;
    std::vector<JsonView> all_series = run_analysis({"--output", output.path})["Series"].get_elements();
    ASSERT_EQ(all_series.size(), 3U);
    for (const JsonView &series : all_series) {
        EXPECT_EQ(series["Status"].get_text(), "Skipped");
        EXPECT_NE(series["Reason"].get_text(), "null");
        EXPECT_EQ(series["Seconds"]["Lumen"].node, nullptr);
    }
    EXPECT_FALSE(std::filesystem::exists(output / "1.2.3.dcm"));
    EXPECT_CONTAINS(run_probe(directory / "chest")["Reason"].get_text(), "No gas-distended colon");
}

TEST_F(Analysis, TheProbePassesAPoorlyDistendedColonEvenIfScatterRaisesItsGasAttenuation)
{
    write_trunk(directory.path, compute_tube_radius_mm(260), -900);
    EXPECT_EQ(run_probe(directory.path)["Status"].get_text(), "Queued");
}

TEST_F(Analysis, TheProbeQueuesASparseOrDamagedSample)
{
    write_trunk(directory.path, 0, 0);
    EXPECT_EQ(run_probe(directory.path)["Status"].get_text(), "Skipped");
    ProgramResult sparse_sample =
        run_program({CTC_CAD, "probe", directory / "0001.dcm", directory / "0010.dcm", directory / "0020.dcm"});
    EXPECT_EQ(JsonView::parse_text(sparse_sample.out)["Status"].get_text(), "Queued");
    std::filesystem::resize_file(directory / "0007.dcm", 3000);
    EXPECT_EQ(run_probe(directory.path)["Status"].get_text(), "Queued");
}

TEST(RealScans, TheProbePassesEveryColonographyAndSkipsTheKidneyScan)
{
    if (!has_real_scans())
        GTEST_SKIP() << NO_REAL_SCANS;
    for (const char *name : {"a-supine", "b-supine", "b-prone", "c-prone"})
        EXPECT_EQ(run_probe(get_real_scans_directory() / name)["Status"].get_text(), "Queued") << name;
    EXPECT_EQ(run_probe(get_real_scans_directory() / "not-ctc-abdomen")["Status"].get_text(), "Skipped");
}
