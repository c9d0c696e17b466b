/* DICOM unique identifiers, and the SOP classes that the engine uses. */
#pragma once

#include "Engine/Model/sop_classes.h"

G_BEGIN_DECLS

typedef struct {
    char text[65];
} CtcUid;

/** Returns a random UID under the UUID root 2.25. */
CtcUid ctc_uid_new(void);

/** Returns a deterministic UID: a one-way hash of the name given by the printf @format and its arguments. */
CtcUid ctc_uid_new_from_name(const char *format, ...) G_GNUC_PRINTF(1, 2);

G_END_DECLS
