/* The patients whose latest CT colonography asks for an examination that the archive knows nothing of. */
#pragma once

#include "Plugin/Base/json.h"
#include "Plugin/Worklist/row.h"

G_BEGIN_DECLS

/**
 * Returns a new JSON array of the follow-up that is overdue, or due within 90 days, in the order of its date. @rows
 * holds the CtcWorklistRow of all colonographies, and @open_rows those that are signed and have no colonoscopy.
 */
[[nodiscard]] json_t *ctc_list_due_follow_up(const GPtrArray *rows, const GPtrArray *open_rows);

G_END_DECLS
