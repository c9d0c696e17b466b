#include "Engine/Dicom/omission.h"

/* Limits the message for a series whose omitted images have scattered numbers. */
constexpr int MAX_LISTED_RANGES = 20;

static const char *const CAUSE_LABELS[CTC_OMISSION_CAUSE_COUNT] = {
    [CTC_OMISSION_NOT_A_SLICE] = "Scout, capture, report page or not in Hounsfield units",
    [CTC_OMISSION_NOT_AXIAL] = "Not axial",
    [CTC_OMISSION_DUPLICATE] = "Copy of another image",
    [CTC_OMISSION_REPEATED_LOCATION] = "At the location of another image",
    [CTC_OMISSION_OUTSIDE_SCAN] = "Not part of a scan",
    [CTC_OMISSION_BLANK] = "Blank",
    [CTC_OMISSION_IMPLAUSIBLE] = "Implausible Hounsfield values",
    [CTC_OMISSION_DISCONTINUOUS] = "Unlike the adjacent slices",
};

GArray *ctc_omissions_new(void)
{
    return g_array_new(false, false, sizeof(CtcOmission));
}

void ctc_omissions_append(GArray *omissions, CtcOmissionCause cause, const CtcSlice *slice)
{
    g_array_append_vals(omissions, &(CtcOmission){cause, slice->frame > 0 ? slice->frame : slice->instance_number}, 1);
}

int ctc_omissions_count_cause(const GArray *omissions, CtcOmissionCause cause)
{
    int count = 0;
    for (guint i = 0; i < omissions->len; i++)
        count += g_array_index(omissions, CtcOmission, i).cause == cause;
    return count;
}

static int compare_numbers(const void *first, const void *second)
{
    int a = *(const int *)first, b = *(const int *)second;
    return (a > b) - (a < b);
}

/* Appends the sorted `numbers` in the form "3, 7-9". */
static void append_ranges(GString *text, const int *numbers, int count)
{
    for (int first = 0, range_count = 0; first < count; range_count++) {
        if (range_count == MAX_LISTED_RANGES) {
            g_string_append_printf(text, " and %d more", count - first);
            return;
        }
        int last = first;
        while (last + 1 < count && (int64_t)numbers[last + 1] - numbers[last] <= 1)
            last++;
        g_string_append_printf(text, "%s%d", first > 0 ? ", " : "", numbers[first]);
        if (numbers[last] != numbers[first])
            g_string_append_printf(text, "-%d", numbers[last]);
        first = last + 1;
    }
}

char *ctc_omissions_format_message(const GArray *omissions)
{
    GString *text = g_string_new(nullptr);
    g_string_printf(text, "%u %s left out.", omissions->len,
                    omissions->len == 1 ? "image of the series was" : "images of the series were");
    g_autofree int *numbers = g_new(int, omissions->len);
    for (int cause = CTC_OMISSION_NONE + 1; cause < CTC_OMISSION_CAUSE_COUNT; cause++) {
        int count = 0;
        for (guint i = 0; i < omissions->len; i++)
            if ((int)g_array_index(omissions, CtcOmission, i).cause == cause)
                numbers[count++] = g_array_index(omissions, CtcOmission, i).image_number;
        if (count == 0)
            continue;
        qsort(numbers, count, sizeof *numbers, compare_numbers);
        g_string_append_printf(text, " %s: image%s ", CAUSE_LABELS[cause], count == 1 ? "" : "s");
        append_ranges(text, numbers, count);
        g_string_append_c(text, '.');
    }
    return g_string_free(text, false);
}
