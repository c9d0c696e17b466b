#include "Engine/Dicom/image_file.h"

#include <algorithm>
#include <bit>
#include <cstdarg>
#include <cstring>
#include <vector>

#include <gdcmReader.h>
#include <gio/gio.h>

#include "Engine/Dicom/codec.h"
#include "Engine/Dicom/codestream.h"
#include "Engine/Dicom/dataset_private.h"
#include "Engine/Dicom/file_meta.h"

using Bytes = std::string_view;

struct CtcImageFile {
    GMappedFile *mapping = nullptr;
    std::string inflated;
    Bytes bytes; // a view of `mapping` or of `inflated`
    bool is_dicom = false;
    const char *error_message = nullptr;
    mutable std::string formatted_message;
    CtcFileMeta meta;
    CtcDataSet header;
    gdcm::TransferSyntax syntax; // of the data set as parsed, which may differ from the declared one
    Bytes native_pixels;
    std::vector<std::vector<Bytes>> compressed_frames; // the fragments of each frame
};

namespace
{

constexpr uint32_t UNDEFINED_LENGTH = 0xFFFFFFFF;
constexpr const char *TRUNCATED_PIXELS = "is truncated: its pixel data stops short";

class MemoryBuffer : public std::streambuf
{
  public:
    explicit MemoryBuffer(Bytes bytes)
    {
        char *start = const_cast<char *>(bytes.data());
        setg(start, start, start + bytes.size());
    }

    size_t get_position() const
    {
        return gptr() - eback();
    }

  protected:
    pos_type seekoff(off_type offset, std::ios::seekdir from, std::ios::openmode mode) override
    {
        const char *base = from == std::ios::beg ? eback() : from == std::ios::cur ? gptr() : egptr();
        return seekpos(base - eback() + offset, mode);
    }

    pos_type seekpos(pos_type position, std::ios::openmode) override
    {
        if (position < 0 || position > egptr() - eback())
            return -1;
        setg(eback(), eback() + position, egptr());
        return position;
    }
};

// Returns a message that `file` owns until the next call.
[[gnu::format(printf, 2, 3)]] const char *format_message(const CtcImageFile *file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return file->formatted_message.assign(message).c_str();
}

uint32_t read_length(Bytes bytes, size_t position)
{
    uint32_t length = 0;
    std::memcpy(&length, bytes.data() + position, sizeof length);
    return length;
}

bool is_big_endian(const CtcImageFile *file)
{
    return file->syntax == gdcm::TransferSyntax::ExplicitVRBigEndian;
}

// Returns as much data as can be inflated. GDCM's own decompression would conceal a truncated stream.
std::string inflate_bytes(Bytes deflated) noexcept
{
    g_autoptr(GZlibDecompressor) zlib = g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_RAW);
    std::string inflated;
    char chunk[1 << 16];
    gsize read = 0, written = 0;
    for (GConverterResult state = G_CONVERTER_CONVERTED; state == G_CONVERTER_CONVERTED;) {
        state = g_converter_convert(G_CONVERTER(zlib), deflated.data(), deflated.size(), chunk, sizeof chunk,
                                    G_CONVERTER_NO_FLAGS, &read, &written, nullptr);
        if (state != G_CONVERTER_ERROR) {
            inflated.append(chunk, written);
            deflated.remove_prefix(read);
        }
    }
    return inflated;
}

// Without its meta header, the inflated data set parses as Explicit VR Little Endian.
void inflate_if_deflated(CtcImageFile *file)
{
    if (file->meta.syntax_uid != "1.2.840.10008.1.2.1.99" ||
        ctc_file_meta_get_parse_offset(file->meta, file->bytes) > 0)
        return;
    file->inflated = inflate_bytes(file->bytes.substr(file->meta.dataset_offset));
    file->bytes = file->inflated;
}

// PS3.5 A.4: a list of items that ends with a delimiter. The first item is the offset table.
bool split_fragments(Bytes bytes, std::vector<Bytes> &fragments)
{
    constexpr size_t item_header_bytes = 8;
    constexpr Bytes item("\xFE\xFF\x00\xE0", 4);
    while (bytes.size() >= item_header_bytes && bytes.starts_with(item)) {
        fragments.push_back(bytes.substr(item_header_bytes, read_length(bytes, 4)));
        bytes.remove_prefix(item_header_bytes + fragments.back().size());
    }
    return fragments.size() > 1 && bytes.starts_with("\xFE\xFF\xDD\xE0");
}

