/* The morphology of a lesion, as in C-RADS. */
#pragma once

#include <stdint.h>

#include "Engine/Base/name_table.h"

G_BEGIN_DECLS

typedef enum : uint8_t {
    CTC_MORPHOLOGY_SESSILE,
    CTC_MORPHOLOGY_PEDUNCULATED,
    CTC_MORPHOLOGY_FLAT,
    CTC_MORPHOLOGY_MASS,
} CtcMorphology;

extern const CtcNameTable CTC_MORPHOLOGY_NAMES;

/** Returns the static name of @morphology in JSON, such as "Pedunculated". */
const char *ctc_morphology_get_name(CtcMorphology morphology);

/** Sets @morphology to the value whose name is @name. Returns false, leaving @morphology unchanged, if there is none.
 */
[[nodiscard]] bool ctc_morphology_parse_name(const char *name, CtcMorphology *morphology);

G_END_DECLS
