/* Extracts the colon wall as a quad mesh. The structs have the layout of wall.bin (Docs/viewer-files.md). */
#pragma once

#include "Engine/Rendering/wall.h"

G_BEGIN_DECLS

constexpr int CTC_WALL_BLOCK_CELLS = 32;
constexpr int CTC_WALL_STEPS_PER_CELL = 8; /* the quantization of a vertex position */

/* Bits of CtcWallVertex.flags. Bits 0 to 2 are set if the vertex owns a quad perpendicular to that axis. */
constexpr int CTC_WALL_REVERSED = 0x08;       /* the winding order of those quads is reversed */
constexpr int CTC_WALL_UNDER_FLUID = 0x10;    /* under tagged fluid */
constexpr int CTC_WALL_UNTAGGED_FLUID = 0x20; /* on the level of untagged fluid, and so not wall */

typedef struct {
    int32_t corner[3];
    uint32_t vertex_count;
} CtcWallBlock;

typedef struct {
    uint8_t position[3];
    int8_t normal[3];
    uint8_t flags;
} CtcWallVertex;

typedef struct {
    CtcGrid grid;
    GArray *blocks;   /* CtcWallBlock */
    GArray *vertices; /* CtcWallVertex, in the order of their blocks */
} CtcWallSurface;

/** Returns a new surface without blocks on @grid. */
[[nodiscard]] CtcWallSurface *ctc_wall_surface_new_empty(const CtcGrid *grid);

/** Returns the new surface of @wall. */
[[nodiscard]] CtcWallSurface *ctc_wall_surface_new(const CtcWall *wall);

/** Returns the new surface between the gas and the tagged fluid of @lumen, before cleansing. It faces the gas. */
[[nodiscard]] CtcWallSurface *ctc_wall_surface_new_tagged_fluid(const CtcLumen *lumen);

void ctc_wall_surface_free(CtcWallSurface *surface);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcWallSurface, ctc_wall_surface_free)

G_END_DECLS
