/* The codec of a colonoscopy, which is the same in a review, in its view and in the RecordColonoscopy action. */
#pragma once

#include "Engine/Base/json_reader.h"
#include "Engine/Review/colonoscopy.h"

G_BEGIN_DECLS

/** Returns a new JSON object for @colonoscopy, or JSON null if it is nullptr. */
[[nodiscard]] json_t *ctc_colonoscopy_to_json(const CtcColonoscopy *colonoscopy);

/** Decodes the object at @reader, which receives any error. The caller frees the result, also after an error. */
[[nodiscard]] CtcColonoscopy *ctc_colonoscopy_read_json(const CtcJsonReader *reader);

G_END_DECLS
