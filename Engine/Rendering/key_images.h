/* Renders the key images of a reported lesion. Like all rendered images, they contain no patient identifiers. */
#pragma once

#include "Engine/Image/volume.h"
#include "Engine/Rendering/image.h"

G_BEGIN_DECLS

constexpr int CTC_KEY_IMAGE_COUNT = 4;

/** Borrows all that it points to. */
typedef struct {
    const CtcVolume *scan; /* has at least the slices within ctc_compute_key_image_radius_mm() of center_mm */
    CtcVec3 gravity, center_mm;
    float diameter_mm;
    bool is_measured;      /* by the engine, which can therefore detect the lesion again */
    const char *view_path; /* the PNG of an endoluminal view that was rendered earlier; may be nullptr */
} CtcKeyImageSubject;

/** Returns the distance from its center within which the key images of a lesion with @diameter_mm need slices. */
float ctc_compute_key_image_radius_mm(float diameter_mm);

/**
 * Renders the key images of @subject: the whole axial slice, an axial and a coronal close-up, and the endoluminal view
 * or, if there is none, a sagittal close-up. The view is rendered only if view_path has no image of
 * CTC_VIEW_SIDE_PIXELS. Returns a new array that owns its CtcImage elements.
 */
[[nodiscard]] GPtrArray *ctc_render_key_images(const CtcKeyImageSubject *subject);

G_END_DECLS
