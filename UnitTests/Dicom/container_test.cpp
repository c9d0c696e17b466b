// Transfer syntaxes that are declared wrongly or unknown to GDCM, lossy codestreams and ZIP archives.
#include <array>
#include <csignal>
#include <filesystem>
#include <sys/wait.h>
#include <unistd.h>

#include <openjph/ojph_arch.h>
#include <openjph/ojph_codestream.h>
#include <openjph/ojph_file.h>
#include <openjph/ojph_mem.h>
#include <openjph/ojph_params.h>
#include <zip.h>

#include "UnitTests/Dicom/reader_fixture.h"

namespace
{

constexpr const char *HTJ2K_LOSSLESS = "1.2.840.10008.1.2.4.201";

std::string encode_length(size_t length, size_t size = 4)
{
    return {reinterpret_cast<const char *>(&length), size};
}

// Replaces the File Meta Information of file `path` by one that declares `syntax_uid`.
void declare_syntax(const std::string &path, std::string syntax_uid)
{
    std::string bytes = read_file(path);
    uint32_t meta_length = 0;
    bytes.copy(reinterpret_cast<char *>(&meta_length), sizeof meta_length, 140);
    syntax_uid.resize((syntax_uid.size() + 1) / 2 * 2);
    std::string element = std::string("\2\0\x10\0UI", 6) + encode_length(syntax_uid.size(), 2) + syntax_uid;
    write_file(path, bytes.replace(140, 4 + meta_length, encode_length(element.size()) + element));
}

// Replaces the native pixels of file `path` by the single fragment `frame` (PS3.5 A.4).
void encapsulate_frame(const std::string &path, std::string frame, const char *syntax_uid)
{
    const std::string tag("\xE0\x7F\x10\0", 4), item("\xFE\xFF\0\xE0", 4);
    std::string bytes = read_file(path);
    frame.resize((frame.size() + 1) / 2 * 2);
    write_file(path, bytes.substr(0, bytes.find(tag + "OW")) + tag + std::string("OB\0\0\xFF\xFF\xFF\xFF", 8) + item +
                         encode_length(0) + item + encode_length(frame.size()) + frame + "\xFE\xFF\xDD\xE0" +
                         encode_length(0));
    declare_syntax(path, syntax_uid);
}

std::string encode_htj2k(const std::vector<int16_t> &stored, bool is_signed)
{
    ojph::codestream codestream;
    ojph::param_siz size = codestream.access_siz();
    size.set_image_extent(ojph::point(GRID.nx, GRID.ny));
    size.set_num_components(1);
    size.set_component(0, ojph::point(1, 1), 16, is_signed);
    size.set_image_offset(ojph::point(0, 0));
    size.set_tile_size(ojph::size(GRID.nx, GRID.ny));
    size.set_tile_offset(ojph::point(0, 0));
    codestream.access_cod().set_num_decomposition(2);
    codestream.access_cod().set_reversible(true);
    codestream.access_cod().set_color_transform(false);
    ojph::mem_outfile output;
    output.open();
    codestream.write_headers(&output);
    ojph::ui32 component = 0;
    ojph::line_buf *line = codestream.exchange(nullptr, component);
    for (auto row = stored.begin(); row != stored.end(); row += GRID.nx) {
        std::copy_n(row, GRID.nx, line->i32);
        line = codestream.exchange(line, component);
    }
    codestream.flush();
    return {reinterpret_cast<const char *>(output.get_data()), static_cast<size_t>(output.tell())};
}

class ZipInput : public DicomReader
{
  protected:
    // Writes study.zip with the reference series. `get_name` gives the entry name of each slice.
    void write_archive(const std::function<std::string(int)> &get_name)
    {
        write_series(*reference, files.path);
        zip_t *archive = zip_open(archive_path.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
        int index = 0;
        for (const auto &file : std::filesystem::directory_iterator(files.path))
            ASSERT_GE(zip_file_add(archive, get_name(index++).c_str(),
                                   zip_source_file(archive, file.path().c_str(), 0, -1), 0),
                      0);
        ASSERT_EQ(zip_close(archive), 0);
    }

    std::string get_scan_error()
    {
        g_autoptr(GError) error = nullptr;
        EXPECT_FALSE(wrap_volume(ctc_volume_read(archive_path.c_str(), &error)));
        return error != nullptr ? error->message : "";
    }

    TemporaryDirectory files;
    const std::string archive_path = directory / "study.zip";
};

} // namespace

TEST_P(DicomReaderBySyntax, IsReadDespiteAWrongDeclaredSyntax)
{
    if (GetParam().name == std::string("Deflated") || GetParam().name == std::string("WithoutMetaHeader"))
        GTEST_SKIP() << "The data set does not follow the File Meta Information.";
    const char *declared[] = {"1.2.840.10008.1.2",
                              "1.2.840.10008.1.2.1",
                              "1.2.840.10008.1.2.2",
                              "1.2.840.10008.1.2.1.99",
                              "1.2.840.10008.1.2.4.80",
                              HTJ2K_LOSSLESS,
                              "1.2.3.999"};
    write_series(*reference, directory.path);
    for (size_t i = 0; i < std::size(declared); i++) {
        std::string path = directory / ("000" + std::to_string(i + 1) + ".dcm");
        convert_file(GetParam().converter, path);
        declare_syntax(path, declared[i]);
    }
    expect_reference_volume(read_volume());
    for (int i = 0; i < GRID.nz; i++) {
        const CtcSlice *slice = ctc_stack_get_slice(i == 0 ? scan_stacks()[0] : stacks[0], i);
        EXPECT_FALSE(slice->is_lossy) << i;
        g_autoptr(CtcDataSet) header = ctc_dataset_read(slice->path, nullptr);
        EXPECT_STREQ(ctc_dataset_get_text(header, CTC_TAG_STUDY_INSTANCE_UID), "1.2.3") << i;
    }
}

TEST_F(DicomReader, Htj2kGivesTheSameVolumeForUnsignedAndSignedPixels)
{
    write_series(*reference, directory.path, {}, [](CtcDataSet *image, int slice) {
        if (slice != 1)
            return;
        ctc_dataset_set_number(image, CTC_TAG_PIXEL_REPRESENTATION, 1);
        ctc_dataset_set_number(image, CTC_TAG_RESCALE_INTERCEPT, 0);
    });
    std::vector<int16_t> unsigned_values = get_voxels(*reference, 0);
    for (int16_t &value : unsigned_values)
        value -= CTC_MIN_HU;
    encapsulate_frame(directory / "0001.dcm", encode_htj2k(unsigned_values, false), HTJ2K_LOSSLESS);
    encapsulate_frame(directory / "0002.dcm", encode_htj2k(get_voxels(*reference, 1), true), HTJ2K_LOSSLESS);
    expect_reference_volume(read_volume());

    encapsulate_frame(directory / "0003.dcm", encode_htj2k(unsigned_values, false).substr(0, 150), HTJ2K_LOSSLESS);
    EXPECT_CONTAINS(get_read_error(), "0003.dcm is truncated");
}

TEST_F(DicomReader, Jpeg2000IsReadFromAJp2Container)
{
    write_series(*reference, directory.path);
    const std::string path = directory / "0003.dcm", uncompressed = read_file(path);
    convert_file({"gdcmconv", "--j2k"}, path);
    const std::string compressed = read_file(path);
    size_t start = compressed.find("\xFF\x4F\xFF\x51"), end = compressed.rfind("\xFF\xD9") + 2;
    auto encode_number = [](size_t number) {
        uint32_t big_endian = GUINT32_TO_BE(number);
        return std::string(reinterpret_cast<const char *>(&big_endian), sizeof big_endian);
    };
    auto encode_box = [&](const std::string &content) { return encode_number(4 + content.size()) + content; };
    // ITU-T T.800 I.5: one component of 16 bits, in grayscale.
    const std::string header =
        encode_box("ihdr" + encode_number(GRID.ny) + encode_number(GRID.nx) + std::string("\0\1\x0F\7\0\0", 6)) +
        encode_box("colr" + std::string("\1\0\0", 3) + encode_number(17));
    write_file(path, uncompressed);
    encapsulate_frame(path,
                      encode_box("jP  \r\n\x87\n") + encode_box("ftypjp2 " + encode_number(0) + "jp2 ") +
                          encode_box("jp2h" + header) + encode_box("jp2c" + compressed.substr(start, end - start)),
                      "1.2.840.10008.1.2.4.90");
    expect_reference_volume(read_volume());
}

TEST_F(DicomReader, AnUnsupportedCompressionIsRejectedWithItsTransferSyntax)
{
    write_series(*reference, directory.path);
    encapsulate_frame(directory / "0003.dcm", "\xFF\x0A JPEG XL", "1.2.840.10008.1.2.4.110");
    std::string reason = get_read_error();
    EXPECT_CONTAINS(reason, R"(Transfer Syntax UID (0002,0010) is "1.2.840.10008.1.2.4.110")");
    EXPECT_FALSE(reason.contains("truncated"));
}

TEST_F(DicomReader, ALossyCodestreamIsDetectedWithoutItsAttribute)
{
    for (const std::vector<std::string> &converter : {std::vector<std::string>{"dcmcjpls", "+en"},
                                                      {"dcmcjpeg", "+ee"},
                                                      {"gdcmconv", "--j2k", "--lossy", "--irreversible", "-q", "60"}}) {
        write_series(*reference, directory.path);
        convert_file(converter, directory / "0002.dcm");
        ASSERT_EQ(run_program({"dcmodify", "-nb", "-i", "LossyImageCompression=00", directory / "0002.dcm"}).status, 0);
        EXPECT_FALSE(ctc_stack_get_slice(scan_stacks()[0], 0)->is_lossy);
        EXPECT_TRUE(ctc_stack_get_slice(stacks[0], 1)->is_lossy) << converter[0];
    }
}

TEST_F(DicomReader, DecimalCommasGiveTheSameVolume)
{
    write_series(*reference, directory.path, {}, [](CtcDataSet *image, int) {
        for (CtcTag tag : {CTC_TAG_PIXEL_SPACING, CTC_TAG_IMAGE_POSITION_PATIENT}) {
            g_autofree char *text = g_strdelimit(g_strdup(ctc_dataset_get_text(image, tag)), ".", ',');
            ctc_dataset_set_text(image, tag, text);
        }
    });
    expect_reference_volume(read_volume());
}

TEST_F(DicomReader, AnAbsentInstanceUidIsTakenFromTheFileMetaInformationOrRejected)
{
    write_series(*reference, directory.path);
    const std::string path = directory / "0002.dcm", uid = ctc_stack_get_slice(scan_stacks()[0], 1)->instance_uid.text;
    std::string bytes = read_file(path);
    write_file(path, bytes.erase(bytes.find(std::string("\x08\0\x18\0UI", 6)), 8 + (uid.size() + 1) / 2 * 2));
    EXPECT_EQ(ctc_stack_get_slice(scan_stacks()[0], 1)->instance_uid.text, uid);
    declare_syntax(path, "1.2.840.10008.1.2.1");
    EXPECT_CONTAINS(get_read_error(), "SOP Instance UID (0008,0018) is ");
}

TEST_F(ZipInput, AnArchiveGivesTheSameVolumeAndLeavesNoFile)
{
    // Entry names repeat in different directories, and one points to a parent directory.
    write_archive([](int index) {
        return index == 0 ? "../IM0" : "DICOM/" + std::to_string(index % 2) + "/IM" + std::to_string(index / 2);
    });
    expect_reference_volume(read_volume());
    std::vector<std::filesystem::path> extracted_paths;
    for (int i = 0; i < GRID.nz; i++)
        extracted_paths.emplace_back(ctc_stack_get_slice(i == 0 ? scan_stacks()[0] : stacks[0], i)->path);
    catalog.reset();
    for (const std::filesystem::path &path : extracted_paths) {
        EXPECT_EQ(path.parent_path().filename(), "study.zip");
        EXPECT_FALSE(std::filesystem::exists(path.parent_path().parent_path().parent_path()));
    }
}

TEST_F(ZipInput, TheExtractedFilesAreRemovedAfterTheProcessIsKilled)
{
    write_archive([](int index) { return std::to_string(index); });
    const std::string record_path = directory / "extracted_path.txt";
    pid_t pid = fork();
    if (pid == 0) {
        if (setpgid(0, 0) != 0)
            _exit(1);
        GPtrArray *paths = g_ptr_array_new();
        g_ptr_array_add(paths, g_strdup(archive_path.c_str()));
        std::ignore = ctc_zip_input_extract(paths, std::array<const char *, 1>{}.data(), g_ptr_array_new());
        if (paths->len > 0 && std::filesystem::exists(static_cast<const char *>(paths->pdata[0])))
            write_file(record_path, static_cast<const char *>(paths->pdata[0]));
        kill(0, SIGKILL);
    }
    ASSERT_EQ(waitpid(pid, nullptr, 0), pid);
    ASSERT_TRUE(std::filesystem::exists(record_path));
    const auto extraction_directory =
        std::filesystem::path(read_file(record_path)).parent_path().parent_path().parent_path();
    constexpr int TIMEOUT_MS = 60000;
    for (int elapsed_ms = 0; elapsed_ms < TIMEOUT_MS && std::filesystem::exists(extraction_directory); elapsed_ms++)
        g_usleep(1000);
    EXPECT_FALSE(std::filesystem::exists(extraction_directory));
}

TEST_F(ZipInput, ADamagedArchiveOrOneThatExpandsBeyondItsLimitsIsRejected)
{
    write_archive([](int index) { return std::to_string(index); });
    const std::string intact = read_file(archive_path);
    write_file(archive_path, intact.substr(0, intact.size() / 2));
    EXPECT_CONTAINS(get_scan_error(), "study.zip is a ZIP archive that cannot be extracted: it is truncated");

    // APPNOTE 4.3.12: the uncompressed size is at offset 24 of a central directory header.
    size_t size_offset = intact.find("PK\1\2") + 24;
    write_file(archive_path, std::string(intact).replace(size_offset, 4, encode_length(2000000000)));
    EXPECT_CONTAINS(get_scan_error(), "the limit for its size");
    write_file(archive_path, std::string(intact).replace(size_offset, 4, encode_length(100)));
    EXPECT_CONTAINS(get_scan_error(), "exceeds its declared size");
}
