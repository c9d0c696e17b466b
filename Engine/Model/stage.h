/* The stages of the analysis of one series, in execution order. */
#pragma once

#include <stdint.h>

#include "Engine/Base/name_table.h"

G_BEGIN_DECLS

typedef enum : uint8_t {
    CTC_STAGE_READING,
    CTC_STAGE_LUMEN,
    CTC_STAGE_ANATOMY,
    CTC_STAGE_DETECTION,
    CTC_STAGE_RENDERING, /* named "Pictures" in JSON */
} CtcStage;

constexpr int CTC_STAGE_COUNT = CTC_STAGE_RENDERING + 1;

extern const CtcNameTable CTC_STAGE_NAMES;

/** Returns the static name of @stage in JSON, such as "Lumen". */
const char *ctc_stage_get_name(CtcStage stage);

/** Sets @stage to the value whose name is @name. Returns false, leaving @stage unchanged, if there is none. */
[[nodiscard]] bool ctc_stage_parse_name(const char *name, CtcStage *stage);

G_END_DECLS
