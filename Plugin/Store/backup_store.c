#include "Plugin/Store/backup_store.h"

#include <string.h>

#include "Engine/Base/json_reader.h"
#include "Plugin/Base/clock.h"
#include "Plugin/Base/lock.h"
#include "Plugin/Base/sealed_box.h"
#include "Plugin/Base/threads.h"
#include "Plugin/Orthanc/storage.h"

constexpr int SLOT_COUNT = 1000;
/* A review with all of its snapshots, and their copies in the signed report, has about 1.4 MB. */
constexpr size_t MAX_RECORD_BYTES = 4 << 20;
constexpr int64_t SECONDS_PER_HOUR = 3600;
constexpr int64_t RETENTION_HOURS = 24 * (int64_t)CTC_BACKUP_RETENTION_DAYS;
constexpr size_t HASH_SIZE = 65;

/* Times are in hours since the Unix epoch, so that the index is not rewritten with each record. */
typedef struct {
    char study_id[HASH_SIZE]; /* "" in a free slot */
    char uid_hash[HASH_SIZE];
    int64_t write_hour;
    int64_t deletion_hour;   /* 0 while the study exists */
    char version[HASH_SIZE]; /* of the record, if this process has written it; not stored */
} Slot;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static Slot *slots; /* SLOT_COUNT elements; nullptr until the index is loaded */

static int64_t get_current_hour(void)
{
    return (int64_t)ctc_get_unix_time() / SECONDS_PER_HOUR;
}

static CtcProperty get_slot_property(int index)
{
    // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): the enumerator starts a range.
    return (CtcProperty)(CTC_PROPERTY_FIRST_BACKUP + index);
}

static void load_index(void)
{
    if (slots != nullptr)
        return;
    slots = g_new0(Slot, SLOT_COUNT);
    g_autoptr(json_t) json = ctc_property_read_json(CTC_PROPERTY_BACKUP_INDEX);
    const json_t *elements = json_object_get(json, "Slots");
    for (size_t i = 0; i < MIN(json_array_size(elements), (size_t)SLOT_COUNT); i++) {
        GError *first_error = nullptr;
        CtcJsonReader reader = ctc_json_reader_init(json_array_get(elements, i), "slot", &first_error);
        Slot slot = {.write_hour = ctc_json_read_int64(&reader, "Written"),
                     .deletion_hour = ctc_json_read_int64(&reader, "Deleted")};
        ctc_json_read_string_into(&reader, "Study", slot.study_id, HASH_SIZE);
        ctc_json_read_string_into(&reader, "UidHash", slot.uid_hash, HASH_SIZE);
        if (ctc_json_reader_finish(&reader, nullptr))
            slots[i] = slot;
    }
}

static bool store_index(GError **error)
{
    int count = SLOT_COUNT;
    while (count > 0 && slots[count - 1].study_id[0] == '\0')
        count--;
    json_t *elements = json_array();
    for (const Slot *slot = slots; slot < slots + count; slot++)
        json_array_append_new(elements,
                              json_pack("{ss ss sI sI}", "Study", slot->study_id, "UidHash", slot->uid_hash, "Written",
                                        (json_int_t)slot->write_hour, "Deleted", (json_int_t)slot->deletion_hour));
    g_autoptr(json_t) json = json_pack("{so}", "Slots", elements);
    return ctc_property_write_json(CTC_PROPERTY_BACKUP_INDEX, json, error);
}

static char *hash_study_uid(const CtcOrthancStudy *study)
{
    return g_compute_hmac_for_string(G_CHECKSUM_SHA256, (const guchar *)study->uid, strlen(study->uid), "index", -1);
}

/* Returns the slot of @study_id, or else a free one, or else the least recently written one. */
static int select_slot(const char *study_id)
{
    int oldest_index = 0;
    for (int i = 0; i < SLOT_COUNT; i++) {
        if (g_str_equal(slots[i].study_id, study_id))
            return i;
        if (slots[i].write_hour < slots[oldest_index].write_hour)
            oldest_index = i;
    }
    return oldest_index;
}

