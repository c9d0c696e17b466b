// The codecs are called directly, because gdcm::Image passes a frame that they reject to external programs, through
// temporary files that it does not delete.
#include "Engine/Dicom/codec.h"

#include <algorithm>
#include <memory>
#include <spanstream>
#include <utility>

#include <charls/charls.h>
#include <gdcmJPEGCodec.h>
#include <gdcmRLECodec.h>
#include <gdcmSequenceOfFragments.h>
#include <gdcmTransferSyntax.h>
#include <openjpeg.h>
#include <openjph/ojph_arch.h>
#include <openjph/ojph_codestream.h>
#include <openjph/ojph_file.h>
#include <openjph/ojph_mem.h>
#include <openjph/ojph_params.h>

#include "Engine/Dicom/codestream.h"

namespace
{

constexpr const char *UNDECODABLE = "is damaged: its compressed pixels cannot be decoded";
constexpr const char *TRUNCATED = "is truncated: its compressed pixels stop short";
constexpr const char *WRONG_SIZE =
    "is damaged: Rows (0028,0010) and Columns (0028,0011) do not match its compressed pixels";

void configure_codec(gdcm::ImageCodec &codec, const CtcSlice &slice)
{
    const unsigned dimensions[] = {static_cast<unsigned>(slice.columns), static_cast<unsigned>(slice.rows), 1};
    codec.SetNumberOfDimensions(2);
    codec.SetDimensions(dimensions);
    codec.SetPhotometricInterpretation(gdcm::PhotometricInterpretation::MONOCHROME2);
    codec.SetPixelFormat(
        gdcm::PixelFormat(1, 16, slice.format.bits_stored, slice.format.bits_stored - 1, slice.format.is_signed));
}

const char *decode_frame(gdcm::ImageCodec &codec, std::string_view frame, const CtcSlice &slice, GByteArray *pixels)
{
    gdcm::Fragment fragment;
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size converts to gdcm::VL.
    fragment.SetByteValue(frame.data(), frame.size());
    gdcm::DataElement compressed, decompressed;
    compressed.SetValue(*new gdcm::SequenceOfFragments); // reference-counted
    compressed.GetSequenceOfFragments()->AddFragment(fragment);
    configure_codec(codec, slice);
    const gdcm::ByteValue *value = codec.Decode(compressed, decompressed) ? decompressed.GetByteValue() : nullptr;
    if (value == nullptr || value->GetLength() != ctc_slice_get_byte_count(&slice))
        return UNDECODABLE;
    g_byte_array_append(pixels, reinterpret_cast<const guint8 *>(value->GetPointer()), value->GetLength());
    return nullptr;
}

template <auto free_object, typename Object> auto make_owner(Object *object)
{
    return std::unique_ptr<Object, decltype(free_object)>(object, free_object);
}

// Grows `pixels` by the size of `slice`, and returns the new, uninitialized values.
uint16_t *append_values(GByteArray *pixels, const CtcSlice &slice)
{
    guint start = pixels->len;
    g_byte_array_set_size(pixels, start + ctc_slice_get_byte_count(&slice));
    return reinterpret_cast<uint16_t *>(pixels->data + start);
}

bool has_size(const CtcSlice &slice, uint32_t columns, uint32_t rows)
{
    return std::cmp_equal(columns, slice.columns) && std::cmp_equal(rows, slice.rows);
}

// Returns `frame` without the padding after its end marker, or an empty view if it has no such marker.
std::string_view remove_padding(std::string_view frame)
{
    constexpr std::string_view end_marker = "\xFF\xD9";
    constexpr size_t max_padding = 16;
    size_t end = frame.rfind(end_marker);
    return end != std::string_view::npos && frame.size() - end <= max_padding ? frame.substr(0, end + end_marker.size())
                                                                              : std::string_view();
}

// Reads the header first, because the decoder ignores the frame's own dimensions.
const char *decode_jpeg(std::string_view frame, const CtcSlice &slice, GByteArray *pixels)
{
    gdcm::JPEGCodec header_reader, decoder;
    configure_codec(header_reader, slice);
    std::ispanstream stream(frame);
    gdcm::TransferSyntax detected_syntax;
    if (!header_reader.GetHeaderInfo(stream, detected_syntax))
        return UNDECODABLE;
    const unsigned *size = header_reader.GetDimensions();
    if (!has_size(slice, size[0], size[1]))
        return WRONG_SIZE;
    return decode_frame(decoder, frame, slice, pixels);
}

// This uses the C interface of CharLS, which reports errors without exceptions.
const char *decode_jpeg_ls(std::string_view frame, const CtcSlice &slice, GByteArray *pixels)
{
    auto decoder = make_owner<charls_jpegls_decoder_destroy>(charls_jpegls_decoder_create());
    charls_frame_info info = {};
    constexpr auto success = charls::jpegls_errc::success;
    if (!decoder || charls_jpegls_decoder_set_source_buffer(decoder.get(), frame.data(), frame.size()) != success ||
        charls_jpegls_decoder_read_header(decoder.get()) != success ||
        charls_jpegls_decoder_get_frame_info(decoder.get(), &info) != success)
        return UNDECODABLE;
    if (!has_size(slice, info.width, info.height))
        return WRONG_SIZE;
    // Samples of up to 8 bits would be decoded to single bytes.
    if (info.component_count != 1 || info.bits_per_sample <= 8 ||
        charls_jpegls_decoder_decode_to_buffer(decoder.get(), append_values(pixels, slice),
                                               ctc_slice_get_byte_count(&slice), 0) != success)
        return UNDECODABLE;
    return nullptr;
}

// Returns a stream that reads from `input`, which must outlive it and has `size` bytes.
opj_stream_t *create_jpeg_2000_stream(std::spanbuf *input, size_t size)
{
    opj_stream_t *stream = opj_stream_create(size, OPJ_STREAM_READ);
    opj_stream_set_user_data(stream, input, nullptr);
    opj_stream_set_user_data_length(stream, size);
    opj_stream_set_read_function(stream, [](void *buffer, OPJ_SIZE_T count, void *data) {
        std::streamsize read_count =
            static_cast<std::spanbuf *>(data)->sgetn(static_cast<char *>(buffer), static_cast<std::streamsize>(count));
        return static_cast<OPJ_SIZE_T>(read_count > 0 ? read_count : -1);
    });
    opj_stream_set_skip_function(stream, [](OPJ_OFF_T count, void *data) -> OPJ_OFF_T {
        return static_cast<std::spanbuf *>(data)->pubseekoff(count, std::ios::cur, std::ios::in) < 0 ? -1 : count;
    });
    opj_stream_set_seek_function(stream, [](OPJ_OFF_T position, void *data) -> OPJ_BOOL {
        return static_cast<std::spanbuf *>(data)->pubseekpos(position, std::ios::in) >= 0;
    });
    return stream;
}

const char *decode_jpeg_2000(std::string_view frame, const CtcSlice &slice, GByteArray *pixels)
{
    std::ispanstream input(frame);
    auto stream = make_owner<opj_stream_destroy>(create_jpeg_2000_stream(input.rdbuf(), frame.size()));
    auto codec =
        make_owner<opj_destroy_codec>(opj_create_decompress(frame.starts_with('\xFF') ? OPJ_CODEC_J2K : OPJ_CODEC_JP2));
    opj_dparameters_t parameters;
    opj_set_default_decoder_parameters(&parameters);
    opj_image_t *header = nullptr;
    bool has_header =
        opj_setup_decoder(codec.get(), &parameters) && opj_read_header(stream.get(), codec.get(), &header);
    auto image = make_owner<opj_image_destroy>(header);
    if (!has_header || image->numcomps != 1)
        return UNDECODABLE;
    if (!has_size(slice, image->comps->w, image->comps->h))
        return WRONG_SIZE;
    // A palette in a JP2 container adds components during decoding.
    if (!opj_decode(codec.get(), stream.get(), image.get()) || image->numcomps != 1 || image->comps->data == nullptr)
        return UNDECODABLE;
    std::copy_n(image->comps->data, slice.columns * slice.rows, append_values(pixels, slice));
    return nullptr;
}

void append_htj2k_rows(ojph::codestream &codestream, const CtcSlice &slice, GByteArray *pixels)
{
    // Lossy decoding may overshoot the range of the samples.
    ojph::param_siz size = codestream.access_siz();
    int value_count = 1 << MIN(size.get_bit_depth(0), 16U), min_value = size.is_signed(0) ? -value_count / 2 : 0;
    uint16_t *values = append_values(pixels, slice);
    codestream.create();
    for (int row = 0; row < slice.rows; row++) {
        ojph::ui32 component = 0;
        const ojph::line_buf *line = codestream.pull(component);
        for (int column = 0; column < slice.columns; column++)
            *values++ = static_cast<uint16_t>(CLAMP(line->i32[column], min_value, min_value + value_count - 1));
    }
}

const char *decode_htj2k(std::string_view frame, const CtcSlice &slice, GByteArray *pixels)
{
    try {
        ojph::mem_infile input;
        input.open(reinterpret_cast<const ojph::ui8 *>(frame.data()), frame.size());
        ojph::codestream codestream;
        codestream.read_headers(&input);
        ojph::param_siz size = codestream.access_siz();
        if (size.get_num_components() != 1 || !has_size(slice, size.get_recon_width(0), size.get_recon_height(0)))
            return WRONG_SIZE;
        append_htj2k_rows(codestream, slice, pixels);
        return nullptr;
    } catch (...) {
        return UNDECODABLE;
    }
}

const char *decode_rle(std::string_view frame, const CtcSlice &slice, GByteArray *pixels)
{
    gdcm::RLECodec codec;
    codec.SetBufferLength(ctc_slice_get_byte_count(&slice));
    return decode_frame(codec, frame, slice, pixels);
}

} // namespace

const char *ctc_decompress_frame(std::string_view frame, const CtcSlice &slice, GByteArray *pixels) noexcept
{
    CtcCompression compression = ctc_codestream_identify(frame).compression;
    if (compression != CtcCompression::RLE && compression != CtcCompression::UNKNOWN)
        frame = remove_padding(frame);
    // Some decoders would complete a truncated frame with arbitrary pixels.
    if (frame.empty())
        return TRUNCATED;
    switch (compression) {
    case CtcCompression::JPEG:
        return decode_jpeg(frame, slice, pixels);
    case CtcCompression::JPEG_LS:
        return decode_jpeg_ls(frame, slice, pixels);
    case CtcCompression::JPEG_2000:
        return decode_jpeg_2000(frame, slice, pixels);
    case CtcCompression::HTJ2K:
        return decode_htj2k(frame, slice, pixels);
    case CtcCompression::RLE:
        return decode_rle(frame, slice, pixels);
    default:
        return UNDECODABLE;
    }
}
