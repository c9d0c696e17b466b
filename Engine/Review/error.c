#include "Engine/Review/error.h"

bool ctc_set_invalid_request_error(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(CTC_REVIEW_ERROR, CTC_REVIEW_ERROR_INVALID, format, arguments));
    va_end(arguments);
    return false;
}

bool ctc_set_review_conflict_error(GError **error)
{
    g_set_error_literal(error, CTC_REVIEW_ERROR, CTC_REVIEW_ERROR_CONFLICT,
                        "Another reader or a new analysis has changed this study, so your last change was not saved. "
                        "Check the current state and repeat it.");
    return false;
}
