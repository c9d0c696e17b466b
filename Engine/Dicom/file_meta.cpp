#include "Engine/Dicom/file_meta.h"

#include <cstdint>
#include <cstring>

#include <gdcmTransferSyntax.h>
#include <glib.h>

using Bytes = std::string_view;

namespace
{

constexpr size_t PREAMBLE_BYTES = 128;
constexpr Bytes MAGIC = "DICM";
// PS3.5 7.1.2: the size of an element header, and the size of one with a 32-bit length in explicit VR.
constexpr size_t SHORT_HEADER_BYTES = 8, LONG_HEADER_BYTES = 12;

template <typename Integer> Integer read_integer(Bytes bytes, size_t offset)
{
    Integer value = 0;
    std::memcpy(&value, bytes.data() + offset, sizeof value);
    return value;
}

bool has_explicit_vr(Bytes element)
{
    return g_ascii_isupper(element[4]) && g_ascii_isupper(element[5]);
}

std::string parse_uid(Bytes value)
{
    constexpr size_t max_uid_bytes = 64;
    return std::string(value.substr(0, std::min(value.find_first_not_of("0123456789."), max_uid_bytes)));
}

} // namespace

CtcFileMeta ctc_file_meta_parse(Bytes file) noexcept
{
    CtcFileMeta meta;
    meta.has_magic = file.size() > PREAMBLE_BYTES && file.substr(PREAMBLE_BYTES).starts_with(MAGIC);
    Bytes rest = file.substr(meta.has_magic ? PREAMBLE_BYTES + MAGIC.size() : 0);
    while (rest.size() >= LONG_HEADER_BYTES && rest.starts_with(Bytes{"\x02\0", 2})) {
        bool is_long = rest.substr(4).starts_with("OB") || rest.substr(4).starts_with("UN");
        size_t length = is_long                 ? read_integer<uint32_t>(rest, SHORT_HEADER_BYTES)
                        : has_explicit_vr(rest) ? read_integer<uint16_t>(rest, 6)
                                                : read_integer<uint32_t>(rest, 4);
        size_t header_bytes = is_long ? LONG_HEADER_BYTES : SHORT_HEADER_BYTES;
        Bytes value = rest.substr(header_bytes, length);
        auto element = read_integer<uint16_t>(rest, 2);
        if (element == 0x0002)
            meta.class_uid = parse_uid(value);
        else if (element == 0x0003)
            meta.instance_uid = parse_uid(value);
        else if (element == 0x0010)
            meta.syntax_uid = parse_uid(value);
        rest.remove_prefix(header_bytes + value.size());
        meta.dataset_offset = file.size() - rest.size();
    }
    return meta;
}

size_t ctc_file_meta_get_parse_offset(const CtcFileMeta &meta, Bytes file) noexcept
{
    // The data set of an image starts with group 0008.
    Bytes dataset = file.substr(meta.dataset_offset);
    bool is_big_endian = dataset.starts_with(Bytes{"\0\x08", 2});
    if (dataset.size() < SHORT_HEADER_BYTES || !(is_big_endian || dataset.starts_with(Bytes{"\x08\0", 2})))
        return 0;
    gdcm::TransferSyntax syntax = gdcm::TransferSyntax::GetTSType(meta.syntax_uid.c_str());
    bool is_consistent = syntax.IsValid() && !syntax.IsEncoded() && syntax.IsExplicit() == has_explicit_vr(dataset) &&
                         (syntax == gdcm::TransferSyntax::ExplicitVRBigEndian) == is_big_endian;
    return is_consistent ? 0 : meta.dataset_offset;
}
