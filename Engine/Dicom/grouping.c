#include "Engine/Dicom/grouping.h"

#include "Engine/Dicom/run_merging.h"
#include "Engine/Dicom/sampling.h"
#include "Engine/Dicom/scan_separation.h"

/* A slice more than 41 degrees off the axial plane is a reformat; gantries tilt by 30 at most. */
constexpr float MIN_AXIAL_COSINE = 0.75f;
/* The spot images of a CT-guided intervention are also many short series, but have fewer locations and a shorter span.
 */
constexpr guint MIN_SCATTERED_LOCATIONS = 32;
constexpr float MIN_SCATTERED_SPAN_MM = 150;

static GPtrArray *groups_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
}

/* Takes ownership of `error`. */
static void set_stack_error(CtcStack *stack, GError *error)
{
    g_clear_error(&stack->error);
    stack->error = error;
}

static bool has_same_geometry(const CtcSlice *a, const CtcSlice *b)
{
    return ctc_slices_have_same_sampling(a, b) && a->position == b->position;
}

static bool has_same_acquisition(const CtcSlice *a, const CtcSlice *b)
{
    return a->acquisition_number == b->acquisition_number && ctc_slices_have_same_reconstruction(a, b) &&
           ctc_slices_have_same_frame_of_reference(a, b);
}

/* Returns the equivalence classes of `slices`. The groups, and the slices in each, keep their order. */
static GPtrArray *partition_slices(const GArray *slices, bool (*is_equivalent)(const CtcSlice *, const CtcSlice *))
{
    GPtrArray *groups = groups_new();
    for (guint i = 0; i < slices->len; i++) {
        guint g = 0;
        while (g < groups->len &&
               !is_equivalent(ctc_slices_get_element((GArray *)groups->pdata[g], 0), ctc_slices_get_element(slices, i)))
            g++;
        if (g == groups->len)
            g_ptr_array_add(groups, ctc_slices_new());
        g_array_append_vals(groups->pdata[g], ctc_slices_get_element(slices, i), 1);
    }
    return groups;
}

static bool is_duplicate(const CtcSlice *a, const CtcSlice *b)
{
    return a->fingerprint == b->fingerprint || (a->frame == b->frame && a->instance_uid.text[0] != '\0' &&
                                                g_str_equal(a->instance_uid.text, b->instance_uid.text));
}

/* Sorts `slices` by location and removes all but the first at each location, or with `only_duplicates` just the
 * duplicates, and appends them to `omissions`. */
static void remove_repeated_locations(GArray *slices, bool only_duplicates, GArray *omissions)
{
    g_array_sort(slices, ctc_slices_compare_locations);
    guint retained_count = 0, location_start = 0;
    for (guint i = 0; i < slices->len; i++) {
        if (ctc_slices_get_element(slices, i)->location_mm -
                ctc_slices_get_element(slices, location_start)->location_mm >
            CTC_LOCATION_TOLERANCE_MM)
            location_start = retained_count;
        bool duplicate = false;
        for (guint k = location_start; k < retained_count && !duplicate; k++)
            duplicate = is_duplicate(ctc_slices_get_element(slices, k), ctc_slices_get_element(slices, i));
        if (location_start == retained_count || (only_duplicates && !duplicate))
            *ctc_slices_get_element(slices, retained_count++) = *ctc_slices_get_element(slices, i);
        else
            ctc_omissions_append(omissions, duplicate ? CTC_OMISSION_DUPLICATE : CTC_OMISSION_REPEATED_LOCATION,
                                 ctc_slices_get_element(slices, i));
    }
    g_array_set_size(slices, retained_count);
}

/* Splits `slices`, sorted by number, wherever the table reverses, and appends the parts to `runs`. If the numbers
 * are not in acquisition order, there are many short sweeps, and `slices` is appended unsplit. */
static void add_sweeps(GArray *slices, GPtrArray *runs)
{
    g_autoptr(GPtrArray) sweeps = groups_new();
    GArray *sweep = nullptr;
    for (guint i = 0; i < slices->len; i++) {
        bool reverses = sweep == nullptr;
        if (sweep != nullptr && sweep->len > 1) {
            float last_mm = ctc_slices_get_element(slices, i - 1)->location_mm,
                  step_mm = ctc_slices_get_element(slices, i)->location_mm - last_mm;
            reverses = fabsf(step_mm) < CTC_LOCATION_TOLERANCE_MM ||
                       step_mm * (last_mm - ctc_slices_get_element(sweep, 0)->location_mm) < 0;
        }
        if (reverses)
            g_ptr_array_add(sweeps, sweep = ctc_slices_new());
        g_array_append_vals(sweep, ctc_slices_get_element(slices, i), 1);
    }
    if (sweeps->len * CTC_MIN_SCAN_SLICES > slices->len)
        g_ptr_array_add(runs, g_array_ref(slices));
    else
        g_ptr_array_extend_and_steal(runs, g_steal_pointer(&sweeps));
}

