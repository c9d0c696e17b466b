/* The bends that delimit the colon's segments, found from its path alone. Each landmark is the index of a sphere in
 * the path, which must not be empty. */
#pragma once

#include "Engine/Centerline/colon_path.h"

G_BEGIN_DECLS

typedef struct {
    int splenic, hepatic; /* -1 if the path does not include the flexure */
} CtcFlexures;

/** Returns the splenic and hepatic flexures of @colon_path. */
CtcFlexures ctc_landmarks_find_flexures(const CtcColonPath *colon_path);

/** Returns whether @colon_path passes its highest bend on the right before the splenic flexure. */
bool ctc_landmarks_has_reversed_flexures(const CtcColonPath *colon_path);

/** Returns the junction of the sigmoid and descending colon in @colon_path, between the indices @from and @splenic. */
int ctc_landmarks_find_left_iliac_bend(const CtcColonPath *colon_path, int from, int splenic);

/** Returns whether @colon_path starts low in the pelvis, near the midline and not far anterior. */
bool ctc_colon_path_starts_in_rectum(const CtcColonPath *colon_path);

/** Returns whether @colon_path descends far enough after the hepatic flexure to reach the cecum. */
bool ctc_colon_path_ends_in_cecum(const CtcColonPath *colon_path);

G_END_DECLS
