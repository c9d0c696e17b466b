#include "Engine/Labels/labels.h"
#include "Engine/Training/labeled_dataset.h"
#include "UnitTests/Support/phantoms.h"
#include "UnitTests/Support/programs.h"
#include "UnitTests/Support/series.h"
#include "UnitTests/Support/temporary_directory.h"

namespace
{

// Patient A has a supine and a prone series, B one series, and C two studies. D has two supine series
// whose slice numbers differ by 10, and the series of E are both tagged supine but described as supine and prone.
// Slices lie at z = 0, 2, ... 38.
class LabeledDataset : public testing::Test
{
  protected:
    static void SetUpTestSuite()
    {
        directory = std::make_unique<TemporaryDirectory>();
        Volume volume = make_volume({16, 16, 20, {}, {2, 2, 2}}, [](CtcVec3 p) { return p.z; });
        const std::tuple<const char *, const char *, const char *, CtcPosition> series_specs[] = {
            {"A", "1.1", "1.1.1", CTC_POSITION_SUPINE}, {"A", "1.1", "1.1.2", CTC_POSITION_PRONE},
            {"B", "1.2", "1.2.1", CTC_POSITION_SUPINE}, {"C", "1.3", "1.3.1", CTC_POSITION_SUPINE},
            {"C", "1.4", "1.4.1", CTC_POSITION_SUPINE}, {"D", "1.5", "1.5.1", CTC_POSITION_SUPINE},
            {"D", "1.5", "1.5.2", CTC_POSITION_SUPINE}, {"E", "1.6", "1.6.1", CTC_POSITION_SUPINE},
            {"E", "1.6", "1.6.2", CTC_POSITION_SUPINE}};
        for (const auto &spec : series_specs) {
            CtcSeriesOptions options = {};
            std::tie(options.patient_id, options.study_uid, options.series_uid, options.position) = spec;
            options.series_number = options.position;
            std::string uid = options.series_uid;
            options.series_description = uid == "1.6.2" ? "COLON PRNE" : "COLON SUP";
            write_series(*volume, *directory / uid, options, [&](CtcDataSet *image, int slice) {
                ctc_dataset_set_number(image, CTC_TAG_INSTANCE_NUMBER, (uid == "1.5.2" ? 110 : 100) + slice);
            });
        }
        const char *paths[] = {directory->path.c_str(), nullptr};
        catalog = ctc_catalog_scan(paths, nullptr);
    }

    static void TearDownTestSuite()
    {
        ctc_catalog_free(catalog);
        directory.reset();
    }

    static std::string summarize_dataset(const std::string &rows)
    {
        return summarize_table("PatientID,SeriesInstanceUID,Position,Label,Lesion,Size,Slice,X,Y,Z,Segment\n" + rows);
    }

    static std::string summarize_tcia_table(const std::string &rows)
    {
        return summarize_table("TCIA Number,Slice# polyp Supine,Slice# polyp Prone,LESION 1.1,1.2,1.5,2.1,2.2,2.5\n" +
                               rows);
    }

    // Returns the issues; then each series' UID, whether it is fully labeled, and its ground truths. These are shown by
    // their z, or by "slice" or "segment" if they have none.
    static std::string summarize_table(const std::string &text)
    {
        g_autoptr(GArray) labels = ctc_labels_new();
        EXPECT_TRUE(ctc_labels_append_file(labels, "labels.csv", text.data(), text.size(), nullptr));
        g_autoptr(CtcLabeledDataset) dataset = ctc_labeled_dataset_new(catalog, labels);
        std::string summary;
        for (const CtcLabelIssue &issue : copy_elements<CtcLabelIssue>(dataset->issues)) {
            g_autofree char *line = ctc_label_issue_format(&issue);
            summary += std::string(line) + "\n";
        }
        for (guint i = 0; i < dataset->series->len; i++) {
            const auto *series = static_cast<const CtcLabeledSeries *>(dataset->series->pdata[i]);
            summary += std::string(series->stack->series_uid.text) + (series->fully_labeled ? " complete" : " partial");
            for (const CtcGroundTruth &ground_truth : copy_elements<CtcGroundTruth>(series->ground_truths))
                summary += ground_truth.role == CTC_GROUND_TRUTH_LESION_IN_SEGMENT ? " segment"
                           : ground_truth.uses_listed_slices
                               ? " slice"
                               : " " + std::to_string(std::lround(ground_truth.properties.center_mm.z));
            summary += ";";
        }
        return summary;
    }

