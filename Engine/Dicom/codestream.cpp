#include "Engine/Dicom/codestream.h"

using Bytes = std::string_view;

namespace
{

// The second bytes of markers: ITU-T T.81 table B.1, T.87 table C.1 and T.800 table A.2.
enum Marker : uint8_t {
    J2K_SIZ = 0x51,
    J2K_COD = 0x52,
    J2K_SOT = 0x90,
    JPEG_SOF_LOSSLESS = 0xC3,
    JPEG_SOS = 0xDA,
    JPEG_LS_SOF = 0xF7,
};

// Returns the byte at `offset`, or 0 beyond the end of `bytes`.
uint8_t get_byte(Bytes bytes, size_t offset)
{
    return offset < bytes.size() ? static_cast<uint8_t>(bytes[offset]) : 0;
}

// Returns the parameters of the marker segment `marker` in the main header of `codestream`, or an empty view.
Bytes find_segment(Bytes codestream, Marker marker)
{
    for (size_t offset = 2; offset + 4 <= codestream.size() && get_byte(codestream, offset) == 0xFF;) {
        uint8_t code = get_byte(codestream, offset + 1);
        size_t length = get_byte(codestream, offset + 2) << 8 | get_byte(codestream, offset + 3);
        if (code == marker)
            return codestream.substr(offset + 4, length - 2);
        if (code == JPEG_SOS || code == J2K_SOT)
            break;
        offset += code == 0xFF ? 1 : 2 + length; // a marker may be preceded by fill bytes
    }
    return {};
}

CtcCodestreamInfo identify_jpeg(Bytes codestream)
{
    // In a scan of one component, these are the offsets of NEAR (T.87 C.2.3) and of the point transform (T.81 B.2.3).
    constexpr size_t near_offset = 3, point_transform_offset = 5;
    Bytes scan = find_segment(codestream, JPEG_SOS);
    bool drops_bits = get_byte(scan, point_transform_offset) != 0;
    if (!find_segment(codestream, JPEG_LS_SOF).empty())
        return {CtcCompression::JPEG_LS, drops_bits || get_byte(scan, near_offset) != 0};
    return {CtcCompression::JPEG, drops_bits || find_segment(codestream, JPEG_SOF_LOSSLESS).empty()};
}

CtcCodestreamInfo identify_jpeg_2000(Bytes codestream)
{
    // Bit 14 of Rsiz signals T.814. Transformation 0 in COD is the irreversible 9-7 wavelet.
    constexpr uint8_t high_throughput_bit = 0x40;
    constexpr size_t transformation_offset = 9;
    bool is_high_throughput = (get_byte(find_segment(codestream, J2K_SIZ), 0) & high_throughput_bit) != 0;
    Bytes coding_style = find_segment(codestream, J2K_COD);
    return {is_high_throughput ? CtcCompression::HTJ2K : CtcCompression::JPEG_2000,
            coding_style.size() > transformation_offset && coding_style[transformation_offset] == 0};
}

} // namespace

CtcCodestreamInfo ctc_codestream_identify(Bytes frame) noexcept
{
    if (frame.starts_with("\xFF\xD8"))
        return identify_jpeg(frame);
    if (frame.starts_with("\xFF\x4F\xFF\x51"))
        return identify_jpeg_2000(frame);
    // PS3.5 forbids the JP2 container, but it occurs, and OpenJPEG reads it.
    if (frame.starts_with(Bytes{"\0\0\0\x0CjP  ", 8}))
        return {CtcCompression::JPEG_2000, false};
    // PS3.5 G.5: two segments for 16 bits, of which the first follows the header of 64 bytes.
    if (frame.starts_with(Bytes{"\2\0\0\0\x40\0\0\0", 8}))
        return {CtcCompression::RLE, false};
    return {};
}
