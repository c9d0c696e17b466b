#include "Engine/Export/Dicom/location_images.h"

#include "Engine/Rendering/key_images.h"

/* The slices that the key images of one location need. */
typedef struct {
    CtcReportedLocation *location;
    float min_z_mm, max_z_mm;
} Slab;

static int compare_slabs(const void *first, const void *second)
{
    const Slab *a = first, *b = second;
    uintptr_t a_stack = (uintptr_t)a->location->stack, b_stack = (uintptr_t)b->location->stack;
    return a_stack != b_stack ? (a_stack > b_stack) - (a_stack < b_stack)
                              : (a->min_z_mm > b->min_z_mm) - (a->min_z_mm < b->min_z_mm);
}

static GPtrArray *render_location(const CtcReportedLocation *location, const CtcVolume *scan)
{
    const CtcKeyImageSubject subject = {
        .scan = scan,
        .gravity = ctc_position_get_gravity(ctc_stack_get_slice(location->stack, 0)->position),
        .center_mm = location->center_mm,
        .diameter_mm = (float)location->lesion->diameter_mm,
        .is_measured = !isnan(location->reported->observation->measurement.height_mm),
        .view_path = location->view_path,
    };
    return ctc_render_key_images(&subject);
}

/* Renders the locations of the @count @slabs of one stack, which overlap and end at @max_z_mm. */
static void render_slabs(const Slab *slabs, guint count, float max_z_mm)
{
    CtcVec3 center_mm = slabs->location->center_mm;
    center_mm.z = (slabs->min_z_mm + max_z_mm) / 2;
    g_autoptr(CtcVolume) scan = ctc_stack_read_near(slabs->location->stack, center_mm, max_z_mm - center_mm.z, nullptr);
    if (scan == nullptr) {
        /* An unreadable slice must not cost the key images of lesions that do not need it. */
        for (guint i = 0; count > 1 && i < count; i++)
            render_slabs(&slabs[i], 1, slabs[i].max_z_mm);
        return;
    }
#pragma omp parallel for schedule(dynamic) if (count > 1)
    for (guint i = 0; i < count; i++)
        slabs[i].location->key_images = render_location(slabs[i].location, scan);
}

void ctc_render_location_images(GArray *locations)
{
    g_autoptr(GArray) slabs = g_array_new(false, false, sizeof(Slab));
    for (guint i = 0; i < locations->len; i++) {
        CtcReportedLocation *location = &g_array_index(locations, CtcReportedLocation, i);
        float radius_mm = ctc_compute_key_image_radius_mm((float)location->lesion->diameter_mm);
        Slab slab = {location, location->center_mm.z - radius_mm, location->center_mm.z + radius_mm};
        g_array_append_val(slabs, slab);
    }
    g_array_sort(slabs, compare_slabs);
    for (guint first = 0, count = 0; first < slabs->len; first += count) {
        const Slab *group = &g_array_index(slabs, Slab, first);
        float max_z_mm = group->max_z_mm;
        for (count = 1; first + count < slabs->len && group[count].location->stack == group->location->stack &&
                        group[count].min_z_mm <= max_z_mm;
             count++)
            max_z_mm = ctc_max(max_z_mm, group[count].max_z_mm);
        render_slabs(group, count, max_z_mm);
    }
}
