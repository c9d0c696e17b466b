// The expected trees follow PS3.16 TID 4120 and the templates that it includes, in the notation of DCMTK's dsrdump.
#include <algorithm>

#include "Engine/Analysis/result_builder.h"
#include "Engine/Analysis/table.h"
#include "Engine/Export/Dicom/cad_sr.h"
#include "UnitTests/Support/programs.h"
#include "UnitTests/Support/series.h"
#include "UnitTests/Support/temporary_directory.h"

namespace
{

class CadSr : public testing::Test
{
  protected:
    void SetUp() override
    {
        const CtcGrid grid = {8, 8, 3, {0, 0, 0}, {0.5f, 0.75f, 2}};
        for (CtcPosition position : {CTC_POSITION_SUPINE, CTC_POSITION_PRONE}) {
            std::string uid = "1.2.3." + std::to_string(position);
            CtcSeriesOptions options = {};
            options.series_uid = uid.c_str();
            options.position = position;
            options.patient_name = "M\xFCller^J\xF6rg";
            write_series(
                *wrap_volume(ctc_volume_new(&grid)), directory / uid, options, [&](CtcDataSet *image, int slice) {
                    ctc_dataset_set_text(image, CTC_TAG_SPECIFIC_CHARACTER_SET, "ISO_IR 100");
                    ctc_dataset_set_text(image, CTC_TAG_FRAME_OF_REFERENCE_UID, (uid + ".9").c_str());
                    ctc_dataset_set_text(image, CTC_TAG_SOP_INSTANCE_UID, (uid + "." + std::to_string(slice)).c_str());
                });
        }
        const char *paths[] = {directory.path.c_str(), nullptr};
        catalog.reset(ctc_catalog_scan(paths, nullptr));
        study = static_cast<CtcStudy *>(catalog->studies->pdata[0]);
        for (int i = 0; i < 2; i++) {
            g_ptr_array_add(result->series, ctc_build_series_result(get_stack(i), CTC_STATUS_ANALYZED));
            get_series(i)->geometry = ctc_build_series_geometry(get_stack(i));
            get_series(i)->colon = g_new0(CtcColonSummary, 1);
        }
    }

    const CtcStack *get_stack(int index) const
    {
        return static_cast<CtcStack *>(study->stacks->pdata[index]);
    }

    CtcSeriesResult *get_series(int index) const
    {
        return ctc_study_result_get_series(result.get(), index);
    }

    void add_candidate(int index, const char *id, int lesion_number, float score)
    {
        CtcFinding finding = {};
        finding.score = score;
        finding.center_mm = {1, 3, 2};
        // The report shows these values rounded as in the JSON result.
        finding.diameter = {8.04f, {-3, 3, 2}, {5, 3, 2}};
        finding.height = {4, {1, 1, 2}, {1, 5, 2}};
        finding.width = {7, {1, 3, -1.5f}, {1, 3, 5.5f}};
        finding.volume_mm3 = 133.6f;
        finding.mean_hu = 42.3f;
        finding.location.segment = CTC_SEGMENT_SIGMOID;
        finding.location.distance_from_anus_mm = 310;
        CtcCandidate candidate = ctc_build_candidate(id, &finding, 0.5f, get_stack(index));
        candidate.lesion_number = lesion_number;
        g_array_append_val(get_series(index)->candidates, candidate);
    }

    void fail_series(int index)
    {
        g_autoptr(GError) reason = ctc_file_error_new(CTC_ERROR_FAILED, "Smith/1.dcm", "is truncated");
        ctc_record_series_error(get_series(index), reason);
    }

    // Returns the rows whose concept name or value contains any of `keywords`; by default, all rows.
    std::string dump_tree(const std::vector<std::string> &keywords = {""})
    {
        g_autoptr(CtcDataSet) source = ctc_dataset_read(ctc_stack_get_slice(get_stack(0), 0)->path, nullptr);
        g_autoptr(CtcDataSet) report = ctc_cad_sr_new(result.get(), study, source);
        EXPECT_TRUE(ctc_dataset_write(report, path.c_str(), nullptr));
        ProgramResult dump = run_program({"dsrdump", "-Ph", "+Pl", "+Pu", "+Pc", path});
        EXPECT_EQ(dump.status, 0) << dump.err;
        g_autoptr(GRegex) ignored_pattern =
            g_regex_new(R"([<>]|=SEPARATE|2\.25\.\d+|(,\w+,"[^"]*")(?=\)))", {}, {}, nullptr);
        std::istringstream lines(dump.out);
        std::string rows = "\n";
        for (std::string line; std::getline(lines, line) && !line.empty();)
            if (std::any_of(keywords.begin(), keywords.end(),
                            [&](auto &keyword) { return line.find(keyword) != line.npos; })) {
                g_autofree char *row = g_regex_replace_literal(ignored_pattern, line.c_str(), -1, 0, "", {}, nullptr);
                rows += std::string(row) + "\n";
            }
        return rows;
    }

