#include "Plugin/Base/sealed_box.h"

#include <stdint.h>
#include <string.h>

#include <sodium.h>

constexpr size_t NONCE_SIZE = crypto_secretbox_NONCEBYTES;
constexpr size_t OVERHEAD_SIZE = NONCE_SIZE + crypto_secretbox_MACBYTES;

typedef struct {
    uint8_t cipher_key[crypto_secretbox_KEYBYTES];
    uint8_t nonce_key[crypto_generichash_KEYBYTES];
} Keys;

static Keys derive_keys(const char *secret)
{
    if (sodium_init() < 0)
        g_error("libsodium could not be initialized");
    Keys keys;
    crypto_generichash((uint8_t *)&keys, sizeof keys, (const uint8_t *)secret, strlen(secret), nullptr, 0);
    return keys;
}

char *ctc_seal_text(const char *plaintext, const char *secret)
{
    Keys keys = derive_keys(secret);
    const uint8_t *text = (const uint8_t *)plaintext;
    size_t text_size = strlen(plaintext);
    g_autofree uint8_t *box = g_malloc(OVERHEAD_SIZE + text_size);
    crypto_generichash(box, NONCE_SIZE, text, text_size, keys.nonce_key, sizeof keys.nonce_key);
    crypto_secretbox_easy(box + NONCE_SIZE, text, text_size, box, keys.cipher_key);
    return g_base64_encode(box, OVERHEAD_SIZE + text_size);
}

char *ctc_unseal_text(const char *sealed, const char *secret)
{
    gsize size = 0;
    g_autofree uint8_t *box = g_base64_decode(sealed, &size);
    if (size < OVERHEAD_SIZE)
        return nullptr;
    Keys keys = derive_keys(secret);
    g_autofree char *text = g_malloc0(size - OVERHEAD_SIZE + 1);
    if (crypto_secretbox_open_easy((uint8_t *)text, box + NONCE_SIZE, size - NONCE_SIZE, box, keys.cipher_key) != 0)
        return nullptr;
    return g_steal_pointer(&text);
}
