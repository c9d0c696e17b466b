/* A stack as a source of slices. Slices that lie on the stack's grid are read from their files whenever they are
 * needed; only a NIfTI file or a stack that must be resampled is held in memory. */
#pragma once

#include "Engine/Dicom/stack.h"
#include "Engine/Image/slice_source.h"

G_BEGIN_DECLS

typedef struct CtcStackSource CtcStackSource;

/**
 * Returns a new source of the slices of ctc_stack_read(@stack), or nullptr with @error as that does. It borrows @stack
 * and @profiles. Unless @profiles is nullptr, each slice sets its element no later than when it is first read.
 */
[[nodiscard]] CtcStackSource *ctc_stack_source_new(const CtcStack *stack, CtcSliceProfile *profiles, GError **error);

/**
 * As ctc_stack_source_new() for ctc_stack_read_available(@stack). Only the slices of the grid from @first_z to @end_z
 * (exclusive) that are not missing may be read, and a damaged slice outside that range may not be marked as missing.
 */
[[nodiscard]] CtcStackSource *ctc_stack_source_new_available(const CtcStack *stack, int first_z, int end_z,
                                                             GError **error);
void ctc_stack_source_free(CtcStackSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcStackSource, ctc_stack_source_free)

/** Returns the slices of @source, which owns them. A slice whose file has become unreadable has arbitrary voxels. */
const CtcSliceSource *ctc_stack_source_get_slices(const CtcStackSource *source);

/** Returns false with @error if a file had become unreadable when a slice of @source was read. */
[[nodiscard]] bool ctc_stack_source_check(const CtcStackSource *source, GError **error);

G_END_DECLS
