/* The engine names a faulty image by its scratch file, which a user never sees. */
#pragma once

#include <glib.h>

/**
 * Returns a copy of the engine's @message in which a scratch file is replaced by the series and instance number of its
 * image, followed by the remedy. Returns nullptr if @message is nullptr. The caller frees the result.
 */
[[nodiscard]] char *ctc_describe_engine_failure(const char *message);
