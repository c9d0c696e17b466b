/* The token that an open page polls. It reads two metadata values, and no series, result or prior. */
#pragma once

#include "Plugin/Http/request.h"

/** Handles GET review/stamp for the study in the first capture group of @request. */
[[nodiscard]] bool ctc_handle_get_change_stamp(const CtcRequest *request, GError **error);
