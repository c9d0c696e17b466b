/* Groups the images of one series into stacks. */
#pragma once

#include "Engine/Dicom/header.h"
#include "Engine/Dicom/stack.h"

G_BEGIN_DECLS

/**
 * Appends to @stacks a new CtcStack for each scan in @images (CtcImage pointers), or one stack with an `error` if
 * there is no scan. Each stack lists the images that are in no stack as its `omissions`. It reads the pixels of a
 * few slices, to tell one scan from two whose slices interleave.
 */
void ctc_group_series(const GPtrArray *images, GPtrArray *stacks);

/**
 * If many of @stacks, the CtcStack of one study, have only a few slices each and together cover a trunk, fails the
 * first of them. An anonymizer that gives each image a new series UID causes that, and each would be skipped.
 */
void ctc_reject_scattered_scan(const GPtrArray *stacks);

G_END_DECLS
