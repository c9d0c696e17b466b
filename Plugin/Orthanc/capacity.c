#include "Plugin/Orthanc/capacity.h"

#include <stdatomic.h>

#include "Plugin/Orthanc/api.h"
#include "Plugin/Orthanc/settings.h"

constexpr int64_t BYTES_PER_MB = 1 << 20;

/* This percentage of MaximumStorageSize stays free for what senders and other nodes store between a check and its
 * write. A backfill leaves all of it, because an archive that recycles is always nearly full: filling the space of each
 * recycled patient would make Orthanc recycle the next one. */
constexpr int64_t MARGIN_PERCENT = 5;
constexpr int64_t MAX_MARGIN_BYTES = 256 * BYTES_PER_MB;

static thread_local bool is_backfill_thread;

/* A mutex around each write could deadlock, because storing an instance runs callbacks that also write. */
static _Atomic int64_t reserved_bytes;

void ctc_capacity_set_backfill_thread(bool is_backfill)
{
    is_backfill_thread = is_backfill;
}

static bool check_storage_size(const json_t *statistics, int64_t added_bytes, GError **error)
{
    const CtcSettings *settings = ctc_get_settings();
    int64_t limit_bytes = settings->max_storage_mb * BYTES_PER_MB;
    if (limit_bytes == 0)
        return true;
    gint64 used_bytes = 0;
    if (!g_ascii_string_to_signed(ctc_json_get_string(statistics, "TotalDiskSize"), 10, 0, G_MAXINT64, &used_bytes,
                                  nullptr))
        return ctc_set_http_error(error, CTC_HTTP_INTERNAL, "Orthanc's /statistics has no valid TotalDiskSize");
    int64_t margin_bytes = limit_bytes / 100 * MARGIN_PERCENT;
    if (settings->is_reject_mode)
        margin_bytes = MIN(margin_bytes, MAX_MARGIN_BYTES);
    return used_bytes + added_bytes + margin_bytes <= limit_bytes ||
           ctc_set_http_error(error, CTC_HTTP_INSUFFICIENT_STORAGE,
                              "The archive has nearly reached its MaximumStorageSize of %" G_GINT64_FORMAT
                              " MB, so storing more could make Orthanc delete a patient. Free some storage or raise "
                              "the limit.",
                              settings->max_storage_mb);
}

/* Orthanc's ID of a study is the SHA-1 of "PatientID|StudyInstanceUID", in five groups of eight digits. */
static bool has_existing_study(GBytes *instance)
{
    json_auto_t *tags = ctc_orthanc_parse_tags(instance);
    if (tags == nullptr)
        return false;
    g_autofree char *key =
        g_strjoin("|", ctc_json_get_string(tags, "PatientID"), ctc_json_get_string(tags, "StudyInstanceUID"), nullptr);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA1, key, -1);
    g_autoptr(GBytes) study = ctc_orthanc_get_bytes(nullptr, "/studies/%.8s-%.8s-%.8s-%.8s-%.8s", hash, hash + 8,
                                                    hash + 16, hash + 24, hash + 32);
    return study != nullptr;
}

/* Any file makes Orthanc recycle while the count exceeds the limit. An instance whose study has been deleted meanwhile
 * also creates a patient. */
static bool check_patient_count(const json_t *statistics, GBytes *instance, GError **error)
{
    int64_t max_count = ctc_get_settings()->max_patient_count;
    int64_t count = (int64_t)ctc_json_get_number_or_zero(statistics, "CountPatients");
    return max_count == 0 || count < max_count ||
           (count == max_count && (instance == nullptr || has_existing_study(instance))) ||
           ctc_set_http_error(error, CTC_HTTP_INSUFFICIENT_STORAGE,
                              "The archive has %" G_GINT64_FORMAT " patients and a MaximumPatientCount of "
                              "%" G_GINT64_FORMAT ", so storing more could make Orthanc delete a patient. Remove a "
                              "patient or raise the limit.",
                              count, max_count);
}

/* instance is nullptr for an attachment. */
static bool check_limits(int64_t added_bytes, GBytes *instance, GError **error)
{
    const CtcSettings *settings = ctc_get_settings();
    bool has_limit = settings->max_storage_mb > 0 || settings->max_patient_count > 0;
    if (!has_limit || (!settings->is_reject_mode && !is_backfill_thread))
        return true;
    json_auto_t *statistics = ctc_orthanc_get_json(error, "/statistics");
    return statistics != nullptr && check_storage_size(statistics, added_bytes, error) &&
           check_patient_count(statistics, instance, error);
}

bool ctc_capacity_check(int64_t size_bytes, GError **error)
{
    return check_limits(reserved_bytes + size_bytes, nullptr, error);
}

bool ctc_capacity_set_refusal_error(GError **error)
{
    return ctc_set_http_error(error, CTC_HTTP_INSUFFICIENT_STORAGE,
                              "Orthanc refused a file, because the archive has reached its MaximumStorageSize or "
                              "MaximumPatientCount.");
}

bool ctc_capacity_reserve(CtcCapacityReservation *reservation, GBytes *file, bool is_instance, GError **error)
{
    reservation->size_bytes = (int64_t)g_bytes_get_size(file);
    /* The total is read before the statistics, so a concurrent write is counted in at least one of them. */
    int64_t total_bytes = reserved_bytes += reservation->size_bytes;
    return check_limits(total_bytes, is_instance ? file : nullptr, error);
}

void ctc_capacity_reservation_clear(CtcCapacityReservation *reservation)
{
    reserved_bytes -= reservation->size_bytes;
    reservation->size_bytes = 0;
}
