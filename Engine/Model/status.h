/* The analysis status of a series or a study. */
#pragma once

#include <stdint.h>

#include "Engine/Base/name_table.h"

G_BEGIN_DECLS

typedef enum : uint8_t {
    CTC_STATUS_NOT_ANALYZED, /* set only by the plugin: no analysis was requested */
    CTC_STATUS_QUEUED,       /* waiting for analysis; from a probe: may be a colonography */
    CTC_STATUS_RUNNING,      /* set only by the plugin */
    CTC_STATUS_ANALYZED,
    CTC_STATUS_SKIPPED, /* not a colonography */
    CTC_STATUS_FAILED,  /* may be a colonography, but could not be analyzed */
} CtcStatus;

extern const CtcNameTable CTC_STATUS_NAMES;

/** Returns the static name of @status in JSON, such as "Queued". */
const char *ctc_status_get_name(CtcStatus status);

/** Sets @status to the value whose name is @name. Returns false, leaving @status unchanged, if there is none. */
[[nodiscard]] bool ctc_status_parse_name(const char *name, CtcStatus *status);

G_END_DECLS
