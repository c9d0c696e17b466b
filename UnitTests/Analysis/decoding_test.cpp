// What an analysis derives from its one decoding of each slice.
#include <cstring>
#include <filesystem>

#include <charls/charls.h>

#include "Engine/Analysis/model_option.h"
#include "Engine/Analysis/scan_reader.h"
#include "Engine/Analysis/study.h"
#include "Engine/Analysis/study_files.h"
#include "UnitTests/Analysis/analysis_fixture.h"

namespace
{

std::string encode_item(const std::string &tag, const std::string &value)
{
    const auto length = static_cast<uint32_t>(value.size());
    return "\xFE\xFF" + tag + std::string(reinterpret_cast<const char *>(&length), sizeof length) + value;
}

// Replaces the pixels of each file in `directory` with JPEG-LS. A converter would take a process for each slice.
void compress_series(const std::string &directory, const CtcGrid &grid)
{
    const size_t size = sizeof(int16_t) * grid.nx * grid.ny;
    for (const auto &file : std::filesystem::directory_iterator(directory)) {
        std::string bytes = read_file(file.path());
        auto codestream =
            charls::jpegls_encoder::encode(std::vector<char>(bytes.end() - static_cast<ptrdiff_t>(size), bytes.end()),
                                           {static_cast<uint32_t>(grid.nx), static_cast<uint32_t>(grid.ny), 16, 1});
        std::string frame(codestream.begin(), codestream.end());
        frame.resize(frame.size() + frame.size() % 2);
        const std::string item_tag("\x00\xE0", 2);
        write_file(file.path(), bytes.substr(0, bytes.size() - size - sizeof(uint32_t)) + "\xFF\xFF\xFF\xFF" +
                                    encode_item(item_tag, "") + encode_item(item_tag, frame) +
                                    encode_item("\xDD\xE0", ""));
    }
}

// The definition of PixelChecksum in format 1.
std::string compute_reference_checksum(const CtcVolume &volume)
{
    std::vector<uint64_t> hashes(volume.grid.nz, 0xCBF29CE484222325U);
    for (int z = 0; z < volume.grid.nz; z++) {
        std::vector<int16_t> hu = get_voxels(volume, z);
        for (size_t i = 0; i < hu.size(); i += 4) {
            uint64_t word = 0;
            std::memcpy(&word, &hu[i], std::min<size_t>(4, hu.size() - i) * sizeof hu[i]);
            hashes[z] = ((hashes[z] ^ word) * 0x100000001B3U) ^ (hashes[z] >> 32);
        }
    }
    g_autofree char *checksum = g_compute_checksum_for_data(
        G_CHECKSUM_MD5, reinterpret_cast<const guchar *>(hashes.data()), hashes.size() * sizeof hashes[0]);
    return checksum;
}

CtcCatalog *scan_catalog(const std::string &directory)
{
    const char *paths[] = {directory.c_str(), nullptr};
    return ctc_catalog_scan(paths, nullptr);
}

} // namespace

TEST_F(Analysis, EachCompressedSliceIsDecodedOnceForAllOutputs)
{
    const CtcVolume &ct = *get_phantom().ct;
    add_series(1, CTC_POSITION_SUPINE);
    TemporaryDirectory output;
    ASSERT_EQ(run_program({CTC_CAD, "volume", directory.path, output / "uncompressed.bin"}).status, 0);
    compress_series(directory / "1", ct.grid);

    g_autoptr(CtcCatalog) catalog = scan_catalog(directory.path);
    g_autoptr(CtcModel) model = ctc_load_model_option(nullptr, nullptr);
    CtcAnalysisOptions options = {};
    options.output_directory = output.path.c_str();
    options.exports = CTC_EXPORT_KEY_IMAGES;
    options.write_volumes = true;
    const CtcAnalysisContext context = {&options, model, ctc_model_get_threshold(model)};
    const auto *study = static_cast<const CtcStudy *>(catalog->studies->pdata[0]);
    g_autoptr(CtcStudyResult) result = ctc_analyze_study(study, &context, nullptr);
    ASSERT_NE(result, nullptr);
    ASSERT_TRUE(ctc_write_study_files(result, study, options.exports, options.output_directory, nullptr));

    const CtcSeriesResult *series = ctc_study_result_get_series(result, 0);
    ASSERT_GT(series->candidates->len, 0U);
    EXPECT_EQ(ctc_frame_cache_get_decode_count(catalog->frame_cache), ct.grid.nz);
    EXPECT_EQ(series->pixel_checksum, compute_reference_checksum(ct));
    EXPECT_TRUE(read_file(output / study->uid.text + "/0/volume.bin") == read_file(output / "uncompressed.bin"));
}

TEST_F(Analysis, ThePixelChecksumCoversAnOddMatrixAndMissingSlices)
{
    Volume volume =
        make_volume({15, 13, 30, {0, 0, 0}, {0.8f, 0.8f, 0.7f}}, [](CtcVec3 p) { return p.x + 2 * p.y + 3 * p.z; });
    write_series(*volume, directory.path);
    std::filesystem::remove(directory / "0012.dcm");
    g_autoptr(CtcCatalog) catalog = scan_catalog(directory.path);
    const CtcStack *stack = ctc_catalog_select_stack(catalog, nullptr, 0, nullptr);
    g_auto(CtcScan) scan = {};
    ASSERT_TRUE(ctc_scan_read(&scan, stack, true, nullptr));
    EXPECT_EQ(scan.pixel_checksum, compute_reference_checksum(*wrap_volume(ctc_stack_read(stack, nullptr))));
}

TEST_F(Analysis, AVolumeFileHasTheRequestedSlicesEvenWithoutATemporaryDirectory)
{
    const CtcGrid grid = {2, 2, 6, {0, 0, 0}, {1, 1, 1}};
    const float offsets_hu[] = {0, 127, 127, -1};
    auto compute_hu = [&](CtcVec3 p) { return p.z + offsets_hu[std::lround(p.x + 2 * p.y)]; };
    write_series(*make_volume(grid, compute_hu), directory.path);
    compress_series(directory.path, grid);
    TemporaryDirectory output;
    ProgramResult program = run_program({"env", "TMPDIR=" + output / "absent", CTC_CAD, "volume", directory.path,
                                         output / "volume.bin", "--first=5", "--count=2"});
    ASSERT_EQ(program.status, 0) << program.err;
    constexpr size_t HEADER_BYTES = 48;
    const std::string records("\5\0\0\0\6\0\0\0"
                              "\5\x7F\0\x80\4\0"
                              "\4\0\0\0\6\0\0\0"
                              "\4\x7F\0\x80\3\0",
                              28);
    EXPECT_EQ(read_file(output / "volume.bin").substr(HEADER_BYTES + grid.nz * sizeof(int32_t)), records);
}
