// Runs train and evaluate on the labels that research users have: TCIA's tables, slices and masks.
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <format>

#include "Engine/Dicom/catalog.h"
#include "Engine/Model/segment.h"
#include "UnitTests/Support/json.h"
#include "UnitTests/Support/nifti.h"
#include "UnitTests/Support/programs.h"
#include "UnitTests/Support/scans.h"
#include "UnitTests/Support/temporary_directory.h"
#include "UnitTests/Support/volumes.h"

namespace
{

using Arguments = std::vector<std::string>;
using Json = std::unique_ptr<json_t, decltype(&json_decref)>;

constexpr const char *TCIA_HEADER = "TCIA Number,Slice# polyp Supine,Slice# polyp Prone,LESION 1.1,1.2,1.3,1.4,1.5,"
                                    "LESION 2.1,2.2,2.3,2.4,2.5,LESION 3.1,3.2,3.3,3.4,3.5\n";

struct Polyp {
    CtcVec3 center_mm;
    int diameter_mm, segment_code, slice_number;
};

const json_t *find_named_element(const json_t *array, const std::string &name)
{
    for (size_t i = 0; i < json_array_size(array); i++)
        if (name == ctc_json_get_string(json_array_get(array, i), "Name"))
            return json_array_get(array, i);
    return nullptr;
}

// Returns text such as "2/3", or "" if the group has no lesion.
std::string format_found(const Json &evaluation, const char *population, const char *group = "6 mm and more")
{
    const json_t *groups =
        json_object_get(find_named_element(json_object_get(evaluation.get(), "Populations"), population), "Groups");
    const json_t *counts = find_named_element(groups, group);
    return counts == nullptr ? ""
                             : std::format("{}/{}", ctc_json_get_number_or_nan(counts, "Found"),
                                           ctc_json_get_number_or_nan(counts, "Count"));
}

// A small phantom with three polyps, as DICOM in `dicom` and as the NIfTI volumes of two patients in `nifti`.
class RealLabels : public testing::Test
{
  protected:
    static void SetUpTestSuite()
    {
        directory = std::make_unique<TemporaryDirectory>();
        run_program({CTC_CAD, "phantom", *directory / "dicom", "--small", "--positions=supine", "--seed=3"});
        Volume scan = wrap_volume(ctc_volume_read((*directory / "dicom").c_str(), nullptr));
        grid = scan->grid;
        std::filesystem::create_directory(*directory / "nifti");
        write_nifti(*directory / "nifti/A_supine.nii", get_nifti_geometry(grid),
                    [&](CtcVec3 point_mm) { return scan->hu[ctc_grid_find_nearest_index(&grid, point_mm)]; });
        std::filesystem::copy(*directory / "nifti/A_supine.nii", *directory / "nifti/B_supine.nii");
        g_autoptr(json_t) truth = json_load_file((*directory / "dicom/truth.json").c_str(), 0, nullptr);
        const json_t *array = json_object_get(json_array_get(json_object_get(truth, "Series"), 0), "Polyps");
        for (size_t i = 0; i < json_array_size(array); i++) {
            const json_t *polyp = json_array_get(array, i);
            CtcVec3 center_mm = read_vec3(json_object_get(polyp, "Center"));
            polyps.push_back({center_mm, static_cast<int>(ctc_json_get_number_or_nan(polyp, "DiameterMm")),
                              ctc_name_table_find_value(&CTC_SEGMENT_NAMES, ctc_json_get_string(polyp, "Segment")) + 1,
                              static_cast<int>(lroundf(ctc_grid_locate_point(&grid, center_mm).z)) + 1});
        }
        std::ranges::sort(polyps, {}, &Polyp::diameter_mm);
    }

    static void TearDownTestSuite()
    {
        directory.reset();
        polyps.clear();
    }

    // The polyps are hyperplastic, a tubular adenoma and a carcinoma.
    static std::string format_tcia_row(const char *patient_id, const std::string &supine_slices)
    {
        std::string row = std::format("{},Pos >=10mm {},", patient_id, supine_slices);
        for (int index = 0; int histology_code : {10, 13, 1}) {
            row += std::format(",{},{},1,1,{}", polyps.at(index).segment_code, polyps.at(index).diameter_mm,
                               histology_code);
            index++;
        }
        return row + "\n";
    }

    // Writes each of `tables` to a file, and returns the options that name them.
    static Arguments write_tables(const std::vector<std::string> &tables)
    {
        Arguments options;
        for (size_t i = 0; i < tables.size(); i++) {
            options.insert(options.end(), {"--labels", *directory / std::format("table-{}.csv", i + 1)});
            write_file(options.back(), tables[i]);
        }
        return options;
    }

    static ProgramResult run_ctc_cad(Arguments arguments, const Arguments &options)
    {
        arguments.insert(arguments.begin(), CTC_CAD);
        arguments.insert(arguments.end(), options.begin(), options.end());
        return run_program(arguments);
    }

    static Json evaluate_labels(const std::string &images, const Arguments &options)
    {
        ProgramResult result = run_ctc_cad({"evaluate", images, "--json", "--cache", *directory / "cache"}, options);
        EXPECT_EQ(result.status, 0) << result.err;
        return {json_loads(result.out.c_str(), 0, nullptr), json_decref};
    }

