/* The audit of a site's reading: its signed studies by period and by reader, and the follow-up that is due. */
#pragma once

#include "Plugin/Http/router.h"

/** Handles GET /ctc/outcomes, which Docs/users.md describes. */
CtcHandler ctc_handle_get_outcomes;
