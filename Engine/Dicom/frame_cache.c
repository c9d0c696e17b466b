#define _GNU_SOURCE
#include "Engine/Dicom/frame_cache.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "Engine/Dicom/image_file.h"
#include "Engine/Dicom/isolate.h"

constexpr int64_t RETAINED_BYTES = (int64_t)128 << 20;

typedef struct {
    const char *path; /* with `frame_number`, the key; the catalog has one string for each file */
    int frame_number;
    CtcCachedFrame frame; /* owns its `error_message` */
    int64_t end_offset;
} Entry;

struct CtcFrameCache {
    GMutex mutex;
    GHashTable *entries; /* a set of Entry */
    /* Two sparse files with one range of offsets. Each is -1 until it is needed. */
    int disk_descriptor, memory_descriptor;
    int64_t size;
    int user_count, decode_count;
};

typedef struct {
    const CtcSlice *slice;
    Entry *entry;
} DecodeItem;

typedef struct {
    const DecodeItem *items;
    /* A child process retains its last open file, for the next frame, and its buffer. */
    CtcImageFile *file;
    const char *path;
    GByteArray *pixels;
} DecodeJob;

static guint hash_entry(const void *entry)
{
    return g_direct_hash(((const Entry *)entry)->path) + ((const Entry *)entry)->frame_number;
}

static gboolean are_entries_equal(const void *first, const void *second)
{
    const Entry *a = first, *b = second;
    return a->path == b->path && a->frame_number == b->frame_number;
}

static void entry_free(void *entry)
{
    g_free((char *)((Entry *)entry)->frame.error_message);
    g_free(entry);
}

CtcFrameCache *ctc_frame_cache_new(void)
{
    CtcFrameCache *cache = g_new0(CtcFrameCache, 1);
    g_mutex_init(&cache->mutex);
    cache->entries = g_hash_table_new_full(hash_entry, are_entries_equal, entry_free, nullptr);
    cache->disk_descriptor = cache->memory_descriptor = -1;
    return cache;
}

void ctc_frame_cache_free(CtcFrameCache *cache)
{
    if (cache->disk_descriptor >= 0)
        close(cache->disk_descriptor);
    if (cache->memory_descriptor >= 0)
        close(cache->memory_descriptor);
    g_hash_table_unref(cache->entries);
    g_mutex_clear(&cache->mutex);
    g_free(cache);
}

static gboolean ends_after(void *entry, void *, void *size)
{
    return ((const Entry *)entry)->end_offset > *(const int64_t *)size;
}

/* A failure only leaves storage in use until the cache is freed. */
static void truncate_file(int descriptor, int64_t size)
{
    if (descriptor >= 0 && ftruncate(descriptor, size) != 0)
        g_debug("Cannot truncate the file of decoded slices: %s", g_strerror(errno));
}

static void truncate_cache(CtcFrameCache *cache, int64_t size)
{
    cache->size = size;
    g_hash_table_foreach_remove(cache->entries, ends_after, &size);
    truncate_file(cache->disk_descriptor, size);
    truncate_file(cache->memory_descriptor, size);
}

/* Takes at most half of the free space, which the output or an archive may need. */
static bool reserve_disk_space(CtcFrameCache *cache, int64_t start_offset)
{
    if (cache->disk_descriptor < 0)
        cache->disk_descriptor = open(g_get_tmp_dir(), O_TMPFILE | O_EXCL | O_RDWR | O_CLOEXEC, 0600);
    uint64_t size = cache->size - start_offset;
    struct statvfs status;
    if (cache->disk_descriptor < 0 || fstatvfs(cache->disk_descriptor, &status) != 0 ||
        size > status.f_bavail * status.f_frsize / 2)
        return false;
    if (fallocate(cache->disk_descriptor, 0, start_offset, (int64_t)size) == 0)
        return true;
    truncate_file(cache->disk_descriptor, start_offset);
    return false;
}

