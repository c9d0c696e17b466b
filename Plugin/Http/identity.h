/* Determines who a request comes from. Docs/users.md describes the sources and their precedence. */
#pragma once

#include "Plugin/Http/request.h"

/**
 * Sets the login and the authorized_labels of @request, which its owner frees. Fails with CTC_HTTP_FORBIDDEN if the
 * authorization plugin would show the user no study, or cannot say which.
 */
[[nodiscard]] bool ctc_request_identify_user(CtcRequest *request, GError **error);

/** Returns the user of @request, who borrows from it. */
CtcUser ctc_request_get_user(const CtcRequest *request);
