#include "Engine/Review/audit_trail.h"

static void free_event(void *data)
{
    CtcAuditEvent *event = data;
    g_free(event->id);
    g_free(event->action);
    g_free(event->time);
    g_free(event->login);
    g_free(event->details);
    g_ptr_array_unref(event->series_uids);
    g_ptr_array_unref(event->lesion_uids);
    g_free(event->reference);
    g_free(event->signer);
    g_free(event->amendment_reason);
    g_free(event);
}

char *ctc_format_current_time(void)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    return g_date_time_format(now, "%Y-%m-%dT%H:%M:%S%:z");
}

GPtrArray *ctc_audit_trail_new(void)
{
    return g_ptr_array_new_with_free_func(free_event);
}

static GPtrArray *copy_uids(const GPtrArray *uids)
{
    GPtrArray *copy = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; uids != nullptr && i < uids->len; i++)
        g_ptr_array_add(copy, g_strdup(uids->pdata[i]));
    return copy;
}

void ctc_audit_trail_append_copy(GPtrArray *trail, const CtcAuditEvent *event)
{
    CtcAuditEvent *copy = g_new(CtcAuditEvent, 1);
    *copy = (CtcAuditEvent){
        .id = g_strdup(event->id),
        .kind = event->kind,
        .action = g_strdup(event->action),
        .time = g_strdup(event->time),
        .login = g_strdup(event->login),
        .details = g_strdup(event->details),
        .series_uids = copy_uids(event->series_uids),
        .lesion_uids = copy_uids(event->lesion_uids),
        .reference = g_strdup(event->reference),
        .signer = g_strdup(event->signer),
        .amendment_reason = g_strdup(event->amendment_reason),
    };
    g_ptr_array_add(trail, copy);
}

CtcAuditEvent *ctc_audit_trail_append_event(GPtrArray *trail, CtcAuditEventKind kind, const char *action,
                                            const char *login, const char *details)
{
    g_autofree char *id = g_uuid_string_random(), *time = ctc_format_current_time();
    ctc_audit_trail_append_copy(trail, &(CtcAuditEvent){.id = id,
                                                        .kind = kind,
                                                        .action = (char *)action,
                                                        .time = time,
                                                        .login = (char *)login,
                                                        .details = (char *)details});
    return trail->pdata[trail->len - 1];
}

void ctc_audit_trail_merge_events(GPtrArray *trail, const GPtrArray *other)
{
    g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < trail->len; i++)
        g_hash_table_add(ids, ((CtcAuditEvent *)trail->pdata[i])->id);
    for (guint i = 0; i < other->len; i++)
        if (!g_hash_table_contains(ids, ((const CtcAuditEvent *)other->pdata[i])->id))
            ctc_audit_trail_append_copy(trail, other->pdata[i]);
}

const CtcAuditEvent *ctc_audit_trail_find_event(const GPtrArray *trail, CtcAuditEventKind kind, const char *reference)
{
    for (guint i = trail->len; i-- > 0;) {
        const CtcAuditEvent *event = trail->pdata[i];
        if (event->kind == kind && g_strcmp0(event->reference, reference) == 0)
            return event;
    }
    return nullptr;
}

const CtcAuditEvent *ctc_audit_trail_find_decision(const GPtrArray *trail, const char *lesion_uid)
{
    for (guint i = trail->len; i-- > 0;) {
        const CtcAuditEvent *event = trail->pdata[i];
        if (g_ptr_array_find_with_equal_func(event->lesion_uids, lesion_uid, g_str_equal, nullptr))
            return event;
    }
    return nullptr;
}

void ctc_audit_trail_rename_series(GPtrArray *trail, const char *old_uid, const char *new_uid)
{
    for (guint i = 0; i < trail->len; i++) {
        GPtrArray *uids = ((CtcAuditEvent *)trail->pdata[i])->series_uids;
        guint index = 0;
        if (!g_ptr_array_find_with_equal_func(uids, old_uid, g_str_equal, &index))
            continue;
        g_ptr_array_remove_index(uids, index);
        ctc_uid_set_add(uids, new_uid);
    }
}

void ctc_uid_set_add(GPtrArray *uids, const char *uid)
{
    if (!g_ptr_array_find_with_equal_func(uids, uid, g_str_equal, nullptr))
        g_ptr_array_add(uids, g_strdup(uid));
}
