#include <memory>
#include <set>
#include <string>

#include <gtest/gtest.h>

#include "Plugin/Worklist/csv.h"
#include "Plugin/Worklist/row_store.h"
#include "Plugin/Worklist/search_text.h"

namespace
{

/* Returns the row of a study with two marks of up to 9 mm. Its ID is `patient_name`. */
CtcWorklistRow *create_row(const char *patient_name, bool are_marks_hidden, CtcStatus status = CTC_STATUS_ANALYZED)
{
    CtcOrthancStudy *study = g_new0(CtcOrthancStudy, 1);
    study->patient_name = g_strdup(patient_name);
    study->id = g_strdup(patient_name);
    for (char **member : {&study->patient_id, &study->patient_birth_date, &study->patient_sex, &study->uid,
                          &study->date, &study->time, &study->description, &study->accession_number})
        *member = g_strdup("");
    g_autoptr(CtcAnalysisState) state = ctc_analysis_state_new();
    state->summary = ctc_result_summary_new(status, nullptr);
    state->summary->mark_count = 2;
    state->summary->largest_diameter_mm = 9;
    CtcReviewSummary review = {};
    review.state = CTC_REVIEW_STATE_UNREAD;
    review.category = CTC_CATEGORY_NONE;
    review.marks_hidden = are_marks_hidden;
    return ctc_worklist_row_new(study, state, review, "setup");
}

std::string format_csv(CtcWorklistRow *row)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    g_ptr_array_add(rows, row);
    g_autoptr(GBytes) csv = ctc_worklist_format_csv(rows);
    return {static_cast<const char *>(g_bytes_get_data(csv, nullptr)), g_bytes_get_size(csv)};
}

TEST(WorklistRow, HasAFormattedPatientName)
{
    for (auto [dicom_name, expected] : {std::pair{"DOE^Jane^Ann", "DOE, Jane Ann"}, {"", ""}}) {
        g_autoptr(CtcWorklistRow) row = create_row(dicom_name, false);
        g_autoptr(json_t) json = ctc_worklist_row_to_json(row);
        EXPECT_STREQ(json_string_value(json_object_get(json, "PatientDisplayName")), expected);
    }
}

TEST(WorklistRow, ShowsMarksOnlyIfTheReviewDoesNotHideThem)
{
    g_autoptr(CtcWorklistRow) visible = create_row("DOE", false);
    EXPECT_TRUE(format_csv(visible).contains(R"("Analyzed",,2,9.0,"",false,"Unread",,)")) << format_csv(visible);
    g_autoptr(CtcWorklistRow) hidden = create_row("DOE", true);
    EXPECT_TRUE(format_csv(hidden).contains(R"("Analyzed",,,,"",false,"Unread",,)")) << format_csv(hidden);
}

TEST(SearchText, TransliteratesLatinLettersAndRetainsOtherScripts)
{
    for (auto [text, expected] : {std::pair{"SØRENSEN^Jörg", "sorensen jorg"},
                                  {"Wałęsa", "walesa"},
                                  {"Strauß", "strauss"},
                                  {"Đorđević", "dordevic"},
                                  {"Þór Æsa", "thor aesa"},
                                  {"Yıldız", "yildiz"},
                                  {"O’Neill", "oneill"},
                                  {"ЖУК^山田", "жук 山田"}}) {
        g_autofree char *normalized = ctc_normalize_search_text(text);
        EXPECT_STREQ(normalized, expected);
    }
}

CtcQuery create_query(const char *search)
{
    g_autofree char *normalized = ctc_normalize_search_text(search);
    CtcQuery query = {};
    query.search_terms = g_strsplit(normalized, " ", -1);
    return query;
}

TEST(SearchText, MatchesANameWithOrWithoutItsApostrophesAndSpaces)
{
    for (auto [name, search] : {std::pair{"O'Brien^Ann", "obrien"},
                                {"OBRIEN^ANN", "O’Brien, Ann"},
                                {"van den Berg-Ek", "vandenbergek"},
                                {"Yamada^Taro=山田^太郎", "山田太郎"}}) {
        g_autoptr(CtcWorklistRow) row = create_row(name, false);
        g_autoptr(CtcWorklistRow) other_row = create_row("Brien^Otto", false);
        g_auto(CtcQuery) query = create_query(search);
        EXPECT_TRUE(ctc_query_matches_row(&query, row)) << search;
        EXPECT_FALSE(ctc_query_matches_row(&query, other_row)) << search;
    }
}

class RowStore : public testing::Test
{
  protected:
    using Names = std::set<std::string>;

    void SetUp() override
    {
        for (const char *name : {"Ames", "Bell", "Bello", "Bellow", "Cole", "Dunn"})
            insert_skipped_row(name, CTC_INDEX_NEWEST);
    }

    void insert_skipped_row(const char *name, CtcIndexEnd end)
    {
        g_autoptr(CtcWorklistRow) row = create_row(name, false, CTC_STATUS_SKIPPED);
        ctc_row_store_insert_row(store.get(), row, end);
    }

    // Loads at most two evicted rows as the index does, and returns the names of the matching rows.
    Names search_rows(const char *search)
    {
        g_auto(CtcQuery) query = create_query(search);
        g_autoptr(GPtrArray) ids = ctc_row_store_search_evicted(store.get(), &query, 2);
        for (guint i = 0; i < ids->len; i++, load_count++)
            insert_skipped_row(static_cast<const char *>(ids->pdata[i]), CTC_INDEX_SEARCH_RESULT);
        g_autoptr(GPtrArray) rows = ctc_row_store_select_rows(store.get(), &query);
        Names names;
        for (guint i = 0; i < rows->len; i++)
            names.insert(static_cast<const CtcWorklistRow *>(rows->pdata[i])->study->patient_name);
        return names;
    }

    const std::unique_ptr<CtcRowStore, decltype(&ctc_row_store_free)> store{ctc_row_store_new(2), ctc_row_store_free};
    int load_count = 0;
};

TEST_F(RowStore, ASearchFindsAnEvictedStudyAndDisplacesNoRecentOne)
{
    EXPECT_EQ(ctc_row_store_count_rows(store.get(), CTC_STATUS_SKIPPED), 2);
    EXPECT_EQ(search_rows(""), Names{});
    EXPECT_EQ(search_rows("ames"), Names{"Ames"});
    EXPECT_EQ(search_rows("bello"), (Names{"Bello", "Bellow"}));
    EXPECT_EQ(search_rows("cole"), Names{"Cole"});
    EXPECT_EQ(load_count, 3);
    EXPECT_EQ(search_rows("ames"), Names{"Ames"});
    EXPECT_EQ(ctc_row_store_count_rows(store.get(), CTC_STATUS_SKIPPED), 4);
}

TEST_F(RowStore, ARepeatedSearchWithTooManyMatchesLoadsNoFurtherRows)
{
    const Names first = search_rows("bell");
    EXPECT_EQ(first.size(), 2U);
    EXPECT_EQ(search_rows("bell"), first);
    EXPECT_EQ(load_count, 2);
}

TEST_F(RowStore, ARemovedStudyIsNotFound)
{
    ctc_row_store_remove_study(store.get(), "Ames");
    EXPECT_EQ(search_rows("ames"), Names{});
}

} // namespace
