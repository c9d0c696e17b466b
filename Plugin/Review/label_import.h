/* The route that imports a labels file as readers' decisions. */
#pragma once

#include "Plugin/Http/router.h"

/** Imports the CSV in the request's body, and responds with {"Imported": count, "Skipped": [messages]}. */
CtcHandler ctc_handle_post_labels;
