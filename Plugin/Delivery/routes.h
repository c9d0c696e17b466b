/* The routes for a signed report as a message, for its deliveries, and for the site's phrases. */
#pragma once

#include "Plugin/Http/router.h"

extern const CtcRoute CTC_DELIVERY_ROUTES[];
