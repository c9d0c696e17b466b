// Decompresses one frame.
#pragma once

#include <string_view>

#include "Engine/Dicom/slice.h"

// Appends the stored values of @frame to @pixels, with the codec that its bytes indicate. Returns nullptr on success,
// or a static error message.
[[nodiscard]] const char *ctc_decompress_frame(std::string_view frame, const CtcSlice &slice,
                                               GByteArray *pixels) noexcept;
