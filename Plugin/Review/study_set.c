#include "Plugin/Review/study_set.h"

#include "Plugin/Base/lock.h"

void ctc_study_set_add_id(CtcStudySet *set, const char *study_id)
{
    CTC_LOCK(&set->mutex);
    if (set->ids == nullptr)
        set->ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    g_hash_table_add(set->ids, g_strdup(study_id));
}

GStrv ctc_study_set_take_ids(CtcStudySet *set)
{
    CTC_LOCK(&set->mutex);
    g_autoptr(GHashTable) ids = g_steal_pointer(&set->ids);
    if (ids == nullptr)
        return g_new0(char *, 1);
    GStrv array = (GStrv)g_hash_table_get_keys_as_array(ids, nullptr);
    g_hash_table_steal_all(ids);
    return array;
}
