/* The routes of the review. Docs/review-api.md describes them. */
#pragma once

#include "Plugin/Http/router.h"

/** A table for ctc_router_register_routes(). */
extern const CtcRoute CTC_REVIEW_ROUTES[];
