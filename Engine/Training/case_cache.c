#include "Engine/Training/case_cache.h"

#include <string.h>

/* Increment when a member of CtcGroundTruth or CtcSample changes its type or offset. The struct sizes in LAYOUT do not
 * detect every such change, and --trust-cache skips the build fingerprint. */
constexpr int CACHE_VERSION = 4;

/* In the file, the ground truths and then the samples follow this header. */
typedef struct {
    guint32 layout[4];
    char build_fingerprint[72];
    guint32 analyzed, ground_truth_count, sample_count;
    float thickness_mm;
} CacheHeader;

constexpr guint32 LAYOUT[4] = {CACHE_VERSION, CTC_FEATURES_VERSION, sizeof(CtcGroundTruth), sizeof(CtcSample)};

static GBytes *map_file(const char *path, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, error);
    return file == nullptr ? nullptr : g_mapped_file_get_bytes(file);
}

char *ctc_compute_build_fingerprint(GError **error)
{
    g_autoptr(GBytes) executable = map_file("/proc/self/exe", error);
    return executable == nullptr ? nullptr : g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, executable);
}

bool ctc_case_read_cache(CtcCase *scan_case, const char *path, const char *build_fingerprint)
{
    g_autoptr(GBytes) bytes = map_file(path, nullptr);
    size_t size = 0;
    const CacheHeader *header = bytes == nullptr ? nullptr : g_bytes_get_data(bytes, &size);
    if (size < sizeof(CacheHeader) || memcmp(header->layout, LAYOUT, sizeof LAYOUT) != 0 ||
        (build_fingerprint != nullptr &&
         strncmp(header->build_fingerprint, build_fingerprint, sizeof header->build_fingerprint) != 0))
        return false;
    size_t samples_offset = sizeof(CacheHeader) + header->ground_truth_count * sizeof(CtcGroundTruth);
    if (size != samples_offset + header->sample_count * sizeof(CtcSample))
        return false;
    scan_case->analyzed = header->analyzed;
    scan_case->thickness_mm = header->thickness_mm;
    if (scan_case->origin != CTC_CASE_UNALTERED)
        g_array_append_vals(g_array_set_size(scan_case->ground_truths, 0), header + 1, header->ground_truth_count);
    g_bytes_unref(scan_case->samples);
    scan_case->samples = g_bytes_new_from_bytes(bytes, samples_offset, size - samples_offset);
    return true;
}

bool ctc_case_write_cache(const CtcCase *scan_case, const char *path, const char *build_fingerprint, GError **error)
{
    size_t count = 0;
    const CtcSample *samples = ctc_case_get_samples(scan_case, &count);
    CacheHeader header = {.analyzed = scan_case->analyzed,
                          .ground_truth_count = scan_case->ground_truths->len,
                          .sample_count = count,
                          .thickness_mm = scan_case->thickness_mm};
    memcpy(header.layout, LAYOUT, sizeof LAYOUT);
    g_strlcpy(header.build_fingerprint, build_fingerprint, sizeof header.build_fingerprint);
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    g_byte_array_append(bytes, (const guint8 *)&header, sizeof header);
    g_byte_array_append(bytes, (const guint8 *)scan_case->ground_truths->data,
                        scan_case->ground_truths->len * sizeof(CtcGroundTruth));
    g_byte_array_append(bytes, (const guint8 *)samples, count * sizeof(CtcSample));
    return g_file_set_contents(path, (const char *)bytes->data, bytes->len, error);
}
