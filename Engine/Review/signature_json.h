/* The codec of a signature. */
#pragma once

#include "Engine/Base/json_reader.h"
#include "Engine/Review/signature.h"

G_BEGIN_DECLS

/** Returns a new JSON object for @signature. If its id is nullptr, the object has only the UIDs of the SR. */
[[nodiscard]] json_t *ctc_signature_to_json(const CtcSignature *signature);

/** Returns a new JSON array for @signatures (CtcSignature). */
[[nodiscard]] json_t *ctc_signatures_to_json(const GPtrArray *signatures);

/**
 * Decodes the object at @reader, which receives any error. If @uids_only, it reads only the UIDs of the SR.
 * The caller frees the result, also after an error.
 */
[[nodiscard]] CtcSignature *ctc_signature_read_json(const CtcJsonReader *reader, bool uids_only);

G_END_DECLS