void find_compressed_frames(CtcImageFile *file, Bytes bytes)
{
    std::vector<Bytes> fragments;
    if (!split_fragments(bytes, fragments)) {
        file->error_message = TRUNCATED_PIXELS;
        return;
    }
    double frame_count = ctc_dataset_get_number(&file->header, CTC_TAG_NUMBER_OF_FRAMES, 1);
    for (size_t i = 1; i < fragments.size(); i++) {
        bool starts_codestream = fragments[i].starts_with("\xFF\xD8") || fragments[i].starts_with("\xFF\x4F\xFF\x51");
        if (i == 1 || static_cast<double>(fragments.size() - 1) == frame_count ||
            (frame_count > 1 && starts_codestream))
            file->compressed_frames.emplace_back();
        file->compressed_frames.back().push_back(fragments[i]);
    }
}

const char *describe_absent_pixels(const CtcImageFile *file)
{
    for (CtcTag tag : {CTC_TAG_PIXEL_DATA_PROVIDER_URL, CTC_TAG_FLOAT_PIXEL_DATA, CTC_TAG_DOUBLE_FLOAT_PIXEL_DATA})
        if (gdcm::Tag key(tag); file->header.elements.FindDataElement(key))
            return format_message(
                file, "has attribute (%04X,%04X) in place of Pixel Data (7FE0,0010), which is not supported",
                key.GetGroup(), key.GetElement());
    const char *syntax_uid = file->meta.syntax_uid.c_str();
    bool has_dataset = file->meta.dataset_offset > 0 && file->meta.dataset_offset < file->bytes.size();
    if (has_dataset && file->header.elements.IsEmpty() && *syntax_uid != '\0' &&
        !gdcm::TransferSyntax(gdcm::TransferSyntax::GetTSType(syntax_uid)).IsValid())
        return format_message(file, "has an encoding that is not supported: Transfer Syntax UID (0002,0010) is \"%s\"",
                              syntax_uid);
    return "is truncated or damaged: it has no Pixel Data (7FE0,0010)";
}

void copy_uid_if_absent(CtcDataSet *header, CtcTag tag, const std::string &uid)
{
    if (*ctc_dataset_get_text(header, tag) == '\0')
        ctc_dataset_set_text(header, tag, uid.c_str());
}

// Stream exceptions stop GDCM at the end of a truncated file, where it would otherwise abort.
void parse_file(CtcImageFile *file) noexcept
{
    const gdcm::Tag pixels(CTC_TAG_PIXEL_DATA);
    Bytes bytes = file->bytes;
    if (file->inflated.empty() && !bytes.empty())
        bytes.remove_prefix(ctc_file_meta_get_parse_offset(file->meta, bytes));
    MemoryBuffer buffer(bytes);
    std::istream stream(&buffer);
    gdcm::Reader reader;
    reader.SetStream(stream);
    bool complete = false;
    try {
        stream.exceptions(std::ios::failbit | std::ios::badbit);
        complete = reader.ReadUpToTag(pixels, {pixels}) && stream.good();
    } catch (const std::exception &) {
        complete = false;
    }
    file->header.elements = reader.GetFile().GetDataSet();
    file->syntax = reader.GetFile().GetHeader().GetDataSetTransferSyntax();
    if (!complete || file->header.elements.IsEmpty() || pixels < file->header.elements.GetDES().rbegin()->GetTag()) {
        file->error_message = describe_absent_pixels(file);
        return;
    }
    uint32_t length = read_length(bytes, buffer.get_position() - sizeof length);
    Bytes pixel_data = bytes.substr(buffer.get_position());
    if (length == UNDEFINED_LENGTH)
        find_compressed_frames(file, pixel_data);
    else
        file->native_pixels = pixel_data.substr(0, is_big_endian(file) ? std::byteswap(length) : length);
}

size_t get_frame_index(const CtcSlice *slice)
{
    return std::max(slice->frame - 1, 0);
}

Bytes get_native_frame(const CtcImageFile *file, const CtcSlice *slice)
{
    size_t size = ctc_slice_get_byte_count(slice), start = get_frame_index(slice) * size;
    return start + size <= file->native_pixels.size() ? file->native_pixels.substr(start, size) : Bytes();
}

// Hashes bytes from the middle of `frame`, which lies inside the patient.
uint32_t compute_fingerprint(Bytes frame)
{
    constexpr size_t sample_bytes = 2048;
    return std::hash<Bytes>()(frame.substr(frame.size() / 2, sample_bytes));
}

// JPEG 2000 and HTJ2K can discard data without a trace in the main header. These two syntaxes permit that.
bool may_be_truncated_wavelet(const CtcImageFile *file)
{
    return (file->meta.syntax_uid == "1.2.840.10008.1.2.4.91" || file->meta.syntax_uid == "1.2.840.10008.1.2.4.203") &&
           !g_str_equal(ctc_dataset_get_text(&file->header, CTC_TAG_LOSSY_IMAGE_COMPRESSION), "00");
}

