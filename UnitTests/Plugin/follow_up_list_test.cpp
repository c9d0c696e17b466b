#include <string>

#include <gtest/gtest.h>

#include "Plugin/Worklist/follow_up_list.h"

namespace
{

struct StudySpec {
    const char *patient_id, *patient_name, *date;
    CtcCategory category;
    CtcStatus status = CTC_STATUS_ANALYZED;
};

CtcWorklistRow *create_row(const StudySpec &spec)
{
    CtcOrthancStudy *study = g_new0(CtcOrthancStudy, 1);
    study->patient_id = g_strdup(spec.patient_id);
    study->patient_name = g_strdup(spec.patient_name);
    study->date = g_strdup(spec.date);
    for (char **member : {&study->id, &study->patient_birth_date, &study->patient_sex, &study->uid, &study->time,
                          &study->description, &study->accession_number})
        *member = g_strdup("");
    g_autoptr(CtcAnalysisState) state = ctc_analysis_state_new();
    state->summary = ctc_result_summary_new(spec.status, nullptr);
    CtcReviewSummary review = {};
    review.category = spec.category;
    return ctc_worklist_row_new(study, state, review, "setup");
}

TEST(FollowUpList, HasEachPatientsLatestColonographyByDueDate)
{
    const StudySpec SPECS[] = {
        {"A", "Ann", "20100301", CTC_CATEGORY_C1},
        {"B", "Bob", "20110301", CTC_CATEGORY_C2A},
        {"B", "Bob", "20140301", CTC_CATEGORY_NONE, CTC_STATUS_FAILED}, // may be any CT
        {"B", "Eve", "20140301", CTC_CATEGORY_NONE},                    // another person
        {"C", "Cid", "20100301", CTC_CATEGORY_C2A},
        {"C", "Cid", "20130301", CTC_CATEGORY_NONE}, // the follow-up
        {"D", "Dan", "29000301", CTC_CATEGORY_C1},
    };
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)ctc_worklist_row_unref);
    g_autoptr(GPtrArray) open_rows = g_ptr_array_new();
    for (const StudySpec &spec : SPECS) {
        g_ptr_array_add(rows, create_row(spec));
        if (spec.category != CTC_CATEGORY_NONE)
            g_ptr_array_add(open_rows, rows->pdata[rows->len - 1]);
    }
    g_autoptr(json_t) list = ctc_list_due_follow_up(rows, open_rows);
    std::string text;
    for (size_t i = 0; i < json_array_size(list); i++)
        for (const char *key : {"PatientID", "DueDate"})
            text += std::string(ctc_json_get_string(json_array_get(list, i), key)) + " ";
    EXPECT_EQ(text, "B 20140301 A 20150301 ");
}

} // namespace