    static inline std::unique_ptr<TemporaryDirectory> directory;
    static inline CtcGrid grid;
    static inline std::vector<Polyp> polyps; // by size
};

TEST_F(RealLabels, TciaSlicesInAnyOrderFindTheirLesionsAndAContradictionExcludesOnlyItsPatient)
{
    std::string slices = std::format("{}/{}/{}", polyps.at(1).slice_number + 1, polyps.at(2).slice_number,
                                     polyps.at(0).slice_number - 1);
    Json evaluation = evaluate_labels(
        *directory / "nifti",
        write_tables({"TCIA Patient ID\nB\n", TCIA_HEADER + format_tcia_row("A", slices) + format_tcia_row("B", "")}));
    EXPECT_EQ(format_found(evaluation, "LabelledBySlice"), "3/3");
    EXPECT_EQ(format_found(evaluation, "LabelledBySlice", "Hyperplastic"), "1/1");
    EXPECT_EQ(format_found(evaluation, "LabelledBySlice", "Adenoma or carcinoma"), "2/2");
    EXPECT_EQ(format_found(evaluation, "LabelledBySegment"), "");
    EXPECT_EQ(ctc_json_get_number_or_nan(evaluation.get(), "Patients"), 1);
    const json_t *issue = json_array_get(json_object_get(evaluation.get(), "LabelIssues"), 0);
    EXPECT_EQ(ctc_json_get_number_or_nan(issue, "Row"), 3);
    EXPECT_CONTAINS(ctc_json_get_string(issue, "Message"), "table-1.csv, row 2");
}

TEST_F(RealLabels, LesionsWithoutASliceAreReportedApart)
{
    Json evaluation =
        evaluate_labels(*directory / "nifti",
                        write_tables({TCIA_HEADER + format_tcia_row("A", std::to_string(polyps.at(2).slice_number))}));
    EXPECT_EQ(format_found(evaluation, "LabelledBySlice"), "1/1");
    EXPECT_EQ(format_found(evaluation, "LabelledBySlice", "Carcinoma"), "1/1");
    EXPECT_EQ(format_found(evaluation, "LabelledBySegment"), "2/2");
}

TEST_F(RealLabels, TheTestPatientsRowGivesTheOutcomeOfItsPoints)
{
    if (!has_real_scans())
        GTEST_SKIP() << NO_REAL_SCANS;
    std::string scan = get_real_scans_directory() / "a-supine";
    Json by_point = evaluate_labels(scan, {"--labels", CTC_SOURCE_DIR "/Resources/test-labels.csv"});
    Json by_slice = evaluate_labels(
        scan,
        write_tables({std::string(TCIA_HEADER) + "CTC-A,Pos >=10mm 343/423/400,,2,19,1,1,,5,12,1,1,,2,3,1,1,\n"}));
    EXPECT_CONTAINS(format_found(by_point, "Labelled"), "/2");
    EXPECT_EQ(format_found(by_slice, "LabelledBySlice"), format_found(by_point, "Labelled"));
}

TEST_F(RealLabels, ExportedMasksLabelTheMarksThatTheyOutline)
{
    std::string output = *directory / "results";
    ASSERT_EQ(run_ctc_cad({"analyze", *directory / "dicom"}, {"--output", output, "--export=seg,nifti"}).status, 0);
    std::string masks;
    for (const auto &file : std::filesystem::recursive_directory_iterator(output))
        if (file.path().filename() == "polyps-seg.dcm")
            masks = file.path().parent_path();
    Json by_segmentation = evaluate_labels(*directory / "dicom", {"--labels", masks + "/polyps-seg.dcm"});
    EXPECT_EQ(format_found(by_segmentation, "Labelled"), "3/3");
    Json by_label_map =
        evaluate_labels(*directory / "nifti", write_tables({"PatientID,MaskFile\nA," + masks + "/polyps.nii.gz\n"}));
    EXPECT_EQ(format_found(by_label_map, "Labelled"), "3/3");
}

TEST_F(RealLabels, ANiftiVolumeIsAnalyzedWithoutDicomOutput)
{
    TemporaryDirectory output;
    ProgramResult result =
        run_ctc_cad({"analyze", *directory / "nifti/A_supine.nii"}, {"--output", output.path, "--export=all"});
    ASSERT_EQ(result.status, 0) << result.err;
    int mask_count = 0;
    for (const auto &file : std::filesystem::recursive_directory_iterator(output.path)) {
        EXPECT_NE(file.path().extension(), ".dcm");
        mask_count += file.path().filename() == "polyps.nii.gz";
    }
    EXPECT_EQ(mask_count, 1);
}

TEST_F(RealLabels, TrainingOnSlicesInShardsGivesTheModelOfAnUnshardedRun)
{
    std::string slices =
        std::format("{}/{}/{}", polyps.at(2).slice_number, polyps.at(0).slice_number, polyps.at(1).slice_number);
    Arguments command = write_tables({TCIA_HEADER + format_tcia_row("A", slices)});
    command.insert(command.begin(),
                   {"train", *directory / "nifti", "--rounds=1", "--lesions=30", "--no-vary", "--name=site"});
    std::string sharded = *directory / "sharded.model", whole = *directory / "whole.model";
    for (const char *shard : {"2/2", "1/2"})
        EXPECT_EQ(run_ctc_cad(command, {"--output", sharded, "--shard", shard, "--threads=1"}).status, 0);
    EXPECT_FALSE(std::filesystem::exists(sharded));
    ProgramResult result = run_ctc_cad(command, {"--output", sharded});
    ASSERT_EQ(result.status, 0) << result.err;
    EXPECT_FALSE(result.err.contains("analysed")) << result.err;
    EXPECT_CONTAINS(result.err, "A candidate fits 6 of the 6 lesions");
    ASSERT_EQ(run_ctc_cad(command, {"--output", whole}).status, 0);
    EXPECT_TRUE(read_file(sharded) == read_file(whole));

    EXPECT_CONTAINS(run_ctc_cad(command, {"--output", sharded, "--shard=3/2"}).err, "K from 1 to N");
    EXPECT_CONTAINS(run_ctc_cad(command, {"--output", sharded, "--shard=1/2", "--wall-rounds=1"}).err, "--wall-only");
}

} // namespace
