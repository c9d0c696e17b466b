/* Selects and orders the components of bowel that form the colon. */
#pragma once

#include "Engine/Centerline/components.h"
#include "Engine/Lumen/body.h"

G_BEGIN_DECLS

typedef struct {
    const CtcComponent *component;
    bool reversed; /* the chain enters the component at its last sphere */
} CtcChainLink;

/**
 * Returns a new array of CtcChainLink from the rectum to the cecum. The links point into @components, which were
 * found in @mask and must not be empty. @body gives the anatomical directions.
 */
[[nodiscard]] GArray *ctc_find_chain(const GPtrArray *components, const CtcMask *mask, const CtcBody *body);

G_END_DECLS
