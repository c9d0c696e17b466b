#include "Engine/Review/annotation.h"

#include "Engine/Review/anchoring.h"

static const char *const KIND_NAMES[] = {
    [CTC_ANNOTATION_BOOKMARK] = "Bookmark",
    [CTC_ANNOTATION_SNAPSHOT] = "Snapshot",
    [CTC_ANNOTATION_CENTERLINE_CORRECTION] = "CenterlineCorrection",
    [CTC_ANNOTATION_COVERAGE] = "Coverage",
};

const CtcNameTable CTC_ANNOTATION_KIND_NAMES = CTC_NAME_TABLE(KIND_NAMES);

CtcAnnotation *ctc_annotation_copy(const CtcAnnotation *annotation)
{
    CtcAnnotation *copy = g_memdup2(annotation, sizeof *annotation);
    copy->id = g_strdup(annotation->id);
    copy->series_uid = g_strdup(annotation->series_uid);
    copy->pixel_checksum = g_strdup(annotation->pixel_checksum);
    copy->text = g_strdup(annotation->text);
    copy->image = annotation->image != nullptr ? g_bytes_ref(annotation->image) : nullptr;
    copy->seen = annotation->seen != nullptr ? g_bytes_ref(annotation->seen) : nullptr;
    return copy;
}

void ctc_annotation_free(CtcAnnotation *annotation)
{
    g_free(annotation->id);
    g_free(annotation->series_uid);
    g_free(annotation->pixel_checksum);
    g_free(annotation->text);
    g_bytes_unref(annotation->image);
    g_bytes_unref(annotation->seen);
    g_free(annotation);
}

int ctc_annotation_find_series(const CtcAnnotation *annotation, const CtcStudyResult *result)
{
    return ctc_find_matching_series(result, annotation->series_uid, annotation->pixel_checksum, &annotation->position);
}

GPtrArray *ctc_annotations_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)ctc_annotation_free);
}

GPtrArray *ctc_annotations_copy(const GPtrArray *annotations)
{
    GPtrArray *copy = ctc_annotations_new();
    for (guint i = 0; i < annotations->len; i++)
        g_ptr_array_add(copy, ctc_annotation_copy(annotations->pdata[i]));
    return copy;
}

GPtrArray *ctc_annotations_select_kind(const GPtrArray *annotations, CtcAnnotationKind kind)
{
    GPtrArray *selection = ctc_annotations_new();
    for (guint i = 0; i < annotations->len; i++)
        if (((const CtcAnnotation *)annotations->pdata[i])->kind == kind)
            g_ptr_array_add(selection, ctc_annotation_copy(annotations->pdata[i]));
    return selection;
}

CtcAnnotation *ctc_annotations_find_by_id(const GPtrArray *annotations, const char *id)
{
    for (guint i = 0; i < annotations->len; i++)
        if (g_strcmp0(((const CtcAnnotation *)annotations->pdata[i])->id, id) == 0)
            return annotations->pdata[i];
    return nullptr;
}

static bool cover_same_wall(const CtcAnnotation *a, const CtcAnnotation *b)
{
    return a->kind == CTC_ANNOTATION_COVERAGE && b->kind == CTC_ANNOTATION_COVERAGE &&
           g_str_equal(a->series_uid, b->series_uid) && g_str_equal(a->wall_key, b->wall_key) &&
           a->sample_count == b->sample_count;
}

static void unite_coverage(CtcAnnotation *coverage, const CtcAnnotation *other)
{
    size_t size = 0;
    uint8_t *bits = g_bytes_unref_to_data(coverage->seen, &size);
    const uint8_t *other_bits = g_bytes_get_data(other->seen, nullptr);
    for (size_t i = 0; i < size; i++)
        bits[i] |= other_bits[i];
    coverage->seen = g_bytes_new_take(bits, size);
}

void ctc_annotations_merge_element(GPtrArray *annotations, const CtcAnnotation *annotation)
{
    for (guint i = 0; i < annotations->len; i++)
        if (cover_same_wall(annotations->pdata[i], annotation)) {
            unite_coverage(annotations->pdata[i], annotation);
            return;
        }
    /* A copy of a series has its own coverage, even if that began as the same record. */
    if (annotation->kind == CTC_ANNOTATION_COVERAGE ||
        ctc_annotations_find_by_id(annotations, annotation->id) == nullptr)
        g_ptr_array_add(annotations, ctc_annotation_copy(annotation));
}

void ctc_annotations_merge_all(GPtrArray *annotations, const GPtrArray *others)
{
    for (guint i = 0; i < others->len; i++)
        ctc_annotations_merge_element(annotations, others->pdata[i]);
}
