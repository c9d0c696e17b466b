#include <filesystem>

#include "UnitTests/Analysis/analysis_fixture.h"

static CtcVec3 get_polyp_center(CtcPosition position, int index = 0)
{
    return copy_elements<CtcPhantomPolyp>(get_phantom(position).polyps).at(index).center_mm;
}

TEST_F(Analysis, AStudyGivesItsResultSrAndImagesWithEachPolypAsOneLesion)
{
    add_series(1, CTC_POSITION_SUPINE);
    add_series(2, CTC_POSITION_PRONE);
    TemporaryDirectory output;
    JsonView result = run_analysis({"--output", output.path});
    EXPECT_EQ(result["FormatVersion"].get_text(), "1");
    EXPECT_EQ(result["StudyInstanceUID"].get_text(), "1.2.3");
    EXPECT_EQ(format_warning_codes(result), "");
    EXPECT_EQ(result["Correspondences"][0]["Series"].get_text(), "[0,1]");
    EXPECT_EQ(JsonView::parse_text(read_file(output / "1.2.3.json")).get_text(), result.get_text());

    JsonView supine = find_nearest_candidate(result["Series"][0], get_polyp_center(CTC_POSITION_SUPINE));
    JsonView prone = find_nearest_candidate(result["Series"][1], get_polyp_center(CTC_POSITION_PRONE));
    EXPECT_LT(ctc_vec3_get_distance(supine["Center"].get_point(), get_polyp_center(CTC_POSITION_SUPINE)), 2);
    EXPECT_EQ(supine["Match"].get_text(), prone["Id"].get_text());
    EXPECT_EQ(prone["Match"].get_text(), supine["Id"].get_text());
    EXPECT_EQ(prone["Lesion"].get_text(), supine["Lesion"].get_text());
    for (const std::string &name : {"1/" + prone["Id"].get_text() + "-ct.png", std::string("0/overview.png")})
        EXPECT_EQ(read_file(output / ("1.2.3/" + name)).substr(1, 3), "PNG") << name;

    // SOPInstanceUID, Row and Column identify the pixel at the candidate's center.
    CtcVec3 voxel = ctc_grid_locate_point(&get_phantom().ct->grid, supine["Center"].get_point());
    g_autofree char *file = g_strdup_printf("1/%04ld.dcm", std::lround(voxel.z) + 1);
    EXPECT_CONTAINS(run_program({"dcmdump", "+P", "SOPInstanceUID", directory / file}).out,
                    supine["SOPInstanceUID"].get_text());
    EXPECT_NEAR(supine["Column"].get_number(), voxel.x, 0.1);
    EXPECT_NEAR(supine["Row"].get_number(), voxel.y, 0.1);
    EXPECT_CONTAINS(run_program({"dsrdump", "+Pu", output / "1.2.3.dcm"}).out, supine["SOPInstanceUID"].get_text());
}

TEST_F(Analysis, TwoReconstructionsAreOnePositionAndShowOneLesion)
{
    add_series(1, CTC_POSITION_SUPINE);
    add_series(2, CTC_POSITION_SUPINE);
    JsonView result = run_analysis();
    EXPECT_EQ(format_warning_codes(result), "SinglePosition ");
    JsonView first = find_nearest_candidate(result["Series"][0], get_polyp_center(CTC_POSITION_SUPINE));
    JsonView second = find_nearest_candidate(result["Series"][1], get_polyp_center(CTC_POSITION_SUPINE));
    EXPECT_NE(first["Id"].get_text(), second["Id"].get_text());
    EXPECT_EQ(first["Lesion"].get_text(), second["Lesion"].get_text());
    EXPECT_EQ(first["Match"].get_text(), "null");
}

TEST_F(Analysis, SupineAndProneUnderOneSeriesUidAreTwoSeriesResultsAndEitherCanBeMeasured)
{
    for (CtcPosition position : {CTC_POSITION_SUPINE, CTC_POSITION_PRONE})
        add_series(position, position, [=](CtcDataSet *image, int slice) {
            ctc_dataset_set_text(image, CTC_TAG_SERIES_INSTANCE_UID, "1.2.3.4");
            ctc_dataset_set_number(image, CTC_TAG_INSTANCE_NUMBER, 1000 * position + slice);
        });
    JsonView series = run_analysis()["Series"];
    ASSERT_EQ(series.get_elements().size(), 2U);
    EXPECT_EQ(series[0]["PixelChecksum"].get_text(), get_baseline_series()["PixelChecksum"].get_text());
    EXPECT_NE(series[1]["PixelChecksum"].get_text(), get_baseline_series()["PixelChecksum"].get_text());
    EXPECT_EQ(series[1]["Position"].get_text(), "Prone");

    CtcVec3 center = get_polyp_center(CTC_POSITION_PRONE);
    g_autofree char *point = g_strdup_printf("%f,%f,%f", center.x, center.y, center.z);
    ProgramResult ambiguous = run_program({CTC_CAD, "measure", directory.path, "--point", point});
    EXPECT_EQ(ambiguous.status, 2);
    EXPECT_CONTAINS(ambiguous.err, "there are 2 scans");
    EXPECT_CONTAINS(ambiguous.err, "2: series 2, 92 slices, 1.2.3.4");
    JsonView measured = JsonView::parse_text(
        run_program({CTC_CAD, "measure", directory.path, "--point", point, "--scan", "2", "--json"}).out);
    EXPECT_LT(ctc_vec3_get_distance(measured["Center"].get_point(), center), 2);
}