/* Appends to `runs` the sweeps of each acquisition among `slices`, which have the same geometry. */
static void add_runs(GArray *slices, GPtrArray *runs, GArray *omissions)
{
    remove_repeated_locations(slices, true, omissions);
    g_array_sort(slices, ctc_slices_compare_numbers);
    g_autoptr(GPtrArray) acquisitions = partition_slices(slices, has_same_acquisition);
    for (guint i = 0; i < acquisitions->len; i++)
        add_sweeps(acquisitions->pdata[i], runs);
}

static void add_scans(const GArray *parallel_slices, GPtrArray *scans, GArray *omissions)
{
    g_autoptr(GPtrArray) geometries = partition_slices(parallel_slices, has_same_geometry);
    g_autoptr(GPtrArray) runs = groups_new();
    g_autoptr(GPtrArray) minor_runs = groups_new();
    for (guint g = 0; g < geometries->len; g++) {
        GArray *slices = geometries->pdata[g];
        ctc_slices_unify_sampling(ctc_slices_get_element(slices, 0), (int)slices->len);
        CtcSlice reference = *ctc_slices_get_element((GArray *)geometries->pdata[0], 0);
        for (guint i = 0; i < slices->len; i++)
            ctc_slices_get_element(slices, i)->location_mm =
                ctc_slice_compute_location(&reference, ctc_slices_get_element(slices, i)->origin_mm);
        add_runs(slices, slices->len >= CTC_MIN_SCAN_SLICES ? runs : minor_runs, omissions);
    }
    /* Stray slices come last, so that they do not displace slices of a scan. */
    g_ptr_array_extend_and_steal(runs, g_steal_pointer(&minor_runs));
    ctc_merge_runs(runs, scans, omissions);
}

/* Appends a stack for `scan` to `stacks`, or two if it consists of two acquisitions. */
static void add_scan_stacks(GArray *scan, GPtrArray *stacks, GArray *omissions)
{
    remove_repeated_locations(scan, true, omissions);
    bool is_repeated = ctc_slices_count_repeated_locations(scan) >= CTC_MIN_SCAN_SLICES;
    GArray *second = nullptr;
    GError *error = nullptr;
    bool is_valid = !is_repeated || ctc_split_repeated_scan(scan, &second, &error);
    remove_repeated_locations(scan, false, omissions);
    if (is_valid && second == nullptr)
        second = ctc_split_interleaved_scan(scan);
    CtcStack *stack = ctc_stack_new(g_array_ref(scan));
    if (!is_valid)
        set_stack_error(stack, error);
    g_ptr_array_add(stacks, stack);
    if (second != nullptr)
        g_ptr_array_add(stacks, ctc_stack_new(second));
}

static void add_stacks(GArray *slices, GPtrArray *stacks, GArray *omissions)
{
    g_array_sort(slices, ctc_slices_compare_numbers);
    g_autoptr(GPtrArray) orientations = partition_slices(slices, ctc_slices_are_parallel);
    g_autoptr(GPtrArray) scans = groups_new();
    for (guint i = 0; i < orientations->len; i++)
        add_scans(orientations->pdata[i], scans, omissions);
    GArray *longest = scans->pdata[0];
    for (guint i = 0; i < scans->len; i++)
        if (((GArray *)scans->pdata[i])->len > longest->len)
            longest = scans->pdata[i];
    for (guint i = 0; i < scans->len; i++) {
        GArray *scan = scans->pdata[i];
        if (scan == longest || scan->len >= CTC_MIN_SCAN_SLICES)
            add_scan_stacks(scan, stacks, omissions);
        else
            for (guint k = 0; k < scan->len; k++)
                ctc_omissions_append(omissions, CTC_OMISSION_OUTSIDE_SCAN, ctc_slices_get_element(scan, k));
    }
}

static GArray *select_axial_slices(const GPtrArray *images, GArray *omissions)
{
    GArray *slices = ctc_slices_new();
    for (guint i = 0; i < images->len; i++) {
        const CtcImage *image = images->pdata[i];
        if (image->kind == CTC_IMAGE_OTHER)
            ctc_omissions_append(omissions, CTC_OMISSION_NOT_A_SLICE, &image->slice);
        else if (image->kind != CTC_IMAGE_SLICE)
            continue;
        else if (fabsf(ctc_vec3_cross(image->slice.row_direction, image->slice.column_direction).z) < MIN_AXIAL_COSINE)
            ctc_omissions_append(omissions, CTC_OMISSION_NOT_AXIAL, &image->slice);
        else
            g_array_append_val(slices, image->slice);
    }
    return slices;
}

