/* The record of which series a review belongs to. It is empty until Orthanc moves or copies a series between studies;
 * until then, the review belongs to all series of its study. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef struct CtcReview CtcReview;

/** A CT series that a review belongs to. Owns its strings. */
typedef struct {
    char *uid;
    char *copy_uid;      /* of a copy in the same study, which replaces the series once that is absent; or nullptr */
    char *source_digest; /* ctc_review_compute_digest() of the review that it had when it moved; or nullptr */
    bool is_detachable;  /* the work on it leaves the study's review while it is absent */
    bool is_foreign;     /* it has moved between two patients */
    bool is_reported;    /* the report fields and the signatures were written for it */
    bool is_present;     /* not stored; set by ctc_review_reconcile_series() */
} CtcTrackedSeries;

/** A reader's resolution of a conflict, with what Undo restores. Owns all that it points to. */
typedef struct {
    char *conflict_id;
    bool combines;     /* otherwise the conflicting review was dismissed */
    CtcReview *before; /* its last_resolution is the previous one */
} CtcResolution;

/** Owns all that it points to. */
typedef struct {
    GPtrArray *series;  /* CtcTrackedSeries */
    char *signature_id; /* the latest signature that is_reported accounts for; or nullptr */

    /* Only in a study's own review. */
    GPtrArray *held_reviews;        /* CtcReview: work whose series are absent, or that conflicts with the review */
    CtcResolution *last_resolution; /* nullptr if there was none since the last signature and the last move */

    /* Only in a held review. */
    bool is_dismissed; /* a reader has resolved its conflict */
} CtcOwnership;

/** Returns an empty record. Release it with ctc_ownership_clear(). */
[[nodiscard]] CtcOwnership ctc_make_ownership(void);

/** Returns a deep copy of @ownership. Release it with ctc_ownership_clear(). */
[[nodiscard]] CtcOwnership ctc_ownership_copy(const CtcOwnership *ownership);
void ctc_ownership_clear(CtcOwnership *ownership);

/** Replaces @ownership with an empty record. */
void ctc_ownership_reset(CtcOwnership *ownership);

/** Returns whether @ownership has no series, no held review and no resolution. */
bool ctc_ownership_is_empty(const CtcOwnership *ownership);

/** Returns whether the work that the review with @ownership shows depends on which series are present. */
bool ctc_ownership_depends_on_presence(const CtcOwnership *ownership);

/** Returns the series of @ownership, which owns it, with @uid, or nullptr. */
CtcTrackedSeries *ctc_ownership_find_series(const CtcOwnership *ownership, const char *uid);

/** Adds a copy of @series to @ownership, or sets its flags in the series with that UID. Returns the owned element. */
CtcTrackedSeries *ctc_ownership_add_series(CtcOwnership *ownership, const CtcTrackedSeries *series);

/** Gives the series @old_uid of @ownership, if it has one, the UID @new_uid, and merges it with one that has that UID.
 */
void ctc_ownership_rename_series(CtcOwnership *ownership, const char *old_uid, const char *new_uid);

/** Sets the last_resolution of @ownership to @combines and copies of @conflict_id and @before. */
void ctc_ownership_set_resolution(CtcOwnership *ownership, const char *conflict_id, bool combines,
                                  const CtcReview *before);

/** Removes the resolutions of @ownership, which can then no longer be undone. */
void ctc_ownership_clear_resolutions(CtcOwnership *ownership);

/** Returns the number of resolutions of @ownership that can be undone. */
int ctc_ownership_count_resolutions(const CtcOwnership *ownership);

/** Returns the number of parts of @review: itself and each of its held reviews. */
guint ctc_review_count_parts(const CtcReview *review);

/** Returns @review if @index is 0, and otherwise its held review @index - 1. */
CtcReview *ctc_review_get_part(CtcReview *review, guint index);

/** Returns whether the held review @held needs a reader's resolution. Valid after ctc_review_reconcile_series(). */
bool ctc_held_review_is_conflict(const CtcReview *held);

/** Returns whether a series of the held review @held has moved between two patients. */
bool ctc_held_review_is_foreign(const CtcReview *held);

/** Returns whether ctc_held_review_is_conflict() is true of a held review of @review. */
bool ctc_review_has_conflict(const CtcReview *review);

G_END_DECLS
