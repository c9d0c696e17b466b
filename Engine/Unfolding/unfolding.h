/* The colon's wall laid flat, as one image from the rectum to the cecum. Docs/unfolded.md describes the method. */
#pragma once

#include "Engine/Model/centerline.h"
#include "Engine/Rendering/triangle_mesh.h"

G_BEGIN_DECLS

/* The rows span the circumference once, so the last is adjacent to the first. */
constexpr int CTC_UNFOLDED_ROW_COUNT = 512;
constexpr int CTC_UNFOLDED_MAX_COLUMN_COUNT = 32000;

/* Only the pixels whose column and row are multiples of this have their point stored. */
constexpr int CTC_UNFOLDED_POINT_STEP = 2;
constexpr int CTC_UNFOLDED_POINT_ROW_COUNT = CTC_UNFOLDED_ROW_COUNT / CTC_UNFOLDED_POINT_STEP;
/* The low bits of a pixel's attributes are its height, as in CtcRelief, in this many levels. */
constexpr int CTC_UNFOLDED_HEIGHT_LEVEL_COUNT = 32;
constexpr float CTC_UNFOLDED_MIN_HEIGHT_MM = -0.5f;
constexpr float CTC_UNFOLDED_HEIGHT_STEP_MM = 3.0f / CTC_UNFOLDED_HEIGHT_LEVEL_COUNT;
/* The high bits are the flags of CtcMeshPoint, shifted left by this. */
constexpr int CTC_UNFOLDED_FLAG_SHIFT = 2;

typedef struct {
    uint8_t brightness; /* 0 where there is no wall */
    uint8_t attributes;
} CtcUnfoldedPixel;

typedef enum : uint8_t {
    CTC_COLUMN_EMPTY,
    CTC_COLUMN_TUBE,
    CTC_COLUMN_CAP, /* a closed end, seen along the tube as a disk; it does not wrap around */
} CtcColumnKind;

typedef struct {
    CtcColumnKind kind;
    float distance_mm;      /* along the centerline, never descending; NAN in a component off the centerline */
    float circumference_mm; /* the length that CTC_UNFOLDED_ROW_COUNT pixels stand for; 0 in an empty column */
} CtcUnfoldedColumn;

/** A point that stands for a constant area of wall. */
typedef struct {
    CtcVec3 point_mm, normal;
    float scale;     /* pixels per mm in the direction of least magnification; 0 if the image does not show it */
    int column, row; /* of its pixel; the column is -1 if its component was not unfolded */
} CtcWallSample;

typedef struct {
    GArray *columns; /* CtcUnfoldedColumn */
    GArray *pixels;  /* CtcUnfoldedPixel, column by column */
    GArray *points;  /* CtcVec3 in mm, column by column; undefined where there is no wall */
    GArray *samples; /* CtcWallSample; their points depend only on the mesh */
} CtcUnfolding;

/**
 * Returns the new unfolding of @mesh along @centerline, or nullptr with @error set if it has too many columns. Its
 * tasks run on the threads of the caller's OpenMP parallel region, or else of one that it opens.
 */
[[nodiscard]] CtcUnfolding *ctc_unfolding_new(const CtcTriangleMesh *mesh, const CtcStoredCenterline *centerline,
                                              GError **error);
void ctc_unfolding_free(CtcUnfolding *unfolding);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcUnfolding, ctc_unfolding_free)

/** Returns the pixel of @unfolding at @column and @row, without a bounds check. */
static inline CtcUnfoldedPixel *ctc_unfolding_get_pixel(const CtcUnfolding *unfolding, int column, int row)
{
    return &g_array_index(unfolding->pixels, CtcUnfoldedPixel, (size_t)column * CTC_UNFOLDED_ROW_COUNT + row);
}

/** Returns the point of @unfolding at @column and @row, rounded down to CTC_UNFOLDED_POINT_STEP, unchecked. */
static inline CtcVec3 *ctc_unfolding_get_point(const CtcUnfolding *unfolding, int column, int row)
{
    return &g_array_index(unfolding->points, CtcVec3,
                          (size_t)(column / CTC_UNFOLDED_POINT_STEP) * CTC_UNFOLDED_POINT_ROW_COUNT +
                              row / CTC_UNFOLDED_POINT_STEP);
}

G_END_DECLS
