/* The codec of the Scope of an embedded review. */
#pragma once

#include "Engine/Base/json_reader.h"
#include "Engine/Review/signed_scope.h"

G_BEGIN_DECLS

/** Returns a new JSON object for @scope. */
[[nodiscard]] json_t *ctc_signed_scope_to_json(const CtcSignedScope *scope);

/** Decodes the object at @reader, which receives any error. The caller frees the result, also after an error. */
[[nodiscard]] CtcSignedScope *ctc_signed_scope_read_json(const CtcJsonReader *reader);

G_END_DECLS
