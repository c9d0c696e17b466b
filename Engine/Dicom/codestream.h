// Identifies a compressed frame from its bytes, because the declared transfer syntax may be wrong.
#pragma once

#include <cstdint>
#include <string_view>

enum class CtcCompression : uint8_t {
    UNKNOWN,
    JPEG,
    JPEG_LS,
    JPEG_2000,
    HTJ2K,
    RLE
};

struct CtcCodestreamInfo {
    CtcCompression compression = CtcCompression::UNKNOWN;
    bool is_lossy = false; // true only if the header of the codestream shows it
};

// Returns the compression of @frame, of which the first fragment is sufficient.
[[nodiscard]] CtcCodestreamInfo ctc_codestream_identify(std::string_view frame) noexcept;
