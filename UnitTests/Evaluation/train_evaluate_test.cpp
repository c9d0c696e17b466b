#include <gtest/gtest.h>

#include <filesystem>

#include "Engine/Base/json.h"
#include "UnitTests/Support/programs.h"
#include "UnitTests/Support/temporary_directory.h"

namespace
{

using Arguments = std::vector<std::string>;

// Writes a phantom study to `directory`, and returns its labels. The UIDs are fixed, since they determine the seeds of
// the implants and the order of the cases.
std::string write_patient(const std::string &directory, const std::string &seed)
{
    std::string study_uid = "2.25." + seed, series_uid = study_uid + ".1";
    run_program(
        {CTC_CAD, "phantom", directory, "--small", "--positions=supine", "--seed", seed, "--study-uid", study_uid});
    Arguments arguments = {"dcmodify", "--no-backup", "--modify", "SeriesInstanceUID=" + series_uid};
    for (const auto &file : std::filesystem::directory_iterator(directory + "/supine"))
        arguments.push_back(file.path());
    EXPECT_EQ(run_program(arguments).status, 0);
    g_autoptr(json_t) truth = json_load_file((directory + "/truth.json").c_str(), 0, nullptr);
    g_autoptr(GString) labels = g_string_new(read_file(directory + "/labels.csv").c_str());
    g_string_replace(labels,
                     ctc_json_get_string(json_array_get(json_object_get(truth, "Series"), 0), "SeriesInstanceUID"),
                     series_uid.c_str(), 0);
    write_file(directory + "/labels.csv", labels->str);
    return labels->str;
}

// Three patients, each a small phantom with polyps of 8, 11 and 12 mm.
class TrainAndEvaluate : public testing::Test
{
  protected:
    static void SetUpTestSuite()
    {
        directory = std::make_unique<TemporaryDirectory>();
        std::string rows;
        for (const char *seed : {"1", "2", "3"}) {
            std::string labels = write_patient(*directory / "scans/" + seed, seed);
            rows += rows.empty() ? labels : labels.substr(labels.find('\n') + 1);
            write_file(*directory / "first-" + seed + ".csv", rows);
        }
    }

    static void TearDownTestSuite()
    {
        directory.reset();
    }

    static ProgramResult run_ctc_cad(const char *command, const std::string &labels, const Arguments &options)
    {
        Arguments arguments = {CTC_CAD, command, *directory / "scans", "--labels", *directory / labels};
        if (options[0] != "--cache")
            arguments.insert(arguments.end(), {"--cache", *directory / "cache"});
        arguments.insert(arguments.end(), options.begin(), options.end());
        return run_program(arguments);
    }

