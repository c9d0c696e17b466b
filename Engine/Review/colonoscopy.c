#include "Engine/Review/colonoscopy.h"

static void clear_finding(void *data)
{
    g_free(((CtcColonoscopyFinding *)data)->lesion_uid);
}

static const CtcColonoscopyFinding *get_finding(const CtcColonoscopy *colonoscopy, guint index)
{
    return &g_array_index(colonoscopy->findings, CtcColonoscopyFinding, index);
}

CtcColonoscopy *ctc_colonoscopy_new(const char *date)
{
    CtcColonoscopy *colonoscopy = g_new(CtcColonoscopy, 1);
    *colonoscopy = (CtcColonoscopy){g_strdup(date), g_array_new(false, false, sizeof(CtcColonoscopyFinding))};
    g_array_set_clear_func(colonoscopy->findings, clear_finding);
    return colonoscopy;
}

CtcColonoscopy *ctc_colonoscopy_copy(const CtcColonoscopy *colonoscopy)
{
    CtcColonoscopy *copy = nullptr;
    ctc_colonoscopy_merge_findings(&copy, colonoscopy);
    return copy;
}

void ctc_colonoscopy_free(CtcColonoscopy *colonoscopy)
{
    g_free(colonoscopy->date);
    g_array_unref(colonoscopy->findings);
    g_free(colonoscopy);
}

void ctc_colonoscopy_add_finding(CtcColonoscopy *colonoscopy, CtcColonoscopyFinding finding)
{
    finding.lesion_uid = g_strdup(finding.lesion_uid);
    g_array_append_val(colonoscopy->findings, finding);
}

const CtcColonoscopyFinding *ctc_colonoscopy_find_lesion(const CtcColonoscopy *colonoscopy, const char *lesion_uid)
{
    for (guint i = 0; colonoscopy != nullptr && lesion_uid != nullptr && i < colonoscopy->findings->len; i++)
        if (g_strcmp0(get_finding(colonoscopy, i)->lesion_uid, lesion_uid) == 0)
            return get_finding(colonoscopy, i);
    return nullptr;
}

static bool is_equal_finding(const CtcColonoscopyFinding *a, const CtcColonoscopyFinding *b)
{
    bool is_same_size = a->diameter_mm == b->diameter_mm || (isnan(a->diameter_mm) && isnan(b->diameter_mm));
    return g_strcmp0(a->lesion_uid, b->lesion_uid) == 0 && a->is_found == b->is_found && is_same_size &&
           a->histology == b->histology && a->segment == b->segment;
}

bool ctc_colonoscopy_is_equal(const CtcColonoscopy *a, const CtcColonoscopy *b)
{
    if (a == nullptr || b == nullptr)
        return a == b;
    bool is_equal = g_str_equal(a->date, b->date) && a->findings->len == b->findings->len;
    for (guint i = 0; is_equal && i < a->findings->len; i++)
        is_equal = is_equal_finding(get_finding(a, i), get_finding(b, i));
    return is_equal;
}

void ctc_colonoscopy_merge_findings(CtcColonoscopy **colonoscopy, const CtcColonoscopy *other)
{
    if (other == nullptr)
        return;
    if (*colonoscopy == nullptr)
        *colonoscopy = ctc_colonoscopy_new(other->date);
    /* Two missed lesions of @other may be alike, so only the earlier findings are compared. */
    guint own_count = (*colonoscopy)->findings->len;
    for (guint i = 0; i < other->findings->len; i++) {
        const CtcColonoscopyFinding *finding = get_finding(other, i);
        bool is_known = ctc_colonoscopy_find_lesion(*colonoscopy, finding->lesion_uid) != nullptr;
        for (guint j = 0; j < own_count; j++)
            is_known |= is_equal_finding(get_finding(*colonoscopy, j), finding);
        if (!is_known)
            ctc_colonoscopy_add_finding(*colonoscopy, *finding);
    }
}
