#include "Engine/Review/follow_up.h"

#include "Engine/Base/dicom_format.h"

GDate ctc_parse_dicom_date(const char *dicom_date)
{
    GDate date;
    g_date_clear(&date, 1);
    gint64 digits = ctc_is_dicom_date(dicom_date) ? g_ascii_strtoll(dicom_date, nullptr, 10) : 0;
    int day = (int)(digits % 100), month = (int)(digits / 100 % 100), year = (int)(digits / 10000);
    if (g_date_valid_dmy(day, month, year))
        g_date_set_dmy(&date, day, month, year);
    return date;
}

GDate ctc_get_current_date(void)
{
    GDate date;
    g_date_clear(&date, 1);
    g_date_set_time_t(&date, time(nullptr));
    return date;
}

GDate ctc_compute_follow_up_date(GDate study_date, CtcCategory category)
{
    /* The shortest interval of each category in C-RADS 2023. C0, C3 and C4 ask for an examination without delay. */
    static const guint INTERVALS_YEARS[CTC_CATEGORY_NONE] = {
        [CTC_CATEGORY_C1] = 5, [CTC_CATEGORY_C2A] = 3, [CTC_CATEGORY_C2B] = 3};
    g_date_add_years(&study_date, INTERVALS_YEARS[category]);
    return study_date;
}
