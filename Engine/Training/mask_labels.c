#include "Engine/Training/mask_labels.h"

#include <string.h>

#include "Engine/Dicom/mask_file.h"
#include "Engine/Image/directions.h"

/* The largest width along this many directions is within 1% of the longest chord. */
constexpr int DIRECTION_COUNT = 256;
constexpr float MIN_DIAMETER_MM = 1;

static guint hash_voxel(const void *key)
{
    const CtcMaskVoxel *voxel = key;
    guint hash = voxel->value;
    for (int axis = 0; axis < 3; axis++)
        hash = hash * 2053 + voxel->index[axis];
    return hash;
}

static gboolean is_same_voxel(const void *first, const void *second)
{
    const CtcMaskVoxel *a = first, *b = second;
    return a->value == b->value && memcmp(a->index, b->index, sizeof a->index) == 0;
}

/* Moves the 26-connected component of @seed from the set @unvisited to a new array, which is empty if it is absent. */
static GPtrArray *take_component(GHashTable *unvisited, const CtcMaskVoxel *seed)
{
    GPtrArray *component = g_ptr_array_new();
    void *found = nullptr;
    if (g_hash_table_steal_extended(unvisited, seed, &found, nullptr))
        g_ptr_array_add(component, found);
    for (guint i = 0; i < component->len; i++)
        for (int neighbor = 0; neighbor < 27; neighbor++) {
            CtcMaskVoxel key = *(const CtcMaskVoxel *)component->pdata[i];
            for (int axis = 0, digits = neighbor; axis < 3; axis++, digits /= 3)
                key.index[axis] += digits % 3 - 1;
            if (g_hash_table_steal_extended(unvisited, &key, &found, nullptr))
                g_ptr_array_add(component, found);
        }
    return component;
}

static CtcVec3 get_point_mm(const GPtrArray *voxels, guint index)
{
    return ((const CtcMaskVoxel *)voxels->pdata[index])->point_mm;
}

static CtcVec3 compute_centroid_mm(const GPtrArray *voxels)
{
    double x = 0, y = 0, z = 0;
    for (guint i = 0; i < voxels->len; i++) {
        x += get_point_mm(voxels, i).x;
        y += get_point_mm(voxels, i).y;
        z += get_point_mm(voxels, i).z;
    }
    return ctc_make_vec3(x / voxels->len, y / voxels->len, z / voxels->len);
}

static float compute_diameter_mm(const GPtrArray *voxels)
{
    float diameter_mm = MIN_DIAMETER_MM;
    for (int k = 0; k < DIRECTION_COUNT && diameter_mm <= CTC_MAX_LESION_SIZE_MM; k++) {
        CtcVec3 direction = ctc_get_fibonacci_direction(k, 2 * DIRECTION_COUNT);
        float min_mm = INFINITY, max_mm = -INFINITY;
        for (guint i = 0; i < voxels->len; i++) {
            float projection_mm = ctc_vec3_dot(get_point_mm(voxels, i), direction);
            min_mm = ctc_min(min_mm, projection_mm);
            max_mm = ctc_max(max_mm, projection_mm);
        }
        diameter_mm = ctc_max(diameter_mm, max_mm - min_mm);
    }
    return diameter_mm;
}

/* Returns a GPtrArray of CtcMaskVoxel for each lesion of @mask. */
static GPtrArray *split_lesions(const CtcMaskFile *mask, bool is_one_lesion)
{
    g_autoptr(GHashTable) unvisited = g_hash_table_new(hash_voxel, is_same_voxel);
    for (guint i = 0; i < mask->voxels->len; i++)
        g_hash_table_add(unvisited, &g_array_index(mask->voxels, CtcMaskVoxel, i));
    GPtrArray *lesions = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < mask->voxels->len; i++) {
        GPtrArray *component = take_component(unvisited, &g_array_index(mask->voxels, CtcMaskVoxel, i));
        if (component->len == 0)
            g_ptr_array_unref(component);
        else if (is_one_lesion && lesions->len > 0)
            g_ptr_array_extend_and_steal(lesions->pdata[0], component);
        else
            g_ptr_array_add(lesions, component);
    }
    return lesions;
}

static CtcLabel *append_copy(GArray *labels, const CtcLabel *label, const CtcMaskFile *mask)
{
    CtcLabel copy = ctc_label_copy(label);
    if (copy.series_uid == nullptr && copy.position == CTC_POSITION_UNKNOWN && mask->series_uid.text[0] != '\0')
        copy.series_uid = g_strdup(mask->series_uid.text);
    g_array_append_val(labels, copy);
    return &g_array_index(labels, CtcLabel, labels->len - 1);
}

bool ctc_labels_append_mask(GArray *labels, const CtcLabel *label, GError **error)
{
    g_autoptr(CtcMaskFile) mask = ctc_mask_file_read(label->mask_path, label->mask_value, error);
    if (mask == nullptr)
        return false;
    bool is_one_lesion = label->lesion_name != nullptr || label->diameter_mm > 0;
    g_autoptr(GPtrArray) lesions = split_lesions(mask, is_one_lesion);
    const char *error_message = lesions->len == 0 && is_one_lesion ? "has no voxel of the row's lesion" : nullptr;
    guint initial_count = labels->len;
    if (lesions->len == 0)
        append_copy(labels, label, mask)->kind =
            label->kind == CTC_LABEL_LESION ? CTC_LABEL_NEGATIVE : CTC_LABEL_PARTIAL;
    for (guint i = 0; i < lesions->len; i++) {
        CtcLabel *lesion = append_copy(labels, label, mask);
        lesion->has_point = true;
        lesion->point_mm = compute_centroid_mm(lesions->pdata[i]);
        float diameter_mm = compute_diameter_mm(lesions->pdata[i]);
        static_assert(CTC_MAX_LESION_SIZE_MM == 300, "update the limit in the message below");
        if (diameter_mm > CTC_MAX_LESION_SIZE_MM)
            error_message = "has a lesion above the limit of 300 mm: select the lesions with MaskValue";
        if (lesion->diameter_mm == 0)
            lesion->diameter_mm = diameter_mm;
    }
    if (error_message == nullptr)
        return true;
    g_array_set_size(labels, initial_count);
    g_propagate_error(error, ctc_file_error_new(CTC_ERROR_FAILED, label->mask_path, error_message));
    return false;
}
