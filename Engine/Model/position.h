/* The patient's position during a scan. */
#pragma once

#include <stdint.h>

#include "Engine/Base/name_table.h"
#include "Engine/Base/vec3.h"

G_BEGIN_DECLS

typedef enum : uint8_t {
    CTC_POSITION_UNKNOWN,
    CTC_POSITION_SUPINE,
    CTC_POSITION_PRONE,
    CTC_POSITION_LEFT_DECUBITUS,
    CTC_POSITION_RIGHT_DECUBITUS,
} CtcPosition;

extern const CtcNameTable CTC_POSITION_NAMES;

/** Returns the static name of @position in JSON, such as "Supine". */
const char *ctc_position_get_name(CtcPosition position);

/** Sets @position to the value whose name is @name. Returns false, leaving @position unchanged, if there is none. */
[[nodiscard]] bool ctc_position_parse_name(const char *name, CtcPosition *position);

/** Returns the unit vector of gravity in patient space for @position, or the zero vector if @position is unknown. */
CtcVec3 ctc_position_get_gravity(CtcPosition position);

/** Returns the position whose gravity vector is closest to @gravity; unknown if @gravity has no x or y component. */
CtcPosition ctc_position_infer_from_gravity(CtcVec3 gravity);

/** Returns the static Patient Position (0018,5100) code of @position without the "HF" or "FF" prefix, such as "DL". */
const char *ctc_position_get_dicom_code(CtcPosition position);

/** Parses the complete Patient Position value @patient_position, such as "FFS". Other text gives the unknown position.
 */
CtcPosition ctc_position_parse_dicom(const char *patient_position);

G_END_DECLS
