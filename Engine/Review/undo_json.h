/* The codec of the UndoToken: a CtcUndoRecord as JSON in Base64. A client that parsed the JSON itself could turn 11.0
 * into 11, which changes the signature digests. */
#pragma once

#include "Engine/Review/undo.h"

G_BEGIN_DECLS

/** Returns the token for @record, which the caller frees. */
[[nodiscard]] char *ctc_undo_record_to_token(const CtcUndoRecord *record);

/** Decodes @token. Returns a new record, or nullptr with @error set to CTC_REVIEW_ERROR_INVALID. */
[[nodiscard]] CtcUndoRecord *ctc_undo_record_from_token(const char *token, GError **error);

G_END_DECLS
