/* The worklist as a CSV file for spreadsheets. */
#pragma once

#include "Plugin/Worklist/row.h"

G_BEGIN_DECLS

/** Returns a header line and one line for each CtcWorklistRow of @rows. The caller owns the result. */
[[nodiscard]] GBytes *ctc_worklist_format_csv(const GPtrArray *rows);

G_END_DECLS
