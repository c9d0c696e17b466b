#include <gtest/gtest.h>

#include "Engine/Base/dicom_format.h"

static std::string take_string(char *text)
{
    g_autofree char *owned = text;
    return owned;
}

TEST(DicomFormat, APersonNameOmitsEmptyComponentsAndGroups)
{
    EXPECT_EQ(take_string(ctc_format_person_name("Adams^John^^^")), "Adams, John");
    EXPECT_EQ(take_string(ctc_format_person_name("^John^Robert")), "John Robert");
    EXPECT_EQ(take_string(ctc_format_person_name("Yamada^Tarou==やまだ^たろう")), "Yamada, Tarou · やまだ, たろう");
    EXPECT_EQ(take_string(ctc_format_person_name("")), "");
}

TEST(DicomFormat, FreeTextIsEncodedAsAFamilyNameWithoutDelimiters)
{
    EXPECT_EQ(take_string(ctc_encode_person_name("Dr A^B=C\\D")), "Dr A B C D^");
}

TEST(DicomFormat, AnEncodedNameHasAtMost64Bytes)
{
    const std::string name(63, 'a');
    EXPECT_EQ(take_string(ctc_encode_person_name(name.c_str())), name + "^");
    EXPECT_EQ(take_string(ctc_encode_person_name((name + "b").c_str())), name + "b");
    EXPECT_EQ(take_string(ctc_encode_person_name((name + "Ø").c_str())), name);
}

TEST(DicomFormat, OnlyEightDigitsAreADate)
{
    EXPECT_EQ(take_string(ctc_format_dicom_date("20270131")), "2027-01-31");
    EXPECT_EQ(take_string(ctc_format_dicom_date("2027.01.31")), "2027.01.31");
    EXPECT_TRUE(ctc_is_dicom_date("20270131"));
    for (const char *text : {"", "2027013", "202701311", "20270131\n"})
        EXPECT_FALSE(ctc_is_dicom_date(text)) << text;
}