/* Returns the descriptor of a file with room from `start_offset` to the size of `cache`, or -1 with `error`. */
static int reserve_storage(CtcFrameCache *cache, int64_t start_offset, GError **error)
{
    if (reserve_disk_space(cache, start_offset))
        return cache->disk_descriptor;
    /* The kernel does not apply the process's memory limit to a file in memory. */
    struct rlimit limit;
    bool exceeds_limit = getrlimit(RLIMIT_DATA, &limit) == 0 && (rlim_t)cache->size > limit.rlim_cur;
    if (!exceeds_limit && cache->memory_descriptor < 0)
        cache->memory_descriptor = memfd_create("decoded-slices", MFD_CLOEXEC);
    if (!exceeds_limit && cache->memory_descriptor >= 0)
        return cache->memory_descriptor;
    g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED,
                "The decoded slices need %" G_GINT64_FORMAT " MiB, which neither TMPDIR nor memory can hold: %s.",
                cache->size >> 20, g_strerror(exceeds_limit ? ENOMEM : errno));
    return -1;
}

/* Stores the pixels of `item` in the cache's file, or else appends an error message to `result`. */
static void decode_slice(int item, void *context, GByteArray *result)
{
    DecodeJob *job = context;
    const CtcSlice *slice = job->items[item].slice;
    if (job->path != slice->path) {
        ctc_image_file_free(job->file);
        job->path = slice->path;
        job->file = ctc_image_file_open(slice->path);
    }
    GByteArray *pixels = g_byte_array_set_size(job->pixels, 0);
    const char *error_message = ctc_image_file_decode_slice(job->file, slice, pixels);
    const CtcCachedFrame *frame = &job->items[item].entry->frame;
    if (error_message == nullptr && pwrite(frame->descriptor, pixels->data, pixels->len, frame->offset) != pixels->len)
        error_message = "was decoded, but its pixels cannot be stored in TMPDIR";
    if (error_message != nullptr)
        g_byte_array_append(result, (const guint8 *)error_message, strlen(error_message));
}

static void receive_decode_result(int item, void *context, GByteArray *result)
{
    CtcCachedFrame *frame = &((const DecodeJob *)context)->items[item].entry->frame;
    if (result == nullptr)
        frame->error_message = g_strdup("is damaged: decoding it crashed");
    else if (result->len > 0)
        frame->error_message = g_strndup((const char *)result->data, result->len);
}

static Entry *find_entry(const CtcFrameCache *cache, const CtcSlice *slice)
{
    return g_hash_table_lookup(cache->entries, &(Entry){.path = slice->path, .frame_number = slice->frame});
}

static bool decode_absent_slices(CtcFrameCache *cache, const CtcSlice *slices, int count, GError **error)
{
    g_autofree DecodeItem *items = g_new(DecodeItem, count);
    int item_count = 0;
    int64_t start_offset = cache->size;
    for (const CtcSlice *slice = slices; slice < slices + count; slice++) {
        if (slice->offset != 0 || find_entry(cache, slice) != nullptr)
            continue;
        Entry *entry = g_new(Entry, 1);
        *entry =
            (Entry){slice->path, slice->frame, {.offset = cache->size}, cache->size + ctc_slice_get_byte_count(slice)};
        cache->size = entry->end_offset;
        g_hash_table_add(cache->entries, entry);
        items[item_count++] = (DecodeItem){slice, entry};
    }
    if (item_count == 0)
        return true;
    int descriptor = reserve_storage(cache, start_offset, error);
    for (int i = 0; i < item_count; i++)
        items[i].entry->frame.descriptor = descriptor;
    g_autoptr(GByteArray) pixels = g_byte_array_new();
    DecodeJob job = {.items = items, .pixels = pixels};
    if (descriptor < 0 ||
        !ctc_run_isolated_job(&(CtcIsolatedJob){decode_slice, receive_decode_result, &job}, item_count, error)) {
        truncate_cache(cache, start_offset);
        return false;
    }
    cache->decode_count += item_count;
    return true;
}

bool ctc_frame_cache_acquire(CtcFrameCache *cache, const CtcSlice *slices, int count, CtcCachedFrame *frames,
                             GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->mutex);
    cache->user_count++;
    if (!decode_absent_slices(cache, slices, count, error))
        return false;
    for (int i = 0; i < count; i++)
        if (slices[i].offset == 0)
            frames[i] = find_entry(cache, &slices[i])->frame;
    return true;
}

void ctc_frame_cache_release(CtcFrameCache *cache)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->mutex);
    cache->user_count--;
}

void ctc_frame_cache_trim(CtcFrameCache *cache)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->mutex);
    if (cache->user_count == 0 && cache->size > RETAINED_BYTES)
        truncate_cache(cache, RETAINED_BYTES);
}

int ctc_frame_cache_get_decode_count(CtcFrameCache *cache)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->mutex);
    return cache->decode_count;
}
