#include "Plugin/Review/series_list.h"

#include "Plugin/Orthanc/resources.h"

GStrv ctc_list_ct_series_uids(const GPtrArray *all_series)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (guint i = 0; i < all_series->len; i++) {
        const CtcOrthancSeries *series = all_series->pdata[i];
        if (ctc_orthanc_series_is_ct(series))
            g_strv_builder_add(builder, series->uid);
    }
    return g_strv_builder_end(builder);
}

/* Signature digests cover these counts, so the comparison of the modality must stay case-sensitive. */
GArray *ctc_count_ct_images(const GPtrArray *all_series)
{
    GArray *image_counts = g_array_new(false, false, sizeof(guint));
    for (guint i = 0; i < all_series->len; i++) {
        const CtcOrthancSeries *series = all_series->pdata[i];
        guint image_count = g_strv_length(series->instance_ids);
        if (g_str_equal(series->modality, "CT"))
            g_array_append_val(image_counts, image_count);
    }
    return image_counts;
}

CtcSignedScope *ctc_build_study_scope(const char *study_id, const GPtrArray *all_series)
{
    CtcSignedScope *scope = ctc_signed_scope_new(study_id);
    for (guint i = 0; i < all_series->len; i++) {
        const CtcOrthancSeries *series = all_series->pdata[i];
        if (ctc_orthanc_series_is_ct(series))
            ctc_signed_scope_add_series(scope, series->uid, (int)g_strv_length(series->instance_ids));
    }
    return scope;
}
