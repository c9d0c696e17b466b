#include "Engine/Review/colonoscopy_action.h"

#include "Engine/Review/error.h"
#include "Engine/Review/follow_up.h"
#include "Engine/Review/signed_lesions.h"

/* A reader's time zone may be a day ahead of the server's. */
static bool check_date(const char *dicom_date, GError **error)
{
    GDate date = ctc_parse_dicom_date(dicom_date), latest = ctc_get_current_date();
    g_date_add_days(&latest, 1);
    return (g_date_valid(&date) && g_date_compare(&date, &latest) <= 0) ||
           ctc_set_invalid_request_error(error, "Colonoscopy.Date must be a calendar date that is not in the future.");
}

bool ctc_colonoscopy_check_study_date(const CtcColonoscopy *colonoscopy, const char *study_date, GError **error)
{
    GDate date = ctc_parse_dicom_date(colonoscopy->date), earliest = ctc_parse_dicom_date(study_date);
    return !g_date_valid(&date) || !g_date_valid(&earliest) || g_date_compare(&date, &earliest) >= 0 ||
           ctc_set_invalid_request_error(error, "Colonoscopy.Date must not be before the study's date, %s.",
                                         study_date);
}

static bool check_lesions(const CtcReview *review, const CtcColonoscopy *colonoscopy, GError **error)
{
    g_autoptr(CtcReview) signed_review = ctc_review_restore_signed_lesions(review);
    for (guint i = 0; i < colonoscopy->findings->len; i++) {
        const char *uid = g_array_index(colonoscopy->findings, CtcColonoscopyFinding, i).lesion_uid;
        if (uid != nullptr && ctc_review_find_lesion(signed_review, uid) == nullptr &&
            ctc_colonoscopy_find_lesion(review->colonoscopy, uid) == nullptr)
            return ctc_set_invalid_request_error(
                error, "Colonoscopy.Findings[%u].Lesion must be the Uid of one of SignedLesions, or null.", i);
    }
    return true;
}

bool ctc_review_record_colonoscopy(CtcReview *review, const CtcColonoscopy *colonoscopy, GError **error)
{
    if (review->signed_report == nullptr)
        return ctc_set_invalid_request_error(error, "A colonoscopy can be recorded only for a signed report.");
    if (colonoscopy != nullptr && !(check_date(colonoscopy->date, error) && check_lesions(review, colonoscopy, error)))
        return false;
    g_clear_pointer(&review->colonoscopy, ctc_colonoscopy_free);
    review->colonoscopy = ctc_colonoscopy_copy(colonoscopy);
    return true;
}
