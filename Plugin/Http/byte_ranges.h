/* The query parameter "ranges", with which a client reads parts of a file in one request. */
#pragma once

#include "Plugin/Base/error.h"

G_BEGIN_DECLS

/**
 * Returns the concatenated parts of @file that @ranges lists as "FIRST-LAST,FIRST-LAST,...". The offsets are inclusive,
 * and whatever lies past the end of @file is omitted. The caller owns the result.
 * Fails with CTC_HTTP_BAD_REQUEST if @ranges is malformed, or if its ranges overlap or are not ascending.
 */
[[nodiscard]] GBytes *ctc_select_byte_ranges(GBytes *file, const char *ranges, GError **error);

G_END_DECLS
