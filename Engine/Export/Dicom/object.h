/* The attributes shared by all DICOM objects that the engine derives from a study. */
#pragma once

#include "Engine/Dicom/dataset.h"
#include "Engine/Dicom/slice.h"
#include "Engine/Model/object_names.h"

G_BEGIN_DECLS

typedef struct {
    const char *class_uid, *modality, *series_description;
    CtcSeriesNumber series_number;
} CtcObjectDescriptor;

/**
 * Returns the first instance of a new series as @descriptor specifies, dated now. The patient, study and character set
 * attributes are copied from @source byte for byte. The caller frees the result.
 */
[[nodiscard]] CtcDataSet *ctc_object_new(const CtcObjectDescriptor *descriptor, const CtcDataSet *source);

/** Writes @object to @file_name in @directory, and frees it in any case. Returns false and sets @error on failure. */
[[nodiscard]] bool ctc_object_write_and_free(CtcDataSet *object, const char *directory, const char *file_name,
                                             GError **error);

typedef struct {
    const char *class_uid, *instance_uid;
    int frame; /* from 1; 0 in a single-frame image */
} CtcImageReference;

/** Returns a reference to the image of @slice, which owns the strings. */
static inline CtcImageReference ctc_slice_get_reference(const CtcSlice *slice)
{
    return (CtcImageReference){slice->class_uid.text, slice->instance_uid.text, slice->frame};
}

/** Appends an item that references @image to @sequence in @dataset. Returns the item, which @dataset owns. */
CtcDataSet *ctc_dataset_append_image_reference(CtcDataSet *dataset, CtcTag sequence, CtcImageReference image);

/**
 * Sets the Image Pixel module of @object to the unsigned @pixels, with @columns, @rows and @bits_per_sample.
 * @samples_per_pixel is 1 for grayscale or 3 for RGB.
 */
void ctc_object_set_pixels(CtcDataSet *object, int columns, int rows, int samples_per_pixel, int bits_per_sample,
                           const GByteArray *pixels);

G_END_DECLS
