/* A reader's work on one series that is not a lesion. It follows that series, as a lesion's observation does. */
#pragma once

#include "Engine/Model/centerline_correction.h"
#include "Engine/Model/study_result.h"

G_BEGIN_DECLS

typedef enum : uint8_t {
    CTC_ANNOTATION_BOOKMARK,
    CTC_ANNOTATION_SNAPSHOT, /* an image for the report, and the only kind that a signature covers */
    CTC_ANNOTATION_CENTERLINE_CORRECTION,
    CTC_ANNOTATION_COVERAGE, /* the wall that has been displayed */
} CtcAnnotationKind;

extern const CtcNameTable CTC_ANNOTATION_KIND_NAMES;

/** The buffer size of a wall key: the first 16 hexadecimal digits of the SHA-256 digest of a series' wall.bin. */
constexpr size_t CTC_WALL_KEY_SIZE = 17;

/** The camera of the 3D view, in patient coordinates. */
typedef struct {
    CtcVec3 position_mm, direction, up;
} CtcAnnotationCamera;

/** Owns all that it points to. The members that its kind does not use are zero. */
typedef struct {
    CtcAnnotationKind kind;
    char *id; /* a UUID */
    char *series_uid;
    char *pixel_checksum; /* nullptr if the series had not been analyzed */
    CtcPosition position;
    CtcVec3 point_mm; /* all but coverage */

    /* Bookmark and snapshot */
    char *text; /* may be "" */
    bool has_camera;
    CtcAnnotationCamera camera;

    /* Snapshot */
    GBytes *image; /* JPEG */
    int width, height;

    /* Centerline correction */
    CtcCorrectionKind correction_kind;
    CtcSegment segment;

    /* Coverage */
    char wall_key[CTC_WALL_KEY_SIZE];
    int sample_count; /* of the wall; each sample stands for an equal area */
    GBytes *seen;     /* sample i is the bit 1 << (i & 7) of the byte i >> 3 */
} CtcAnnotation;

/** Returns a deep copy of @annotation, which the caller frees. */
[[nodiscard]] CtcAnnotation *ctc_annotation_copy(const CtcAnnotation *annotation);
void ctc_annotation_free(CtcAnnotation *annotation);

/** Returns the index of the series of @annotation in @result, or -1 if the images are no longer there. */
int ctc_annotation_find_series(const CtcAnnotation *annotation, const CtcStudyResult *result);

/** Returns a new, empty array that owns CtcAnnotation elements. */
[[nodiscard]] GPtrArray *ctc_annotations_new(void);

/** Returns a deep copy of @annotations, which the caller owns. */
[[nodiscard]] GPtrArray *ctc_annotations_copy(const GPtrArray *annotations);

/** Returns a new array that owns a copy of each of @annotations that has @kind. */
[[nodiscard]] GPtrArray *ctc_annotations_select_kind(const GPtrArray *annotations, CtcAnnotationKind kind);

/** Returns the element of @annotations with @id, or nullptr. */
CtcAnnotation *ctc_annotations_find_by_id(const GPtrArray *annotations, const char *id);

/**
 * Adds a copy of @annotation to @annotations, unless they have one with its id. Coverage of a wall that they already
 * cover is united with theirs.
 */
void ctc_annotations_merge_element(GPtrArray *annotations, const CtcAnnotation *annotation);

/** Calls ctc_annotations_merge_element() for @annotations and each element of @others. */
void ctc_annotations_merge_all(GPtrArray *annotations, const GPtrArray *others);

G_END_DECLS
