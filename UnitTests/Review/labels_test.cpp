#include "UnitTests/Review/review_fixture.h"

#include <stdexcept>

#include "Engine/Review/label_export.h"
#include "Engine/Review/label_import.h"

namespace
{

/* Each element of @lesions has the CSV rows of one lesion. Returns the number of lesions that were imported. */
int import_lesions(ReviewFixture &fixture, const std::vector<std::string> &lesions, const char *columns = "X,Y,Z")
{
    g_autoptr(CtcLabelImporter) importer = ctc_label_importer_new(&fixture.context);
    int imported_count = 0;
    for (const std::string &rows : lesions) {
        std::string csv = std::string("StudyInstanceUID,Label,Position,") + columns + ",DiameterMm,Segment\n" + rows;
        g_autoptr(GError) error = nullptr;
        g_autoptr(GArray) labels = ctc_labels_parse_csv(csv.data(), csv.size(), &error);
        if (labels == nullptr)
            throw std::runtime_error(error->message);
        g_autoptr(GPtrArray) label_pointers = g_ptr_array_new();
        for (guint i = 0; i < labels->len; i++)
            g_ptr_array_add(label_pointers, &g_array_index(labels, CtcLabel, i));
        imported_count += ctc_label_importer_add_lesion(importer, label_pointers, nullptr);
    }
    return imported_count;
}

std::vector<CtcLabelKind> export_label_kinds(const ReviewFixture &fixture)
{
    g_autoptr(GArray) labels = g_array_new(false, false, sizeof(CtcLabel));
    g_autoptr(GStringChunk) strings = g_string_chunk_new(BUFSIZ);
    ctc_review_export_labels(&fixture.context, false, labels, strings);
    std::vector<CtcLabelKind> kinds(labels->len);
    for (guint i = 0; i < labels->len; i++)
        kinds[i] = g_array_index(labels, CtcLabel, i).kind;
    return kinds;
}

} // namespace

TEST(LabelImport, ARejectionAppliesNeitherToTheMatchNorToANeighbor)
{
    ReviewFixture fixture({{"A", 0, 8, "B"}, {"C", 50, 8}}, {{"B", 0, 8, "A"}});
    EXPECT_EQ(import_lesions(fixture, {"1.2,Rejected,Supine,0,0,0,8,\n", "1.2,Rejected,Supine,53,0,0,8,\n"}), 1);
    EXPECT_EQ(fixture.get_view_value("Lesions/0/Reason"), "Other");
    EXPECT_EQ(fixture.get_view_value("Lesions/1/Decision"), "null");
    EXPECT_EQ(fixture.get_view_value("Lesions/2/Decision"), "null");
}

TEST(LabelImport, RowsOfOneLesionJoinTheirCandidatesAndCorrectTheDiameter)
{
    ReviewFixture fixture({{"A", 0, 8}}, {{"B", 40, 8}});
    EXPECT_EQ(import_lesions(fixture, {"1.2,Lesion,Supine,1,0,0,11,\n1.2,Lesion,Prone,41,0,0,10,\n"}), 1);
    EXPECT_EQ(fixture.get_view_value("Lesions/#"), "1");
    EXPECT_EQ(fixture.get_view_value("Lesions/0/Sightings/#"), "2");
    EXPECT_EQ(fixture.get_view_value("Lesions/0/Corrected"), R"(["DiameterMm"])");
    EXPECT_EQ(fixture.get_view_value("Category"), "C3");
}

TEST(LabelImport, IsIdempotentForTwoEqualLesionsWithoutAPoint)
{
    ReviewFixture fixture;
    const std::string row = "1.2,Lesion,,,,,7,Rectum\n";
    for (int run = 0; run < 2; run++) {
        EXPECT_EQ(import_lesions(fixture, {row, row}), 2);
        EXPECT_EQ(fixture.get_view_value("Lesions/#"), "2");
    }
}

TEST(LabelImport, APointThatCouldBeInEitherSeriesIsRefused)
{
    ReviewFixture fixture({{"A", 0, 8}});
    EXPECT_EQ(import_lesions(fixture, {"1.2,Lesion,,0,0,0,8,\n"}), 0);
}

TEST(LabelImport, NeverOverridesAReadersDecision)
{
    ReviewFixture fixture({{"A", 0, 8}});
    fixture.reject_lesion("A");
    EXPECT_EQ(import_lesions(fixture, {"1.2,Lesion,Supine,0,0,0,8,\n"}), 0);
    EXPECT_EQ(fixture.get_view_value("Lesions/0/Decision"), "Rejected");
}

TEST(LabelImport, DoesNotChangeASignedStudy)
{
    ReviewFixture fixture({{"A", 0, 8}, {"B", 50, 8, nullptr, false}});
    fixture.accept_lesion("A");
    fixture.sign_report();
    EXPECT_EQ(import_lesions(fixture, {"1.2,Lesion,Supine,50,0,0,8,\n", "1.2,Rejected,Supine,50,0,0,8,\n",
                                       "1.2,Lesion,,,,,12,Cecum\n"}),
              0);
    EXPECT_EQ(import_lesions(fixture, {"1.2,Lesion,Supine,0,0,0,8,\n"}), 1);
    EXPECT_EQ(fixture.get_view_value("State"), "Signed");
}

