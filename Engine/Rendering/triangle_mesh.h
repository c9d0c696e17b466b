/* The wall's surface as one indexed triangle mesh, in which the vertices that blocks share are merged. */
#pragma once

#include "Engine/Rendering/wall_surface.h"

G_BEGIN_DECLS

typedef struct {
    CtcVec3 point_mm;
    CtcVec3 normal; /* a unit vector into the lumen */
    uint8_t flags;  /* CTC_WALL_UNDER_FLUID and CTC_WALL_UNTAGGED_FLUID */
} CtcMeshPoint;

typedef struct {
    uint32_t points[3]; /* indices, counter-clockwise as seen from the lumen */
} CtcMeshTriangle;

typedef struct {
    GArray *points;    /* CtcMeshPoint */
    GArray *triangles; /* CtcMeshTriangle */
} CtcTriangleMesh;

/** Returns the new mesh of @surface. A quad that lacks a vertex, as in a damaged file, is omitted. */
[[nodiscard]] CtcTriangleMesh *ctc_triangle_mesh_new(const CtcWallSurface *surface);
void ctc_triangle_mesh_free(CtcTriangleMesh *mesh);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcTriangleMesh, ctc_triangle_mesh_free)

G_END_DECLS
