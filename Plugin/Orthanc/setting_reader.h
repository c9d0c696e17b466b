/* Reads a setting that is an object with the strict JSON reader. */
#pragma once

#include "Engine/Base/json_reader.h"

/** Returns a copy of the optional string member @key of @reader, which the caller frees, or nullptr. */
[[nodiscard]] char *ctc_setting_copy_string(const CtcJsonReader *reader, const char *key);

/** Returns true if @reader has no error. Otherwise it rejects the setting @name with that error. */
bool ctc_setting_finish_reading(const CtcJsonReader *reader, const char *name);
