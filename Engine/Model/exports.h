/* The optional outputs of an analysis. Docs/command-line.md describes the files. */
#pragma once

#include <glib.h>
#include <stdint.h>

G_BEGIN_DECLS

typedef enum : uint8_t {
    CTC_EXPORT_MEASUREMENTS = 1 << 0, /* the marks as a Measurement Report that OHIF displays */
    CTC_EXPORT_KEY_IMAGES = 1 << 1,   /* a Secondary Capture of each marked lesion */
    CTC_EXPORT_SEG = 1 << 2,          /* the masks of the marks as a DICOM Segmentation */
    CTC_EXPORT_NIFTI = 1 << 3,        /* masks of the colon and the marks */
    CTC_EXPORT_PLY = 1 << 4,          /* the mesh of the wall */
    CTC_EXPORT_CSV = 1 << 5,          /* every proposal with its features */
} CtcExport;

G_END_DECLS
