/* The codec of annotations. A stored annotation has the members of the action that added it, and those of its series.
 */
#pragma once

#include "Engine/Base/json_reader.h"
#include "Engine/Review/context.h"

G_BEGIN_DECLS

/** The maximum number of characters of an annotation's text. */
constexpr long CTC_MAX_ANNOTATION_TEXT_LENGTH = 500;

/** Returns a new JSON array for @annotations (CtcAnnotation) as a review stores them. */
[[nodiscard]] json_t *ctc_annotations_to_json(const GPtrArray *annotations);

/** Decodes the array at @array, which receives any error. The caller owns the result, also after an error. */
[[nodiscard]] GPtrArray *ctc_annotations_read_json(const CtcJsonReader *array);

/**
 * Decodes the members that an action gives for an annotation of @kind from @reader, which receives any error. The
 * result has no id and no series. The caller frees it, also after an error.
 */
[[nodiscard]] CtcAnnotation *ctc_annotation_read_content(const CtcJsonReader *reader, CtcAnnotationKind kind);

/** Returns a new JSON object with the view's members Bookmarks, Snapshots, CenterlineCorrections and Coverage. */
[[nodiscard]] json_t *ctc_annotation_views_to_json(const CtcReviewContext *context);

G_END_DECLS
