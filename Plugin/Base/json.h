/* JSON helpers for the plugin's boundaries: REST, Orthanc's API and storage. */
#pragma once

#include "Engine/Base/json.h"
#include "Plugin/Base/error.h"

G_BEGIN_DECLS

/** Returns the member @key of @object, or 0 if it is absent or not a number. Only for Orthanc's own responses. */
double ctc_json_get_number_or_zero(const json_t *object, const char *key);

/** Returns whether the member @key of @object equals @text. An absent member equals "". */
bool ctc_json_member_equals(const json_t *object, const char *key, const char *text);

/** Serializes @json compactly. The caller owns the result. */
[[nodiscard]] GBytes *ctc_json_to_bytes(const json_t *json);

/**
 * Parses @bytes. If @bytes is nullptr, returns nullptr and leaves @error as the call that produced @bytes set it.
 * The caller owns the result.
 */
[[nodiscard]] json_t *ctc_json_from_bytes(GBytes *bytes, GError **error);

G_END_DECLS
