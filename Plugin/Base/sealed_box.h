/* Authenticated encryption with libsodium's secretbox. The nonce is a keyed hash of the text, so equal texts give equal
 * results, and a caller can tell that a stored one is current. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/** Returns @plaintext encrypted with @secret, in Base64. The caller frees the result. */
[[nodiscard]] char *ctc_seal_text(const char *plaintext, const char *secret);

/** Returns the plaintext of @sealed, which the caller frees, or nullptr if it is damaged or has another @secret. */
[[nodiscard]] char *ctc_unseal_text(const char *sealed, const char *secret);

G_END_DECLS