TEST_F(Analysis, MeasuringAtAMarkGivesItsSizeAndImagesFromNearbySlicesAlone)
{
    add_series(1, CTC_POSITION_SUPINE);
    JsonView mark = find_nearest_candidate(get_baseline_series(), get_polyp_center(CTC_POSITION_SUPINE));
    std::string center = mark["Center"].get_text();
    const CtcGrid &grid = get_phantom().ct->grid;
    for (int z = 0; z < grid.nz; z++)
        if (std::abs(ctc_grid_get_point(&grid, 0, 0, z).z - mark["Center"].get_point().z) > 42) {
            g_autofree char *file = g_strdup_printf("1/%04d.dcm", z + 1);
            std::filesystem::remove(directory / file);
        }
    TemporaryDirectory output;
    JsonView measured =
        JsonView::parse_text(run_program({CTC_CAD, "measure", directory.path, "--point",
                                          center.substr(1, center.size() - 2), "--json", "--output", output.path})
                                 .out);
    EXPECT_LT(ctc_vec3_get_distance(measured["Center"].get_point(), mark["Center"].get_point()), 0.5);
    EXPECT_NEAR(measured["DiameterMm"].get_number(), mark["DiameterMm"].get_number(), 0.5);
    EXPECT_EQ(read_file(output / "M-height.png").substr(1, 3), "PNG");

    ProgramResult outside = run_program({CTC_CAD, "measure", directory.path, "--point", "0,0,9000"});
    EXPECT_EQ(outside.status, 1);
    EXPECT_CONTAINS(outside.err, "outside the series");
}

TEST_F(Analysis, TheThresholdDecidesWhatIsMarkedAndProgressNamesEachStage)
{
    add_series(1, CTC_POSITION_SUPINE);
    ProgramResult program =
        run_program({CTC_CAD, "analyze", directory.path, "--json", "--threshold", "0", "--progress"});
    JsonView result = JsonView::parse_text(program.out);
    EXPECT_EQ(result["Engine"]["Threshold"].get_number(), 0);
    EXPECT_EQ(get_marks(result["Series"][0]).size(), result["Series"][0]["Candidates"].get_elements().size());
    std::istringstream lines(program.err);
    std::string stages;
    for (std::string line; std::getline(lines, line);)
        stages += JsonView::parse_text(line)["Stage"].get_text() + " ";
    EXPECT_EQ(stages, "Reading Lumen Anatomy Detection ");
}

TEST_F(Analysis, InvalidUsageGivesStatusTwoAndNoImagesStatusOne)
{
    const struct {
        std::vector<std::string> arguments;
        int status;
        const char *expected_message;
    } cases[] = {
        {{CTC_CAD, "analyze"}, 2, "at least one"},
        {{CTC_CAD, "analyze", directory.path, "--fast"}, 2, "--fast"},
        {{CTC_CAD, "analyze", directory.path, "--threads", "-1"}, 2, "--threads"},
        {{CTC_CAD, "analyze", directory.path, "--threshold", "50"}, 2, "between 0 and 1"},
        {{CTC_CAD, "analyze", directory.path, "--threshold", "nan"}, 2, "between 0 and 1"},
        {{CTC_CAD, "analyze", directory.path, "--model", directory / "absent"}, 2, "model"},
        {{CTC_CAD, "measure", directory.path, "--point", "1,2"}, 2, "three numbers"},
        {{CTC_CAD, "measure", directory.path, "--point", "1,2,3", "--model", directory / "absent"}, 2, "model"},
        {{CTC_CAD, "evaluate", "--phantoms", "1", "--model", directory / "absent"}, 2, "model"},
        {{CTC_CAD, "analyze", directory.path}, 1, "No DICOM images"},
        {{CTC_CAD, "analyze", directory / "absent"}, 1, "absent: No such file"},
    };
    for (const auto &test_case : cases) {
        ProgramResult program = run_program(test_case.arguments);
        EXPECT_EQ(program.status, test_case.status) << test_case.expected_message;
        EXPECT_CONTAINS(program.err, test_case.expected_message);
        EXPECT_EQ(program.out, "");
    }
}

TEST_F(Analysis, NoResultIsWrittenUnlessEveryOtherFileWas)
{
    add_series(1, CTC_POSITION_SUPINE);
    TemporaryDirectory output;
    write_file(output / "1.2.3", "a file where the directory belongs");
    for (const char *stale_name : {"1.2.3.json", "1.2.3.dcm"})
        write_file(output / stale_name, "of an earlier run");
    ProgramResult program = run_program({CTC_CAD, "analyze", directory.path, "--output", output.path});
    EXPECT_EQ(program.status, 1);
    EXPECT_CONTAINS(program.err, "cannot create the directory");
    EXPECT_FALSE(std::filesystem::exists(output / "1.2.3.json"));
    EXPECT_FALSE(std::filesystem::exists(output / "1.2.3.dcm"));
}

TEST_F(Analysis, AResultThatCannotBePrintedGivesStatusOne)
{
    add_series(1, CTC_POSITION_SUPINE);
    ProgramResult program =
        run_program({"sh", "-c", R"("$0" analyze "$1" --json >/dev/full)", CTC_CAD, directory / "1/0001.dcm"});
    EXPECT_EQ(program.status, 1);
    EXPECT_CONTAINS(program.err, "cannot write to standard output");
}

TEST_F(Analysis, ExhaustedMemoryGivesStatusThree)
{
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    GTEST_SKIP() << "A sanitizer cannot reserve its shadow memory under a data limit.";
#endif
    // The phantom's default volume needs far more than the limit of 40 MB.
    ProgramResult program = run_program(
        {"sh", "-c", R"(ulimit -d 40000 && OMP_NUM_THREADS=1 exec "$0" phantom "$1")", CTC_CAD, directory / "phantom"});
    EXPECT_EQ(program.status, 3);
    EXPECT_EQ(program.err, "ctc-cad: out of memory\n");
}
