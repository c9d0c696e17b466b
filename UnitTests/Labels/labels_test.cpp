#include <gtest/gtest.h>

#include "Engine/Labels/labels.h"
#include "UnitTests/Support/phantoms.h"
#include "UnitTests/Support/programs.h"

namespace
{

// Returns the formatted rows without the header, or the error message.
std::string parse_and_format(const std::string &text)
{
    g_autoptr(GError) error = nullptr;
    g_autoptr(GArray) labels = ctc_labels_parse_csv(text.data(), text.size(), &error);
    if (labels == nullptr)
        return error->message;
    g_autofree char *formatted = ctc_labels_format_csv(labels);
    return strchr(formatted, '\n') + 1;
}

struct CsvCase {
    const char *name;
    std::string text;
};

std::string encode_utf16(const std::string &ascii)
{
    std::string bytes = "\xFF\xFE";
    for (char c : ascii)
        bytes += {c, '\0'};
    return bytes;
}

TEST(Labels, AllSpreadsheetDialectsParseToTheSameLabel)
{
    const CsvCase dialects[] = {
        {"plain", "PatientID,X,Y,Z,DiameterMm,Segment\nP1,4.5,-18,-1290.25,8.4,Cecum\n"},
        {"semicolons", "PatientID;X;Y;Z;DiameterMm;Segment\r\nP1;4,5;-18;-1.290,25;8,4;Cecum\r\n"},
        {"quoted commas", "PatientID,X,Y,Z,DiameterMm,Segment\nP1,\"4,5\",-18,\"-1290,25\",\"8,4\",Cecum"},
        {"tabs", "PatientID\tX\tY\tZ\tDiameterMm\tSegment\rP1\t4.5\t-18\t-1,290.25\t8.4\tCecum\r"},
        {"case and units", "patient id,x (mm),y,z,SIZE [mm],segment\n P1 ,4.5,\u221218,-1\u00a0290.25,8.4 mm,CAECUM\n"},
        {"title and gaps",
         "Polyps, 2024\n,,\n,PatientID,X,Y,Z,DiameterMm,Segment,,\n\n,P1,4.5,-18,-1290.25,8.4,Cecum,,\n,,\n"},
        {"other columns", "Segment,Age,DiameterMm,Z,Y,X,Height,PatientID\nCecum,61,8.4,-1290.25,-18,4.5,N/A,P1\n"},
        {"three decimals", "PatientID;X;Y;Z;DiameterMm;Segment\nP1;4,500;-18,000;-1290,250;8,400;Cecum\n"},
        {"byte order mark", "\xEF\xBB\xBFPatientID,X,Y,Z,DiameterMm,Segment\nP1,4.5,-18,-1290.25,8.4,Cecum\n"},
        {"unicode text",
         encode_utf16("PatientID\tX\tY\tZ\tDiameterMm\tSegment\r\nP1\t4.5\t-18\t-1290.25\t8.4\tCecum\r\n")},
    };
    for (const CsvCase &dialect : dialects)
        EXPECT_EQ(parse_and_format(dialect.text), "\"P1\",,,,Lesion,,4.50,-18.00,-1290.25,,8.40,,Cecum,,\n")
            << dialect.name;
}

TEST(Labels, InvalidOrAmbiguousInputIsReportedWithItsRowNumber)
{
    const CsvCase invalid_cases[] = {
        {"no header row", "P1,8\n"},
        {"no header row", ""},
        {"row 2: DiameterMm: '8,400' is ambiguous", "PatientID;Size\nP1;8,400\n"},
        {"row 4: DiameterMm: 'large' is not a number", "Title\r\nPatientID,Size\r\n\r\nP1,large\r\n"},
        {"row 2: the row has more cells", "PatientID,Size\nP1,8,4\n"},
        {"'Size' and 'Diameter' are synonyms", "PatientID,Size,Diameter\n"},
        {"row 2: a lesion needs its DiameterMm", "PatientID,Slice,Size (cm)\nP1,100,0.8\n"},
        {"row 2: a point needs all", "PatientID,X,Y,Z,Size\nP1,1,2,,8\n"},
        {"row 2: Segment: 'Ileum' is not one of Rectum", "PatientID,Size,Segment\nP1,8,Ileum\n"},
        {"row 2: StudyInstanceUID: '2.25E+38' is not a UID", "StudyInstanceUID,Label\n2.25E+38,Negative\n"},
        {"row 2: Slice: '10.5' is not a whole number", "PatientID,Size,Slice\nP1,8,10.5\n"},
        {"row 3: Label is empty", "PatientID,Label,Size\nP1,Lesion,8\nTotal,,8\n"},
        {"row 2: 'Rejected' needs X", "PatientID,Label\nP1,Rejected\n"},
        {"row 2: the row has no PatientID", "PatientID,Label\n,Negative\n"},
        {"row 2: a quoted cell has no closing quotation mark", "PatientID,Label,Note\nP1,Negative,\"a\nP2,Negative,\n"},
        {"larger than the limit", std::string(33 << 20, ',')},
    };
    for (const CsvCase &invalid_case : invalid_cases)
        EXPECT_CONTAINS(parse_and_format(invalid_case.text), invalid_case.name);
}

TEST(Labels, HistologyRoundTrips)
{
    EXPECT_EQ(parse_and_format("PatientID,Size,Histology\nP1,8,Tubulovillous adenoma\nP2,8,\n"),
              "\"P1\",,,,Lesion,,,,,,8.00,,,,,AdvancedAdenoma\n\"P2\",,,,Lesion,,,,,,8.00,,,,,\n");
}

TEST(Labels, TextRoundTripsAndFormulasAreEscaped)
{
    for (std::string note : {"=SUM(A1)", "-3 mm, \"flat\"\nsecond line", "'quoted'", "89 \u00b5m"}) {
        CtcLabel label = ctc_label_create_empty(CTC_LABEL_NEGATIVE);
        label.patient_id = label.note = note.data();
        g_autoptr(GArray) labels = g_array_append_val(g_array_new(false, false, sizeof label), label);
        g_autofree char *text = ctc_labels_format_csv(labels);
        EXPECT_EQ(strstr(text, "\"="), nullptr);
        EXPECT_EQ(strstr(text, "\"-"), nullptr);
        g_autoptr(GArray) reparsed = ctc_labels_parse_csv(text, strlen(text), nullptr);
        ASSERT_NE(reparsed, nullptr);
        EXPECT_EQ(copy_elements<CtcLabel>(reparsed).at(0).note, note);
    }
}

} // namespace