    static inline std::unique_ptr<TemporaryDirectory> directory;
    static inline CtcCatalog *catalog;
};

TEST_F(LabeledDataset, ExcludesAStudyWithoutLabels)
{
    EXPECT_EQ(summarize_dataset("B,,,Negative\nZ,,,Negative\n"), "1.2.1 complete;");
}

TEST_F(LabeledDataset, LocatesALesionBySliceNumberAndPosition)
{
    EXPECT_EQ(summarize_dataset("A,,Supine,Lesion,,8,103\nA,,Prone,Lesion,,8,110\n"),
              "1.1.1 complete 6;1.1.2 complete 20;");
}

TEST_F(LabeledDataset, ASeriesIsFullyLabeledOnlyIfItLocatesEveryLesionOfItsStudy)
{
    EXPECT_EQ(summarize_dataset(",1.1.1,,Lesion,,8,,5,5,9\n"), "1.1.1 complete 9;1.1.2 partial;");
    EXPECT_EQ(summarize_dataset(",1.1.1,,Lesion,p,8,,5,5,9\n,1.1.2,,Lesion,q,8,,5,5,7\n"),
              "1.1.1 partial 9;1.1.2 partial 7;");
    EXPECT_EQ(summarize_dataset("B,,,Lesion,,8\n"),
              "labels.csv, row 2: a lesion is not counted: it has no point, slice or segment\n1.2.1 partial;");
}

TEST_F(LabeledDataset, RejectionsAloneOrAPartialRowDoNotMakeAStudyNegative)
{
    EXPECT_EQ(summarize_dataset("B,,,Rejected,,,,5,5,9\n"), "1.2.1 partial 9;");
    EXPECT_EQ(summarize_dataset("B,,,Lesion,,8,,5,5,9\nB,,,Partial\n"), "1.2.1 partial 9;");
}

TEST_F(LabeledDataset, ALesionWithOnlyASegmentIsInEachSeriesThatDoesNotLocateIt)
{
    EXPECT_EQ(summarize_dataset("A,,,Lesion,p,8,,,,,Cecum\nA,,Prone,Lesion,p,8,110\n"),
              "1.1.1 partial segment;1.1.2 complete 20;");
}

TEST_F(LabeledDataset, ATciaSeriesIsFullyLabeledIfItHasASliceForEachLesion)
{
    EXPECT_EQ(summarize_tcia_table("A,103/105,110,2,8,,5,7,\n"),
              "1.1.1 complete 6 10 slice slice;1.1.2 partial 20 segment segment;");
}

TEST_F(LabeledDataset, ATciaSliceThatIsAbsentOrAmbiguousIsListedAndIgnored)
{
    EXPECT_EQ(
        summarize_tcia_table("B,500,,2,8,\n"),
        "labels.csv, row 2: Supine slice 500 is ignored: no series in that position has exactly one slice of that "
        "number\n1.2.1 partial segment;");
    EXPECT_CONTAINS(summarize_tcia_table("D,115,,2,8,\n"), "at different locations\n1.5.1 partial segment;");
    EXPECT_EQ(summarize_tcia_table("D,125,,2,8,\n"), "1.5.1 partial segment;1.5.2 complete 30 slice;");
}

TEST_F(LabeledDataset, DescriptionsGiveThePositionsOfSeriesThatAreTaggedAlike)
{
    EXPECT_EQ(summarize_tcia_table("E,103,110,2,8,\n"), "1.6.1 complete 6 slice;1.6.2 complete 20 slice;");
}

TEST_F(LabeledDataset, AContradictionExcludesOnlyItsStudy)
{
    EXPECT_EQ(summarize_tcia_table("A,,,2,8,\nB,103,,2,8,\nA,,,2,12,\n"),
              "labels.csv, row 4: the patient's lesions are listed twice, here and in labels.csv, row 2. The study is "
              "excluded\n1.2.1 complete 6 slice;");
}

TEST_F(LabeledDataset, ListsALabelThatContradictsTheImages)
{
    EXPECT_CONTAINS(summarize_dataset("A,,,Lesion,,8,103\n"),
                    "row 2: the label does not identify exactly one CT series");
    EXPECT_CONTAINS(summarize_dataset("B,,Prone,Lesion,,8,103\n"),
                    "row 2: the label does not identify exactly one CT series");
    EXPECT_CONTAINS(summarize_dataset("B,,,Lesion,,8,3\n"), "row 2: the series has no slice of that number");
    EXPECT_CONTAINS(summarize_dataset("B,,,Lesion,,8,,5,-50,9\n"), "row 2: the point is outside the series");
    EXPECT_CONTAINS(summarize_dataset("C,,,Negative\n"), "row 2: the patient has several CT studies");
    EXPECT_CONTAINS(summarize_dataset("B,,,Negative\nB,,,Lesion,,8,103\n"), "row 3: the study is labelled both");
    EXPECT_CONTAINS(summarize_dataset("B,,,Lesion,p,8,103\nB,,,Lesion,p,8,105\n"),
                    "row 3: an earlier row already locates");
}

} // namespace
