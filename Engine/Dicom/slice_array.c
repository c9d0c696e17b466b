#include "Engine/Dicom/slice_array.h"

#include <string.h>

#define COMPARE_VALUES(a, b) (((a) > (b)) - ((a) < (b)))

GArray *ctc_slices_new(void)
{
    return g_array_new(false, false, sizeof(CtcSlice));
}

int ctc_slices_compare_numbers(const void *first, const void *second)
{
    const CtcSlice *a = first, *b = second;
    int order = COMPARE_VALUES(a->instance_number, b->instance_number);
    if (order == 0)
        order = strcmp(a->instance_uid.text, b->instance_uid.text);
    return order != 0 ? order : COMPARE_VALUES(a->frame, b->frame);
}

int ctc_slices_compare_locations(const void *first, const void *second)
{
    const CtcSlice *a = first, *b = second;
    return a->location_mm != b->location_mm ? COMPARE_VALUES(a->location_mm, b->location_mm)
                                            : ctc_slices_compare_numbers(a, b);
}

bool ctc_slices_repeat_location(const GArray *slices, int index)
{
    return index > 0 && index < (int)slices->len &&
           ctc_slices_get_element(slices, index)->location_mm -
                   ctc_slices_get_element(slices, index - 1)->location_mm <=
               CTC_LOCATION_TOLERANCE_MM;
}

guint ctc_slices_count_repeated_locations(const GArray *slices)
{
    guint count = 0;
    for (int i = 1; i < (int)slices->len; i++)
        count += ctc_slices_repeat_location(slices, i);
    return count;
}
