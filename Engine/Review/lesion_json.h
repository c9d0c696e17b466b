/* The codec of a stored lesion. */
#pragma once

#include "Engine/Review/lesion.h"

G_BEGIN_DECLS

/** Returns a new JSON object with the members Decision, Reason and Corrections of @lesion. */
[[nodiscard]] json_t *ctc_lesion_decision_to_json(const CtcLesion *lesion);

/** Returns a new JSON object for @lesion. */
[[nodiscard]] json_t *ctc_lesion_to_json(const CtcLesion *lesion);

/** Decodes the object at @reader, which receives any error. The caller frees the result, also after an error. */
[[nodiscard]] CtcLesion *ctc_lesion_read_json(const CtcJsonReader *reader);

/** Returns a new JSON object with Confidence, Benign and Flexure. An unset one is null if @has_nulls, or else absent.
 */
[[nodiscard]] json_t *ctc_lesion_qualifiers_to_json(CtcLesionQualifiers qualifiers, bool has_nulls);

/** Decodes the members Confidence, Benign and Flexure of @reader, each of which may be absent or null. */
CtcLesionQualifiers ctc_lesion_qualifiers_read_json(const CtcJsonReader *reader);

/** Returns a new JSON object for @prior. */
[[nodiscard]] json_t *ctc_prior_lesion_to_json(const CtcPriorLesion *prior);

/** Returns a new JSON object with the members of @lesion that the view also has: its decision, Uid and Sightings. */
[[nodiscard]] json_t *ctc_lesion_findings_to_json(const CtcLesion *lesion);

/** Returns the member @key of @reader, which must be a valid lesion number. */
int ctc_json_read_lesion_number(const CtcJsonReader *reader, const char *key);

G_END_DECLS