const char *inspect_compressed_frame(const CtcImageFile *file, Bytes fragment, CtcSlice *slice)
{
    CtcCodestreamInfo codestream = ctc_codestream_identify(fragment);
    if (codestream.compression == CtcCompression::UNKNOWN)
        return format_message(file,
                              "has compressed pixels that are not JPEG, JPEG-LS, JPEG 2000, HTJ2K or RLE: Transfer "
                              "Syntax UID (0002,0010) is \"%s\"",
                              file->meta.syntax_uid.c_str());
    slice->is_lossy |= codestream.is_lossy || may_be_truncated_wavelet(file);
    slice->fingerprint = compute_fingerprint(fragment);
    return nullptr;
}

const char *describe_short_pixels(const CtcImageFile *file, const CtcSlice *slice)
{
    if (!file->compressed_frames.empty())
        return format_message(
            file, "is truncated: Pixel Data (7FE0,0010) has %zu frames, fewer than Number of Frames (0028,0008)",
            file->compressed_frames.size());
    return format_message(file,
                          "is truncated or has wrong dimensions: Pixel Data (7FE0,0010) has %zu bytes, but frame %zu "
                          "with Rows (0028,0010) %d and Columns (0028,0011) %d ends at byte %zu",
                          file->native_pixels.size(), get_frame_index(slice) + 1, slice->rows, slice->columns,
                          (get_frame_index(slice) + 1) * ctc_slice_get_byte_count(slice));
}

} // namespace

CtcImageFile *ctc_image_file_open(const char *path)
{
    auto *file = new CtcImageFile;
    file->mapping = g_mapped_file_new(path, false, nullptr);
    if (file->mapping == nullptr) {
        file->is_dicom = true;
        file->error_message = "cannot be opened";
        return file;
    }
    file->bytes = {g_mapped_file_get_contents(file->mapping), g_mapped_file_get_length(file->mapping)};
    file->meta = ctc_file_meta_parse(file->bytes);
    bool has_magic = file->meta.has_magic;
    inflate_if_deflated(file);
    // Some archives store the data set without a preamble; it then starts with group 0002 or 0008.
    if (has_magic || file->bytes.starts_with(Bytes{"\x08\0", 2}) || file->bytes.starts_with(Bytes{"\x02\0", 2}))
        parse_file(file);
    copy_uid_if_absent(&file->header, CTC_TAG_SOP_CLASS_UID, file->meta.class_uid);
    copy_uid_if_absent(&file->header, CTC_TAG_SOP_INSTANCE_UID, file->meta.instance_uid);
    file->is_dicom = has_magic || *ctc_dataset_get_text(&file->header, CTC_TAG_SERIES_INSTANCE_UID) != '\0';
    return file;
}

void ctc_image_file_free(CtcImageFile *file)
{
    if (file != nullptr && file->mapping != nullptr)
        g_mapped_file_unref(file->mapping);
    delete file;
}

const CtcDataSet *ctc_image_file_get_header(const CtcImageFile *file)
{
    return file->is_dicom ? &file->header : nullptr;
}

const char *ctc_image_file_check_integrity(const CtcImageFile *file)
{
    return file->error_message;
}

const char *ctc_image_file_find_pixels(const CtcImageFile *file, CtcSlice *slice)
{
    if (get_frame_index(slice) < file->compressed_frames.size())
        return inspect_compressed_frame(file, file->compressed_frames[get_frame_index(slice)].front(), slice);
    Bytes frame = get_native_frame(file, slice);
    if (frame.empty())
        return describe_short_pixels(file, slice);
    slice->offset = file->inflated.empty() ? frame.data() - file->bytes.data() : 0;
    slice->big_endian = is_big_endian(file);
    slice->fingerprint = compute_fingerprint(frame);
    return nullptr;
}

const guint8 *ctc_image_file_get_native_pixels(const CtcImageFile *file, size_t *byte_count)
{
    *byte_count = is_big_endian(file) ? 0 : file->native_pixels.size();
    return reinterpret_cast<const guint8 *>(file->native_pixels.data());
}

const char *ctc_image_file_decode_slice(const CtcImageFile *file, const CtcSlice *slice, GByteArray *pixels)
{
    if (get_frame_index(slice) < file->compressed_frames.size()) {
        std::string frame;
        for (Bytes fragment : file->compressed_frames[get_frame_index(slice)])
            frame += fragment;
        return ctc_decompress_frame(frame, *slice, pixels);
    }
    Bytes frame = get_native_frame(file, slice);
    g_byte_array_append(pixels, reinterpret_cast<const guint8 *>(frame.data()), frame.size());
    return frame.empty() ? TRUNCATED_PIXELS : nullptr;
}
