#include <gtest/gtest.h>

#include <format>

#include "Engine/Labels/labels.h"
#include "UnitTests/Support/phantoms.h"
#include "UnitTests/Support/programs.h"

namespace
{

// As published, the word LESION is absent from the eighth block on.
std::string format_header(int block_count)
{
    std::string header = "TCIA Number,Slice# polyp Supine,Slice# polyp Prone";
    for (int block = 1; block <= block_count; block++)
        header += std::format(",{0}{1}.1,{1}.2,{1}.3,{1}.4,{1}.5", block < 8 ? "LESION " : "", block);
    return header + "\n";
}

// Returns a line for each label, or the error message.
std::string summarize_labels(const std::string &text)
{
    g_autoptr(GError) error = nullptr;
    g_autoptr(GArray) labels = ctc_labels_new();
    if (!ctc_labels_append_file(labels, "table.csv", text.data(), text.size(), &error))
        return error->message;
    std::string summary;
    for (const CtcLabel &label : copy_elements<CtcLabel>(labels)) {
        summary += label.patient_id;
        if (label.kind == CTC_LABEL_NEGATIVE)
            summary += " negative";
        else if (!label.excludes_study)
            summary += std::format(" {} {} {}", ctc_segment_get_name(label.segment), label.diameter_mm,
                                   ctc_name_table_get_name(&CTC_HISTOLOGY_NAMES, label.histology));
        if (label.listed_slices != nullptr)
            for (CtcListedSlice slice : copy_elements<CtcListedSlice>(label.listed_slices))
                summary += std::format(" {}{}", *ctc_position_get_name(slice.position), slice.number);
        summary += label.issue != nullptr ? std::format(" ({})\n", label.issue) : "\n";
    }
    return summary;
}

TEST(TciaTables, EachFilledBlockIsALesionThatSharesTheSlicesOfItsRow)
{
    EXPECT_EQ(summarize_labels(format_header(3) + "A,Pos >=10mm 343/423,12,2,19,1,1,14,,,,1,,5,12,2,1,1\n"
                                                  "B,Pos >=10mm,,6,,,1,98,,,,1,,,,,1,\n"),
              "A Sigmoid 19 AdvancedAdenoma S343 S423 P12\nA Ascending 12 Carcinoma S343 S423 P12\n"
              "B Cecum 0 Unknown\n");
}

TEST(TciaTables, ReadsTheSixteenthBlock)
{
    std::string row = "A,,";
    for (int block = 1; block < 16; block++)
        row += ",,,,1,";
    EXPECT_EQ(summarize_labels(format_header(16) + row + ",1,7,1,1,10\n"), "A Rectum 7 Hyperplastic\n");
}

TEST(TciaTables, ReadsTheDialectOfALocaleWithDecimalCommas)
{
    EXPECT_EQ(summarize_labels("TCIA Number;Slice# polyp Supine;Slice# polyp Prone;LESION 1.1;1,2;1,3;1,4;1,50\r\n"
                               "A;144,0;3 / 4;3;7,5;1;1;13\r\n"),
              "A Descending 7.5 Adenoma S144 P3 P4\n");
}

TEST(TciaTables, AListOfPatientsIsNegativeOnlyUnderThePublishedHeader)
{
    EXPECT_EQ(summarize_labels("TCIA Patient ID\n1.3.6.1.4.1.9328.50.4.0001\n"),
              "1.3.6.1.4.1.9328.50.4.0001 negative\n");
    EXPECT_EQ(summarize_labels("TCIA Patient ID;;\nA;;\n"), "A negative\n");
    EXPECT_CONTAINS(summarize_labels("TCIA Patient ID,Age\nA,61\n"), "has no column 'Age'");
    EXPECT_EQ(summarize_labels("TCIA Patient ID,Size\nA,8\n"), "A Unknown 8 Unknown\n");
    EXPECT_CONTAINS(summarize_labels("PatientID\nA\n"), "table.csv: no header row");
}

TEST(TciaTables, AnUnreadableCellIsListedAndTheRestOfItsRowIsUsed)
{
    EXPECT_EQ(summarize_labels(format_header(1) + "A,12-Mar,7,2,large,1,1,13\n"),
              "A Sigmoid 0 Adenoma P7 (Slice# polyp Supine: '12-Mar' is not a list of slices such as 353/432, and is "
              "ignored; 1.2: 'large' is not a size in mm, and is ignored)\n");
    EXPECT_CONTAINS(summarize_labels(format_header(1) + "A,,,7,8,1,1,13\n"), "'7' is not a segment");
    EXPECT_CONTAINS(summarize_labels(format_header(1) + "A,,,2,8,1,1,18\n"), "'18' is not one of TCIA's histology");
    EXPECT_EQ(summarize_labels(format_header(1) + "A,,,,,,1,\n"),
              "A (the row is in a table of polyps, but describes none)\n");
    EXPECT_EQ(summarize_labels(format_header(1) + "A,,,2,7,5,1,1,13\n"),
              "A (the row has more cells than the header)\n");
}

TEST(TciaTables, AnIncompleteHeaderIsRefused)
{
    EXPECT_CONTAINS(summarize_labels("TCIA Number;Slice# polyp Supine;Slice# polyp Prone;LESION 1.1;01. Feb\n"),
                    "the header lacks the column 1.2");
    EXPECT_CONTAINS(summarize_labels("TCIA Number,Slice# polyp Prone,1.1,1.2,1.5\n"), "'Slice# polyp Supine'");
}

} // namespace
