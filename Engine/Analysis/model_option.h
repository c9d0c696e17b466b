/* Loads the model that a --model option names. */
#pragma once

#include "Engine/Detection/model.h"

G_BEGIN_DECLS

/**
 * Loads the model file at @path, or the built-in model if @path is nullptr.
 * Returns a new model, or nullptr with a CTC_ERROR_USAGE in @error.
 */
[[nodiscard]] CtcModel *ctc_load_model_option(const char *path, GError **error);

G_END_DECLS
