/* The routes that export readers' decisions as a labels file. */
#pragma once

#include "Plugin/Http/router.h"

/** The first sends the labels of the study in the request's path, and the second those of all reviewed studies. */
CtcHandler ctc_handle_get_study_labels, ctc_handle_get_all_labels;
