#include "Engine/Review/signed_scope.h"

static void clear_series(void *data)
{
    g_free(((CtcScopedSeries *)data)->uid);
}

static const CtcScopedSeries *get_series(const CtcSignedScope *scope, guint index)
{
    return &g_array_index(scope->series, CtcScopedSeries, index);
}

CtcSignedScope *ctc_signed_scope_new(const char *study_id)
{
    CtcSignedScope *scope = g_new(CtcSignedScope, 1);
    *scope = (CtcSignedScope){g_strdup(study_id), g_array_new(false, false, sizeof(CtcScopedSeries))};
    g_array_set_clear_func(scope->series, clear_series);
    return scope;
}

CtcSignedScope *ctc_signed_scope_copy(const CtcSignedScope *scope)
{
    if (scope == nullptr)
        return nullptr;
    CtcSignedScope *copy = ctc_signed_scope_new(scope->study_id);
    for (guint i = 0; i < scope->series->len; i++)
        ctc_signed_scope_add_series(copy, get_series(scope, i)->uid, get_series(scope, i)->image_count);
    return copy;
}

void ctc_signed_scope_free(CtcSignedScope *scope)
{
    g_free(scope->study_id);
    g_array_unref(scope->series);
    g_free(scope);
}

void ctc_signed_scope_add_series(CtcSignedScope *scope, const char *uid, int image_count)
{
    CtcScopedSeries series = {g_strdup(uid), image_count};
    g_array_append_val(scope->series, series);
}

static bool contains_series(const CtcSignedScope *scope, const CtcScopedSeries *series)
{
    for (guint i = 0; i < scope->series->len; i++)
        if (g_str_equal(get_series(scope, i)->uid, series->uid))
            return get_series(scope, i)->image_count >= series->image_count;
    return false;
}

bool ctc_signed_scope_contains(const CtcSignedScope *scope, const CtcSignedScope *other)
{
    for (guint i = 0; i < other->series->len; i++)
        if (!contains_series(scope, get_series(other, i)))
            return false;
    return g_str_equal(scope->study_id, other->study_id);
}
