#include "Engine/Dicom/uid.h"

#include <string.h>

constexpr int UUID_BYTES = 16;

/* Divides the big-endian `number` by 10 in place, and returns the remainder as an ASCII digit. */
static char divide_by_ten(guint8 *number)
{
    int remainder = 0;
    for (int i = 0; i < UUID_BYTES; i++) {
        remainder = remainder * 256 + number[i];
        number[i] = remainder / 10;
        remainder %= 10;
    }
    return (char)('0' + remainder);
}

CtcUid ctc_uid_new(void)
{
    g_autofree char *random = g_uuid_string_random();
    return ctc_uid_new_from_name("%s", random);
}

/* PS3.5 B.2: a UUID in decimal, here a name-based one (RFC 4122, version 5). */
CtcUid ctc_uid_new_from_name(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *name = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    guint8 uuid[20];
    gsize size = sizeof uuid;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA1);
    g_checksum_update(checksum, (const guchar *)name, -1);
    g_checksum_get_digest(checksum, uuid, &size);
    uuid[6] = (uuid[6] & 0x0F) | 0x50;
    uuid[8] = (uuid[8] & 0x3F) | 0x80;

    static const guint8 zero[UUID_BYTES];
    CtcUid uid = {"2.25."};
    char *digits = uid.text + strlen(uid.text);
    for (int i = 0; memcmp(uuid, zero, UUID_BYTES) != 0; i++)
        digits[i] = divide_by_ten(uuid);
    g_strreverse(digits);
    return uid;
}
