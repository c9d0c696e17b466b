/* The differences between a study and its latest signature. */
#pragma once

#include "Engine/Review/context.h"

G_BEGIN_DECLS

typedef struct {
    bool images, marks, report;
} CtcChanges;

/** Returns what differs between @context and its latest signature. Nothing differs if there is no signature. */
CtcChanges ctc_find_changes_since_signing(const CtcReviewContext *context);

/** Returns whether any member of @changes is set. */
static inline bool ctc_has_changes(CtcChanges changes)
{
    return changes.images || changes.marks || changes.report;
}

G_END_DECLS
