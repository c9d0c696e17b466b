/* The study and the CT series that a signed SR was stored for. Another archive recognizes them without an analysis. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef struct {
    char *uid;
    int image_count;
} CtcScopedSeries;

/** Owns all that it points to. */
typedef struct {
    char *study_id; /* Orthanc's ID, which is a hash of the PatientID and the StudyInstanceUID */
    GArray *series; /* CtcScopedSeries */
} CtcSignedScope;

/** Returns a new scope with a copy of @study_id, and without series. */
[[nodiscard]] CtcSignedScope *ctc_signed_scope_new(const char *study_id);

/** Returns a deep copy of @scope, which the caller frees, or nullptr if @scope is nullptr. */
[[nodiscard]] CtcSignedScope *ctc_signed_scope_copy(const CtcSignedScope *scope);
void ctc_signed_scope_free(CtcSignedScope *scope);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcSignedScope, ctc_signed_scope_free)

/** Appends a series with a copy of @uid and with @image_count to @scope. */
void ctc_signed_scope_add_series(CtcSignedScope *scope, const char *uid, int image_count);

/** Returns whether @scope has the study of @other, and each of its series with at least as many images. */
bool ctc_signed_scope_contains(const CtcSignedScope *scope, const CtcSignedScope *other);

G_END_DECLS
