/* The routes that respond with worklist rows. Docs/rest.md describes them. */
#pragma once

#include "Plugin/Http/router.h"

/** The list of studies, as JSON and as CSV. */
extern const CtcRoute CTC_WORKLIST_ROUTES[];

/** One study or series: its result, its files, and the request for an analysis. */
extern const CtcRoute CTC_STUDY_ROUTES[];
