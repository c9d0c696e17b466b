/* Screens seeds with the wall map, so that a surface is fitted only where the classifiers could mark it. */
#pragma once

#include "Engine/Candidates/seeds.h"
#include "Engine/WallMap/wall_map.h"

G_BEGIN_DECLS

/** Appends each CtcSeed of @seeds to @dismissed if @map rules out a lesion around it, and otherwise to @retained. */
void ctc_screen_seeds(const GArray *seeds, const CtcWallMap *map, GArray *retained, GArray *dismissed);

G_END_DECLS
