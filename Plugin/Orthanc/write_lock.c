/* Nodes exclude each other with labels, which Orthanc adds and removes atomically. A writer adds its own label and then
 * lists all. Of two concurrent writers at least one sees the other's label, removes its own, and retries. */
#include "Plugin/Orthanc/write_lock.h"

#include <string.h>

#include "Plugin/Base/clock.h"
#include "Plugin/Orthanc/api.h"
#include "Plugin/Orthanc/settings.h"

/* It is followed by the Unix time at which the label expires, a hyphen and a random number. */
#define LABEL_PREFIX "ctc-lock-"

/* A write takes milliseconds. The label of a killed node blocks the resource for this long. */
constexpr double LABEL_LIFETIME_S = 10;
constexpr double TIMEOUT_S = 3 * LABEL_LIFETIME_S;
constexpr int MAX_BACKOFF_US = 100000;

/* The PostgreSQL plugin's default TransactionMode is ReadCommitted from this version on. */
constexpr int FIRST_READ_COMMITTED_VERSION = 7;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

/* An unknown version, such as "mainline", counts as recent. */
static bool is_read_committed(void)
{
    CtcIndexIsolation isolation = ctc_get_settings()->index_isolation;
    if (isolation != CTC_ISOLATION_POSTGRESQL_DEFAULT)
        return isolation == CTC_ISOLATION_READ_COMMITTED;
    json_auto_t *plugin = ctc_orthanc_get_json(nullptr, "/plugins/postgresql-index");
    gint64 major_version = g_ascii_strtoll(ctc_json_get_string(plugin, "Version"), nullptr, 10);
    return major_version == 0 || major_version >= FIRST_READ_COMMITTED_VERSION;
}

static void remove_label(CtcWriteLock *lock)
{
    g_autofree char *uri = g_steal_pointer(&lock->label_uri);
    g_autoptr(GError) error = nullptr;
    if (uri != nullptr && !ctc_orthanc_delete_resource(&error, "%s", uri))
        ctc_log_warning("Could not remove a lock label, which will expire: %s", error->message);
}

/* Sets *is_exclusive to whether no other writer has an unexpired label. Removes the expired ones. */
static bool try_add_label(CtcWriteLock *lock, const char *labels_uri, bool *is_exclusive, GError **error)
{
    g_autofree char *own_label =
        g_strdup_printf(LABEL_PREFIX "%.0f-%08x", ctc_get_unix_time() + LABEL_LIFETIME_S, g_random_int());
    lock->label_uri = g_strjoin("/", labels_uri, own_label, nullptr);
    g_autoptr(GBytes) response =
        ctc_orthanc_call_api(OrthancPluginHttpMethod_Put, lock->label_uri, nullptr, nullptr, nullptr, error);
    json_auto_t *labels = response != nullptr ? ctc_orthanc_get_json(error, "%s", labels_uri) : nullptr;
    if (labels == nullptr)
        return false;
    *is_exclusive = true;
    for (size_t i = 0; i < json_array_size(labels); i++) {
        const char *label = json_string_value(json_array_get(labels, i));
        if (!g_str_has_prefix(label, LABEL_PREFIX) || g_str_equal(label, own_label))
            continue;
        if ((double)g_ascii_strtoll(label + strlen(LABEL_PREFIX), nullptr, 10) > ctc_get_unix_time())
            *is_exclusive = false;
        else if (!ctc_orthanc_delete_resource(error, "%s/%s", labels_uri, label))
            return false;
    }
    return true;
}

static bool acquire_label(CtcWriteLock *lock, const char *level, const char *id, GError **error)
{
    g_autofree char *labels_uri = g_strdup_printf("/%s/%s/labels", level, id);
    g_autoptr(GTimer) timer = g_timer_new();
    while (g_timer_elapsed(timer, nullptr) < TIMEOUT_S) {
        bool is_exclusive = false;
        if (!try_add_label(lock, labels_uri, &is_exclusive, error))
            return false;
        if (is_exclusive)
            return true;
        remove_label(lock);
        g_usleep(g_random_int_range(0, MAX_BACKOFF_US));
    }
    return ctc_set_http_error(error, CTC_HTTP_UNAVAILABLE, "Timed out after %g s waiting for the lock in %s", TIMEOUT_S,
                              labels_uri);
}

bool ctc_write_lock_acquire(CtcWriteLock *lock, const char *level, const char *id, GError **error)
{
    if (!is_read_committed())
        return true;
    if (ctc_get_settings()->is_index_shared)
        return ctc_orthanc_has_labels()
                   ? acquire_label(lock, level, id, error)
                   : ctc_set_http_error(error, CTC_HTTP_UNAVAILABLE,
                                        "Nodes that share a ReadCommitted index need labels (Orthanc 1.12) to exclude "
                                        "each other. Set PostgreSQL.TransactionMode to \"Serializable\".");
    lock->mutex = &mutex;
    pthread_mutex_lock(lock->mutex);
    return true;
}

void ctc_write_lock_clear(CtcWriteLock *lock)
{
    remove_label(lock);
    g_clear_pointer(&lock->mutex, pthread_mutex_unlock);
}
