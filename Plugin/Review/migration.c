#include "Plugin/Review/migration.h"

#include <string.h>

#include "Engine/Model/sop_classes.h"
#include "Plugin/Base/lock.h"
#include "Plugin/Orthanc/context.h"
#include "Plugin/Orthanc/derived_objects.h"
#include "Plugin/Review/move_jobs.h"
#include "Plugin/Review/reconciliation.h"
#include "Plugin/Review/source_series.h"
#include "Plugin/Review/transfer.h"
#include "Plugin/Store/review_store.h"

/* The SOP class UID in the file meta information lies well within this prefix of a file. */
constexpr int64_t FILE_META_PREFIX_BYTES = 512;

/* The series that was last transferred, and its number of instances at the time. */
static pthread_mutex_t transferred_mutex = PTHREAD_MUTEX_INITIALIZER;
static char transferred_series_id[64];
static guint transferred_instance_count;

/* One transfer for each series is enough. A series that has not grown was deleted, and is being copied again. */
static bool is_transferred(const CtcOrthancSeries *series)
{
    CTC_LOCK(&transferred_mutex);
    return g_str_equal(transferred_series_id, series->id) &&
           g_strv_length(series->instance_ids) > transferred_instance_count;
}

static void record_transfer(const CtcOrthancSeries *series)
{
    CTC_LOCK(&transferred_mutex);
    g_strlcpy(transferred_series_id, series->id, sizeof transferred_series_id);
    transferred_instance_count = g_strv_length(series->instance_ids);
}

static bool transfer_modified_series(const CtcOrthancSeries *target, const char *source_instance_id, GError **error)
{
    g_autoptr(CtcOrthancSeries) source = ctc_orthanc_read_parent_series(source_instance_id, nullptr);
    return source == nullptr || ctc_transfer_review(source, target, true, error);
}

/* Orthanc does not say which of several copies of a series it has moved, so the reviews of all of them follow. */
static bool transfer_moved_series(const CtcOrthancSeries *target, const char *instance_id, GError **error)
{
    if (!ctc_orthanc_series_is_ct(target))
        return true;
    g_autoptr(GPtrArray) sources = ctc_find_source_series(target->id, instance_id, error);
    for (guint i = 0; sources != nullptr && i < sources->len; i++)
        if (!ctc_transfer_review(sources->pdata[i], target, false, error))
            return false;
    return sources != nullptr;
}

/* This cannot be deferred: without KeepSource, Orthanc deletes the source once the last instance has been stored.
 * @modified_from is nullptr unless /modify made the instance. */
static bool migrate_review(const char *instance_id, const char *modified_from, GError **error)
{
    g_autoptr(CtcOrthancSeries) target = ctc_orthanc_read_parent_series(instance_id, error);
    if (target == nullptr)
        return false;
    if (is_transferred(target) || (modified_from == nullptr && !ctc_is_merge_or_split_target(target->study_id)))
        return true;
    if (modified_from != nullptr ? !transfer_modified_series(target, modified_from, error)
                                 : !transfer_moved_series(target, instance_id, error))
        return false;
    record_transfer(target);
    return true;
}

static bool import_arrived_report(const char *instance_id, bool is_modified, GError **error)
{
    g_autoptr(CtcOrthancSeries) series = ctc_orthanc_read_parent_series(instance_id, error);
    if (series == nullptr)
        return false;
    /* Each signing also stores a Measurement Report, which has the same SOP class. */
    if (!is_modified && ctc_series_is_derived(series) &&
        g_ascii_strtoll(series->number, nullptr, 10) == CTC_SERIES_ACCEPTED_MEASUREMENTS)
        return true;
    /* The stored PDF may show the patient's name from before the modification. It is rendered again on request. */
    if (is_modified && !ctc_item_remove(CTC_STUDY_ITEM(series->study_id, CTC_ITEM_REPORT_PDF), error))
        return false;
    return ctc_reconcile_review(series->study_id, error);
}

static bool may_be_signed_report(const OrthancPluginDicomInstance *dicom)
{
    OrthancPluginContext *context = ctc_orthanc_get_context();
    size_t size = MIN(FILE_META_PREFIX_BYTES, OrthancPluginGetInstanceSize(context, dicom));
    return memmem(OrthancPluginGetInstanceData(context, dicom), size, CTC_COMPREHENSIVE_SR_STORAGE,
                  strlen(CTC_COMPREHENSIVE_SR_STORAGE)) != nullptr;
}

/* The sender waits for this callback, so it makes no database request for an ordinary image. */
static OrthancPluginErrorCode handle_stored_instance(const OrthancPluginDicomInstance *dicom, const char *instance_id)
{
    OrthancPluginContext *context = ctc_orthanc_get_context();
    bool is_modified = OrthancPluginHasInstanceMetadata(context, dicom, "ModifiedFrom") == 1;
    OrthancPluginInstanceOrigin origin = OrthancPluginGetInstanceOrigin(context, dicom);
    bool may_be_moved = origin != OrthancPluginInstanceOrigin_DicomProtocol && ctc_is_any_merge_or_split_running();
    g_autoptr(GError) error = nullptr;
    if (is_modified)
        migrate_review(instance_id, OrthancPluginGetInstanceMetadata(context, dicom, "ModifiedFrom"), &error);
    else if (may_be_moved)
        migrate_review(instance_id, nullptr, &error);
    if (error == nullptr && may_be_signed_report(dicom))
        import_arrived_report(instance_id, is_modified, &error);
    if (error != nullptr)
        ctc_log_error("Could not update the review for instance %s: %s", instance_id, error->message);
    return OrthancPluginErrorCode_Success;
}

void ctc_review_register_instance_callback(void)
{
    OrthancPluginRegisterOnStoredInstanceCallback(ctc_orthanc_get_context(), handle_stored_instance);
}