bool ctc_backup_store_has_version(const char *study_id, const char *version)
{
    CTC_LOCK(&mutex);
    load_index();
    const Slot *slot = &slots[select_slot(study_id)];
    return g_str_equal(slot->study_id, study_id) && slot->deletion_hour == 0 && g_str_equal(slot->version, version);
}

bool ctc_backup_store_write(const CtcOrthancStudy *study, const char *record, const char *version, int64_t change_time,
                            GError **error)
{
    if (strlen(record) > MAX_RECORD_BYTES)
        return ctc_set_http_error(error, CTC_HTTP_TOO_LARGE, "It has more than %zu bytes", MAX_RECORD_BYTES);
    g_autofree char *sealed = ctc_seal_text(record, study->uid), *uid_hash = hash_study_uid(study);
    g_autoptr(json_t) json = json_pack("{ss}", "Sealed", sealed);
    CTC_LOCK(&mutex);
    load_index();
    int index = select_slot(study->id);
    Slot *slot = &slots[index];
    /* Opening old reviews, as an export does, must not evict the records of recent work. */
    if (!g_str_equal(slot->study_id, study->id) && slot->write_hour > change_time / SECONDS_PER_HOUR)
        return true;
    g_autoptr(json_t) stored = ctc_property_read_json(get_slot_property(index));
    bool is_indexed = g_str_equal(slot->study_id, study->id) && slot->deletion_hour == 0;
    bool is_current = is_indexed && json_equal(stored, json);
    /* The index is written first, so that no record can escape the expiry. */
    if (!is_indexed || (!is_current && slot->write_hour != get_current_hour())) {
        *slot = (Slot){.write_hour = get_current_hour()};
        g_strlcpy(slot->study_id, study->id, HASH_SIZE);
        g_strlcpy(slot->uid_hash, uid_hash, HASH_SIZE);
        if (!store_index(error)) {
            g_clear_pointer(&slots, g_free);
            return false;
        }
    }
    if (!is_current && !ctc_property_write_json(get_slot_property(index), json, error))
        return false;
    g_strlcpy(slot->version, version, HASH_SIZE);
    return true;
}

char *ctc_backup_store_read(const CtcOrthancStudy *study, bool *is_own)
{
    g_autofree char *uid_hash = hash_study_uid(study);
    CTC_LOCK(&mutex);
    load_index();
    int index = select_slot(study->id);
    *is_own = g_str_equal(slots[index].study_id, study->id);
    if (!*is_own) {
        index = -1;
        for (int i = 0; i < SLOT_COUNT; i++)
            if (g_str_equal(slots[i].uid_hash, uid_hash) &&
                (index < 0 || slots[i].write_hour >= slots[index].write_hour) &&
                ctc_orthanc_is_study_absent(slots[i].study_id))
                index = i;
    }
    if (index < 0)
        return nullptr;
    g_autoptr(json_t) json = ctc_property_read_json(get_slot_property(index));
    return ctc_unseal_text(ctc_json_get_string(json, "Sealed"), study->uid);
}

/* After a failed write, the next pass repeats the step. */
static void expire_slot(int index)
{
    CTC_LOCK(&mutex);
    load_index();
    Slot *slot = &slots[index];
    if (slot->study_id[0] == '\0')
        return;
    bool is_deleted = ctc_orthanc_is_study_absent(slot->study_id);
    g_autoptr(json_t) empty_record = json_object();
    if (is_deleted != (slot->deletion_hour != 0))
        slot->deletion_hour = is_deleted ? get_current_hour() : 0;
    else if (is_deleted && get_current_hour() - slot->deletion_hour >= RETENTION_HOURS &&
             ctc_property_write_json(get_slot_property(index), empty_record, nullptr))
        *slot = (Slot){};
    else
        return;
    if (!store_index(nullptr))
        g_clear_pointer(&slots, g_free);
}

void ctc_backup_store_run_expiry(void)
{
    do
        for (int i = 0; i < SLOT_COUNT && !ctc_is_shutting_down(); i++)
            expire_slot(i);
    while (ctc_sleep_unless_shutdown(SECONDS_PER_HOUR));
}

void ctc_backup_store_clear_cache(void)
{
    g_clear_pointer(&slots, g_free);
}