    TemporaryDirectory directory;
    const std::string path = directory / "report.dcm";
    std::unique_ptr<CtcCatalog, decltype(&ctc_catalog_free)> catalog{nullptr, ctc_catalog_free};
    const CtcStudy *study = nullptr;
    std::shared_ptr<CtcStudyResult> result{ctc_study_result_new("1.2.3", "test", 0.5), ctc_study_result_free};
};

} // namespace

TEST_F(CadSr, OneFindingGivesEveryRowInOrder)
{
    g_autoptr(GError) skipped = g_error_new_literal(CTC_ERROR, CTC_ERROR_NOT_CTC, "No colon.");
    ctc_record_series_error(get_series(1), skipped);
    add_candidate(0, "S1C1", 1, 0.9f);
    add_candidate(0, "S1C2", 2, 0.1f);
    EXPECT_EQ(dump_tree(), R"(
CONTAINER:(112220)
  has concept mod CODE:(121049)=(en)
  contains CONTAINER:(112224)
    contains UIDREF:(112227)="1.2.3.1.9"
    contains UIDREF:(110180)="1.2.3"
    contains DATE:(111060)="20000101"
    contains TIME:(111061)="120000"
    contains CODE:(121139)=(CT)
    contains NUM:(111026)="0.5" (mm/{pixel})
    contains NUM:(111066)="0.75" (mm/{pixel})
    contains NUM:(112225)="2" (mm)
    contains NUM:(112226)="2" (mm)
    contains CODE:(112228)=(40199007)
  contains CODE:(111017)=(111242)
    inferred from CODE:(111015)=(68496003)
      has concept mod CODE:(111056)=(111150)
      has obs context TEXT:(112039)="Lesion 1, S1C1"
      has obs context UIDREF:(112040)=""
      has obs context TEXT:(111001)="Orthanc CTC"
      has obs context TEXT:(111003)=")" CTC_VERSION R"(, model test"
      has properties CODE:(111016)=(111154)
      has properties CODE:(111057)=(111158)
      has properties NUM:(111011)="90" (%)
      has properties SCOORD:(111010)=(POINT,2.5/4.5)
        selected from IMAGE:=(CT image,"1.2.3.1.1")
      has properties SCOORD3D:(111010)=(POINT,"1.2.3.1.9",1/3/2)
      has properties CODE:(116676008)=(5712003)
      has properties CODE:(363698007)=(60184004)
      has properties NUM:(373197004)="8" (mm)
      has properties NUM:(112233)="310" (mm)
      has properties NUM:(118565006)="134" (mm3)
      has properties NUM:(81827009)="8" (mm)
        inferred from SCOORD3D:(121055)=(POLYLINE,"1.2.3.1.9",-3/3/2,5/3/2)
      has properties NUM:(121207)="4" (mm)
        inferred from SCOORD3D:(121055)=(POLYLINE,"1.2.3.1.9",1/1/2,1/5/2)
      has properties NUM:(103355008)="7" (mm)
        inferred from SCOORD3D:(121055)=(POLYLINE,"1.2.3.1.9",1/3/-1.5,1/3/5.5)
      has properties NUM:(112181)="42" ([hnsf'U])
  contains CODE:(111064)=(111222)
    inferred from CONTAINER:(111063)
      contains CODE:(111022)=(68496003)
        has properties TEXT:(111001)="Orthanc CTC"
        has properties TEXT:(111003)=")" CTC_VERSION R"(, model test"
        has properties TEXT:(111002)="Marks have a score of at least 0.5. No person has reviewed them."
        has properties UIDREF:(112002)="1.2.3.1"
  contains CODE:(111065)=(111225)
)");
}

TEST_F(CadSr, AMatchedPairIsOneFeatureEvenIfOnlyOneIsMarked)
{
    add_candidate(0, "S1C1", 1, 0.3f);
    add_candidate(1, "S2C1", 1, 0.8f);
    CtcCorrespondence correspondence = {0, 1, g_array_new(false, false, sizeof(CtcDistancePair))};
    g_array_append_val(result->correspondences, correspondence);
    EXPECT_EQ(dump_tree({"Composite Feature", "Intent", "Tracking Identifier", "Analys", "Series Instance"}), R"(
    inferred from CODE:(111015)=(68496003)
      has concept mod CODE:(111056)=(111150)
      has obs context TEXT:(112039)="Lesion 1"
      inferred from CODE:(111015)=(68496003)
        has concept mod CODE:(111056)=(111150)
        has obs context TEXT:(112039)="Lesion 1, S2C1"
      inferred from CODE:(111015)=(68496003)
        has concept mod CODE:(111056)=(111151)
        has obs context TEXT:(112039)="Lesion 1, S1C1"
        has properties UIDREF:(112002)="1.2.3.1"
        has properties UIDREF:(112002)="1.2.3.2"
  contains CODE:(111065)=(111222)
    inferred from CONTAINER:(111062)
      contains CODE:(111004)=(133884007)
        has properties UIDREF:(112002)="1.2.3.1"
        has properties UIDREF:(112002)="1.2.3.2"
)");
    g_autofree char *table = ctc_format_result_table(result.get());
    EXPECT_CONTAINS(table, "1 marked lesion, not reviewed");
    EXPECT_CONTAINS(table, "\n  1       S2C1   Prone           Sigmoid         31 cm  Sessile         8.0 mm");
    EXPECT_CONTAINS(table, "\n          S1C1   Supine ");
}

TEST_F(CadSr, WarningsAreListedAsLimitationsEvenWithoutFindings)
{
    ctc_warnings_append_message(get_series(1)->warnings, CTC_WARNING_COLLAPSED_SEGMENT, "The sigmoid is collapsed.");
    ctc_warnings_append_message(result->warnings, CTC_WARNING_SINGLE_POSITION, "Only one position.");
    EXPECT_EQ(dump_tree({"Findings Summary", "Composite", "Limitation", "Series Instance"}), R"(
  contains CODE:(111017)=(111241)
        has properties TEXT:(111002)="Limitation: Only one position."
        has properties UIDREF:(112002)="1.2.3.1"
        has properties TEXT:(111002)="Limitation: The sigmoid is collapsed."
        has properties TEXT:(111002)="Limitation: Only one position."
        has properties UIDREF:(112002)="1.2.3.2"
)");
}

TEST_F(CadSr, FailedSeriesAreReportedWithoutTheirFileNames)
{
    const std::vector<std::string> summary_keywords = {"Findings Summary", "Detections", "Series Instance"};
    fail_series(1);
    EXPECT_EQ(dump_tree(summary_keywords), R"(
  contains CODE:(111017)=(111243)
  contains CODE:(111064)=(111223)
    inferred from CONTAINER:(111063)
        has properties UIDREF:(112002)="1.2.3.1"
    inferred from CONTAINER:(111025)
        has properties UIDREF:(112002)="1.2.3.2"
)");
    EXPECT_EQ(read_file(path).find("Smith"), std::string::npos);
    add_candidate(0, "S1C1", 1, 0.9f);
    EXPECT_CONTAINS(dump_tree(summary_keywords), "(111017)=(111244)");
    g_array_set_size(get_series(0)->candidates, 0);
    fail_series(0);
    EXPECT_CONTAINS(dump_tree(summary_keywords),
                    "(111245)\n  contains CODE:(111064)=(111224)\n    inferred from CONTAINER:(111025)");
}

TEST_F(CadSr, TheHeaderPreservesTheCharacterSetAndReferencesEveryImage)
{
    dump_tree();
    std::string header = run_program({"dcmdump", "+U8", path}).out;
    for (const char *expected : {"[Müller^Jörg]", "=ColonCADSRStorage", "[UNVERIFIED]", "no person has reviewed",
                                 "[4120]", "[1.2.3.1.0]", "[1.2.3.2.2]"})
        EXPECT_CONTAINS(header, expected);
}
