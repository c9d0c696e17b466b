/* The person on whose behalf a review is read or changed. */
#pragma once

#include <stdint.h>

#include <glib.h>

G_BEGIN_DECLS

typedef enum : uint8_t {
    CTC_ROLE_SIGNER,
    CTC_ROLE_SUPERVISED, /* a signer must countersign their reports */
    CTC_ROLE_READER,     /* may not sign */
} CtcRole;

/** Borrows its strings. */
typedef struct {
    const char *login; /* as the archive has verified it; nullptr without authentication */
    const char *site;  /* the name of the archive; may be nullptr */
    CtcRole role;
} CtcUser;

G_END_DECLS