TEST(LabelImport, RefusesRowsThatADecidedLesionDoesNotHave)
{
    ReviewFixture fixture({{"A", 0, 8}}, {{"B", 40, 8}});
    EXPECT_EQ(import_lesions(fixture, {"1.2,Lesion,Supine,0,0,0,8,\n"}), 1);
    EXPECT_EQ(import_lesions(fixture, {"1.2,Lesion,Supine,0,0,0,11,\n", "1.2,Lesion,Supine,0,0,0,8,Cecum\n",
                                       "1.2,Lesion,Supine,0,0,0,8,\n1.2,Lesion,Prone,40,0,0,8,\n"}),
              0);
    EXPECT_EQ(fixture.get_view_value("Lesions/0/DiameterMm"), "8.0");
}

TEST(LabelImport, RefusesARowWithOnlyASlice)
{
    ReviewFixture fixture({{"A", 0, 8}});
    EXPECT_EQ(import_lesions(fixture, {"1.2,Lesion,Supine,120,8,Sigmoid\n"}, "Slice"), 0);
    EXPECT_EQ(fixture.get_view_value("Lesions/#"), "1");
}

TEST(LabelImport, KeepsTheCorrectionOfAnUndecidedLesion)
{
    ReviewFixture fixture({{"A", 0, 8}});
    fixture.apply_action("'Action': 'Correct', 'Lesion': 'A', 'DiameterMm': 11");
    EXPECT_EQ(import_lesions(fixture, {"1.2,Lesion,Supine,0,0,0,8,\n"}), 0);
    EXPECT_EQ(fixture.get_view_value("Lesions/0/DiameterMm"), "11");
}

TEST(LabelImport, TwoLabelsAtOnePointGiveOneLesion)
{
    ReviewFixture fixture({{"A", 0, 8}});
    import_lesions(fixture, {"1.2,Lesion,Supine,0,0,0,8,\n", "1.2,Lesion,Supine,1,0,0,8,\n"});
    EXPECT_EQ(fixture.get_view_value("Lesions/#"), "1");
}

TEST(LabelImport, DoesNotDuplicateACorrectedLesionWithoutAPoint)
{
    const std::string row = "1.2,Lesion,,,,,7,Rectum\n";
    ReviewFixture entered, imported;
    entered.apply_action("'Action': 'Add', 'DiameterMm': 7, 'Segment': 'Rectum'");
    EXPECT_EQ(import_lesions(imported, {row}), 1);
    for (const auto &[fixture, corrections] :
         {std::pair{&entered, "'DiameterMm': 9"}, std::pair{&imported, "'DiameterMm': 9, 'Segment': 'Sigmoid'"}}) {
        fixture->apply_action("'Action': 'Correct', 'Lesion': '" + fixture->get_view_value("Lesions/0/Id") + "', " +
                              corrections);
        EXPECT_EQ(import_lesions(*fixture, {row}), 0);
        EXPECT_EQ(fixture->get_view_value("Lesions/#") + fixture->get_view_value("Lesions/0/DiameterMm"), "19");
        EXPECT_EQ(import_lesions(*fixture, {"1.2,Lesion,,,,,12,Cecum\n"}), 1);
    }
}

TEST(LabelExport, AStudyIsPartiallyLabeledUntilItIsSigned)
{
    ReviewFixture negative({{"A", 0, 8}}), positive({{"A", 0, 8}});
    EXPECT_EQ(export_label_kinds(negative), (std::vector{CTC_LABEL_UNDECIDED, CTC_LABEL_PARTIAL}));
    negative.reject_lesion("A");
    negative.sign_report();
    EXPECT_EQ(export_label_kinds(negative), (std::vector{CTC_LABEL_REJECTED, CTC_LABEL_NEGATIVE}));
    positive.accept_lesion("A");
    EXPECT_EQ(export_label_kinds(positive), (std::vector{CTC_LABEL_LESION, CTC_LABEL_PARTIAL}));
    positive.sign_report();
    EXPECT_EQ(export_label_kinds(positive), (std::vector{CTC_LABEL_LESION}));
}

TEST(LabelImport, APointOutsideItsSeriesIsRefusedAsItIsByAdd)
{
    ReviewFixture fixture;
    CtcSeriesGeometry *geometry = fixture.get_series(0)->geometry = ctc_series_geometry_new();
    geometry->size[0] = geometry->size[1] = geometry->size[2] = 101;
    geometry->spacing_mm = ctc_make_vec3(2, 2, 2);
    EXPECT_EQ(import_lesions(fixture, {"1.2,Lesion,Supine,5000,0,0,12,\n", "1.2,Lesion,Supine,0,0,-11,12,\n"}), 0);
    EXPECT_EQ(import_lesions(fixture, {"1.2,Lesion,Supine,200,0,-5,12,\n"}), 1);
    EXPECT_EQ(fixture.try_action("'Action': 'Add', 'Series': 0, 'Point': [0, 250, 0], 'DiameterMm': 12"),
              ActionOutcome::Invalid);
    EXPECT_TRUE(fixture.error_message.contains("Y is 250 mm; expected 0 to 200")) << fixture.error_message;
}
