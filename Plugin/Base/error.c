#include "Plugin/Base/error.h"

bool ctc_set_http_error(GError **error, CtcHttpStatus status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(CTC_HTTP_ERROR, status, format, arguments));
    va_end(arguments);
    return false;
}

bool ctc_error_has_status(const GError *error, CtcHttpStatus status)
{
    return g_error_matches(error, CTC_HTTP_ERROR, status);
}

bool ctc_forward_error(GError **error, GError **cause)
{
    g_propagate_error(error, g_steal_pointer(cause));
    return false;
}