    static inline std::unique_ptr<TemporaryDirectory> directory;
};

const json_t *get_first_subgroup(const json_t *evaluation, int population)
{
    return json_array_get(
        json_object_get(json_array_get(json_object_get(evaluation, "Populations"), population), "Groups"), 0);
}

TEST_F(TrainAndEvaluate, AModelDetectsAHeldOutPatientsPolypsAndRejectsItsTrainingPatients)
{
    std::string model = *directory / "site.model", report = *directory / "report";
    ProgramResult trained =
        run_ctc_cad("train", "first-2.csv", {"--rounds=1", "--lesions=25", "--decoys=5", "--output", model});
    ASSERT_EQ(trained.status, 0) << trained.err;
    EXPECT_CONTAINS(trained.err, "Studies excluded because they have no label: 1");
    EXPECT_EQ(read_file(model).find("PHANTOM-"), std::string::npos);

    ProgramResult rejected = run_ctc_cad("evaluate", "first-3.csv", {"--model", model});
    EXPECT_EQ(rejected.status, 1);
    EXPECT_CONTAINS(rejected.err, "the model was trained on the patient");

    ProgramResult scored = run_ctc_cad("evaluate", "scans/3/labels.csv", {"--model", model, "--output", report});
    ASSERT_EQ(scored.status, 0) << scored.err;
    EXPECT_CONTAINS(scored.out, "6 mm and more");
    g_autoptr(json_t) evaluation = json_load_file((report + "/evaluation.json").c_str(), 0, nullptr);
    EXPECT_EQ(ctc_json_get_number_or_nan(get_first_subgroup(evaluation, 0), "Count"), 3);
    EXPECT_GE(ctc_json_get_number_or_nan(get_first_subgroup(evaluation, 0), "Found"), 2);
    for (const char *plot : {"/labelled-froc.png", "/labelled-diameter-thin.png"})
        EXPECT_EQ(read_file(report + plot).substr(1, 3), "PNG");

    // A copy with implants is still the same patient.
    std::string copy = *directory / "copy";
    ASSERT_EQ(run_program({CTC_CAD, "implant", *directory / "scans/1", "--lesions=1", "--output", copy}).status, 0);
    EXPECT_CONTAINS(run_program({CTC_CAD, "evaluate", copy, "--labels", copy + "/labels.csv", "--model", model}).err,
                    "the model was trained on the patient");
}

TEST_F(TrainAndEvaluate, AWallNetworkThatIsFittedToOnePatientFindsThePolypsOfAnother)
{
    std::string model = *directory / "wall.model";
    ProgramResult trained = run_ctc_cad(
        "train", "first-1.csv", {"--wall-rounds=1", "--rounds=2", "--lesions=25", "--decoys=5", "--output", model});
    ASSERT_EQ(trained.status, 0) << trained.err;
    EXPECT_CONTAINS(trained.err, "Fitting the wall network to 1 cases");
    ProgramResult scored = run_ctc_cad("evaluate", "scans/3/labels.csv", {"--model", model, "--json"});
    g_autoptr(json_t) evaluation = json_loads(scored.out.c_str(), 0, nullptr);
    EXPECT_GE(ctc_json_get_number_or_nan(get_first_subgroup(evaluation, 0), "Found"), 2);
}

TEST_F(TrainAndEvaluate, CrossValidationScoresEveryPatient)
{
    ProgramResult result =
        run_ctc_cad("evaluate", "first-2.csv",
                    {"--cross-validate", "--train-rounds=1", "--train-lesions=35", "--train-decoys=5", "--json"});
    ASSERT_EQ(result.status, 0) << result.err;
    g_autoptr(json_t) evaluation = json_loads(result.out.c_str(), 0, nullptr);
    EXPECT_EQ(ctc_json_get_number_or_nan(get_first_subgroup(evaluation, 0), "Count"), 6);
}

TEST_F(TrainAndEvaluate, ARunResumesFromItsCacheAndRecomputesOnlyATruncatedCase)
{
    TemporaryDirectory cache;
    Arguments options = {"--cache", cache.path, "--json"};
    ProgramResult first = run_ctc_cad("evaluate", "first-2.csv", options);
    ASSERT_EQ(first.status, 0) << first.err;
    std::filesystem::resize_file(std::filesystem::directory_iterator(cache.path)->path(), 500);
    ProgramResult second = run_ctc_cad("evaluate", "first-2.csv", options);
    EXPECT_EQ(second.out, first.out);
    EXPECT_CONTAINS(second.err, ", analysed");
    EXPECT_CONTAINS(second.err, ", cached");
}

TEST_F(TrainAndEvaluate, TheLesionsOfADamagedSeriesCountAsMissed)
{
    TemporaryDirectory damaged;
    std::filesystem::copy(*directory / "scans/3", damaged.path, std::filesystem::copy_options::recursive);
    std::filesystem::resize_file(damaged / "supine/0040.dcm", 3000);
    ProgramResult result =
        run_program({CTC_CAD, "evaluate", damaged.path, "--labels", damaged / "labels.csv", "--json"});
    EXPECT_CONTAINS(result.err, "0040.dcm");
    g_autoptr(json_t) evaluation = json_loads(result.out.c_str(), 0, nullptr);
    EXPECT_EQ(
        ctc_json_get_number_or_nan(json_object_get(get_first_subgroup(evaluation, 0), "Lost"), "SeriesNotAnalysed"), 3);
}

TEST_F(TrainAndEvaluate, StudiesWithoutLabelsAreAUsageError)
{
    ProgramResult result = run_program({CTC_CAD, "train", *directory / "scans", "--output", *directory / "none.model"});
    EXPECT_EQ(result.status, 2);
    EXPECT_CONTAINS(result.err, "--labels");
}

} // namespace
