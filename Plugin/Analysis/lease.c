#include "Plugin/Analysis/lease.h"

#include <math.h>

#include "Plugin/Base/clock.h"
#include "Plugin/Orthanc/settings.h"
#include "Plugin/Orthanc/storage.h"

/* Each write of the progress costs a database transaction and an entry in /changes. */
constexpr double PROGRESS_INTERVAL_S = 1;

static char node_name[sizeof "01234567-89ab-cdef-0123-456789abcdef"];
static int64_t node_start_ms;

typedef enum : uint8_t {
    OPERATION_ACQUIRE,
    OPERATION_RENEW,
    OPERATION_RELEASE,
} LeaseOperation;

typedef struct {
    const CtcLease *lease;
    LeaseOperation operation;
    CtcStateEditFunc *edit;
    void *data;
} LeaseUpdate;

static int64_t round_to_ms(double seconds)
{
    return llround(seconds * 1000);
}

void ctc_lease_load_node_name(void)
{
    json_auto_t *property = ctc_property_read_json(CTC_PROPERTY_NODE);
    if (!json_is_string(json_object_get(property, "Name"))) {
        g_autofree char *name = g_uuid_string_random();
        json_object_set_new(property, "Name", json_string(name));
        ctc_property_write_json(CTC_PROPERTY_NODE, property, nullptr);
    }
    g_strlcpy(node_name, ctc_json_get_string(property, "Name"), sizeof node_name);
    node_start_ms = round_to_ms(ctc_get_unix_time());
}

static bool is_own_record(const CtcLeaseRecord *record)
{
    return g_strcmp0(record->node_name, node_name) == 0;
}

double ctc_lease_get_expiry_time(const CtcAnalysisState *state)
{
    bool predates_restart = is_own_record(&state->lease) && state->lease.start_ms < node_start_ms;
    return predates_restart ? 0 : (double)state->lease.expiry_ms / 1000;
}

static bool check_study_exists(const CtcAnalysisState *state, GError **error)
{
    return ctc_analysis_state_is_stored(state) ||
           ctc_set_http_error(error, CTC_HTTP_NOT_FOUND, "The study has been deleted");
}

static bool set_lease_conflict(GError **error)
{
    return ctc_set_http_error(error, CTC_HTTP_CONFLICT, "Another node holds the study's lease");
}

bool ctc_lease_check_available(const CtcAnalysisState *state, GError **error)
{
    return check_study_exists(state, error) &&
           (ctc_lease_get_expiry_time(state) <= ctc_get_unix_time() || set_lease_conflict(error));
}

static bool apply_lease_update(CtcAnalysisState *state, void *data, GError **error)
{
    const LeaseUpdate *update = data;
    if (!check_study_exists(state, error))
        return false;
    CtcLeaseRecord *record = &state->lease;
    int64_t start_ms = round_to_ms(update->lease->start_time);
    if (update->operation == OPERATION_ACQUIRE && ctc_lease_check_available(state, nullptr)) {
        ctc_lease_record_clear(record);
        *record = (CtcLeaseRecord){.node_name = g_strdup(node_name), .start_ms = start_ms};
    }
    if (!is_own_record(record) || record->start_ms != start_ms)
        return set_lease_conflict(error);
    record->expiry_ms = round_to_ms(ctc_get_unix_time() + ctc_get_settings()->lease_s);
    if (update->operation == OPERATION_RELEASE)
        ctc_lease_record_clear(record);
    return update->edit == nullptr || update->edit(state, update->data, error);
}

static bool update_lease(CtcLease *lease, LeaseOperation operation, CtcStateEditFunc *edit, void *data, GError **error)
{
    LeaseUpdate update = {lease, operation, edit, data};
    g_autoptr(CtcAnalysisState) state = ctc_analysis_state_update(lease->study_id, apply_lease_update, &update, error);
    if (state == nullptr)
        return false;
    g_clear_pointer(&lease->state, ctc_analysis_state_free);
    if (operation != OPERATION_RELEASE)
        lease->state = g_steal_pointer(&state);
    lease->renewal_time = ctc_get_unix_time();
    return true;
}

bool ctc_lease_acquire(CtcLease *lease, const char *study_id, CtcStateEditFunc *edit, void *data, GError **error)
{
    *lease = (CtcLease){.study_id = study_id, .start_time = ctc_get_unix_time()};
    return update_lease(lease, OPERATION_ACQUIRE, edit, data, error);
}

bool ctc_lease_renew(CtcLease *lease, CtcStateEditFunc *edit, void *data, GError **error)
{
    return update_lease(lease, OPERATION_RENEW, edit, data, error);
}

bool ctc_lease_release(CtcLease *lease, CtcStateEditFunc *edit, void *data, GError **error)
{
    return update_lease(lease, OPERATION_RELEASE, edit, data, error);
}

static bool set_progress(CtcAnalysisState *state, void *data, GError **)
{
    state->lease.progress = *(const CtcStudyProgress *)data;
    return true;
}

bool ctc_lease_renew_if_due(CtcLease *lease, CtcStudyProgress progress, GError **error)
{
    const CtcStudyProgress *stored = &lease->state->lease.progress;
    bool has_changed = !stored->is_reported || stored->stage != progress.stage || stored->fraction != progress.fraction;
    double interval_s = fmin(ctc_get_settings()->lease_s / 3, has_changed ? PROGRESS_INTERVAL_S : INFINITY);
    return ctc_get_unix_time() - lease->renewal_time < interval_s ||
           ctc_lease_renew(lease, set_progress, &progress, error);
}

void ctc_lease_clear(CtcLease *lease)
{
    if (lease->state != nullptr && !ctc_lease_release(lease, nullptr, nullptr, nullptr))
        g_clear_pointer(&lease->state, ctc_analysis_state_free);
}