static const CtcImage *find_image_of_kind(const GPtrArray *images, CtcImageKind kind)
{
    for (guint i = 0; i < images->len; i++)
        if (((const CtcImage *)images->pdata[i])->kind == kind)
            return images->pdata[i];
    return nullptr;
}

static GError *build_not_axial_error(const CtcSlice *slice)
{
    CtcVec3 row = slice->row_direction, column = slice->column_direction;
    return g_error_new(CTC_ERROR, CTC_ERROR_NOT_CTC,
                       "The images are not axial slices: Image Orientation (Patient) (0020,0037) is "
                       "%.3g\\%.3g\\%.3g\\%.3g\\%.3g\\%.3g.",
                       row.x, row.y, row.z, column.x, column.y, column.z);
}

static CtcStack *build_error_stack(const GPtrArray *images, guint slice_count)
{
    CtcStack *stack = ctc_stack_new(ctc_slices_new());
    const CtcImage *other = find_image_of_kind(images, CTC_IMAGE_OTHER);
    if (slice_count > 0)
        stack->error = g_error_new(CTC_ERROR, CTC_ERROR_FAILED, "The series has %u slices; the limit is %d.",
                                   slice_count, CTC_MAX_SLICES);
    else if (other != nullptr)
        stack->error = g_error_new_literal(CTC_ERROR, CTC_ERROR_NOT_CTC, other->reason);
    else
        stack->error = build_not_axial_error(&((const CtcImage *)images->pdata[0])->slice);
    return stack;
}

/* Fails `stack` if most axial slices of its series form no scan, since the fragment that remains would be skipped. */
static void reject_fragment(CtcStack *stack)
{
    int stray_count = ctc_omissions_count_cause(stack->omissions, CTC_OMISSION_OUTSIDE_SCAN);
    if (stray_count < 2 * CTC_MIN_SCAN_SLICES || stray_count < (int)stack->slices->len)
        return;
    set_stack_error(stack,
                    g_error_new(CTC_ERROR, CTC_ERROR_FAILED,
                                "%d axial images form no scan: they repeat locations, or differ in Image Orientation "
                                "(Patient) (0020,0037), Pixel Spacing (0028,0030) or Patient Position (0018,5100).",
                                stray_count));
}

void ctc_group_series(const GPtrArray *images, GPtrArray *stacks)
{
    guint first = stacks->len;
    g_autoptr(GArray) omissions = ctc_omissions_new();
    g_autoptr(GArray) slices = select_axial_slices(images, omissions);
    if (slices->len > 0 && slices->len <= CTC_MAX_SLICES)
        add_stacks(slices, stacks, omissions);
    else
        g_ptr_array_add(stacks, build_error_stack(images, slices->len));

    const CtcImage *invalid = find_image_of_kind(images, CTC_IMAGE_INVALID), *first_image = images->pdata[0];
    for (guint i = first; i < stacks->len; i++) {
        CtcStack *stack = stacks->pdata[i];
        const CtcSlice *sample = stack->slices->len > 0 ? ctc_stack_get_slice(stack, 0) : &first_image->slice;
        stack->series_uid = sample->series_uid;
        stack->series_number = sample->series_number;
        g_array_append_vals(stack->omissions, omissions->data, omissions->len);
        reject_fragment(stack);
        if (invalid != nullptr)
            set_stack_error(stack, ctc_file_error_new(CTC_ERROR_FAILED, invalid->slice.path, invalid->reason));
    }
}

void ctc_reject_scattered_scan(const GPtrArray *stacks)
{
    g_autoptr(GArray) slices = ctc_slices_new();
    CtcStack *first = nullptr;
    guint stack_count = 0;
    for (guint i = 0; i < stacks->len; i++) {
        CtcStack *stack = stacks->pdata[i];
        if (stack->slices->len == 0 || stack->slices->len >= CTC_MIN_SCAN_SLICES)
            continue;
        g_array_append_vals(slices, stack->slices->data, stack->slices->len);
        first = stack_count++ == 0 ? stack : first;
    }
    g_array_sort(slices, ctc_slices_compare_locations);
    if (first == nullptr || slices->len - ctc_slices_count_repeated_locations(slices) < MIN_SCATTERED_LOCATIONS ||
        ctc_slices_get_element(slices, slices->len - 1)->location_mm - ctc_slices_get_element(slices, 0)->location_mm <
            MIN_SCATTERED_SPAN_MM)
        return;
    set_stack_error(first,
                    g_error_new(CTC_ERROR, CTC_ERROR_FAILED,
                                "%u axial slices are scattered over %u series. Give all images of a scan the same "
                                "Series Instance UID (0020,000E).",
                                slices->len, stack_count));
}
