/* The record of who did what in a review. It is stored with the review, so an action and its event are one write. */
#pragma once

#include <glib.h>
#include <stdint.h>

G_BEGIN_DECLS

typedef enum : uint8_t {
    CTC_AUDIT_EDIT,
    CTC_AUDIT_SUBMISSION,        /* a supervised reader has signed, and a countersignature is needed */
    CTC_AUDIT_SIGNATURE_REQUEST, /* precedes the storing of a signed SR, and so proves its origin; never shown */
    CTC_AUDIT_SIGNATURE,
} CtcAuditEventKind;

/** Owns all that it points to. Only series_uids changes, when Orthanc renames a series. */
typedef struct {
    char *id; /* a UUID */
    CtcAuditEventKind kind;
    char *action;           /* its name in the REST API, such as "Accept" */
    char *time;             /* ISO 8601, with the offset from UTC */
    char *login;            /* nullptr without authentication */
    char *details;          /* what changed, one line for each part; may be "" */
    GPtrArray *series_uids; /* of the series that it concerns */
    GPtrArray *lesion_uids; /* of the lesions whose decision it changed */

    /* The id of the signature; in a submission, the digest of what was submitted; nullptr in an edit. */
    char *reference;
    char *signer, *amendment_reason; /* of a submission; otherwise nullptr */
} CtcAuditEvent;

/** Returns the current local time as an event or a signature stores it. The caller frees it. */
[[nodiscard]] char *ctc_format_current_time(void);

/** Returns a new, empty array that owns CtcAuditEvent elements. */
[[nodiscard]] GPtrArray *ctc_audit_trail_new(void);

/**
 * Appends an event of @kind at the current time to @trail, with copies of @action, @login (may be nullptr) and
 * @details. Returns the event, which @trail owns, for the caller to complete.
 */
CtcAuditEvent *ctc_audit_trail_append_event(GPtrArray *trail, CtcAuditEventKind kind, const char *action,
                                            const char *login, const char *details);

/** Appends a deep copy of @event to @trail. */
void ctc_audit_trail_append_copy(GPtrArray *trail, const CtcAuditEvent *event);

/** Appends a copy of each event of @other to @trail that it does not have. */
void ctc_audit_trail_merge_events(GPtrArray *trail, const GPtrArray *other);

/** Returns the last event of @trail, which owns it, with @kind and @reference, or nullptr. */
const CtcAuditEvent *ctc_audit_trail_find_event(const GPtrArray *trail, CtcAuditEventKind kind, const char *reference);

/** Returns the last event of @trail, which owns it, that changed the decision on @lesion_uid, or nullptr. */
const CtcAuditEvent *ctc_audit_trail_find_decision(const GPtrArray *trail, const char *lesion_uid);

/** Replaces the series UID @old_uid with @new_uid in each event of @trail. */
void ctc_audit_trail_rename_series(GPtrArray *trail, const char *old_uid, const char *new_uid);

/** Adds a copy of @uid to @uids, an array that owns its strings, unless it has it. */
void ctc_uid_set_add(GPtrArray *uids, const char *uid);

G_END_DECLS
