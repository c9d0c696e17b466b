/* Göktürk 2001, section 2.2: vector quantization reduces a proposal's sections to one signature. */
#pragma once

#include "Engine/Sections/sections.h"

G_BEGIN_DECLS

constexpr int CTC_SIGNATURE_BIN_COUNT = 32;

/* A vector is standardized as (feature - mean) * scale, and the centers are in those units. Model files store this
 * struct's bytes, so it holds only floats. */
typedef struct {
    float mean[CTC_TRIPLE_FEATURE_COUNT], scale[CTC_TRIPLE_FEATURE_COUNT];
    float center[CTC_SIGNATURE_BIN_COUNT][CTC_TRIPLE_FEATURE_COUNT];
} CtcCodebook;

/**
 * Fits @codebook by k-means to the triples of the @count @section_sets; @count must be at least 1. The result is
 * deterministic for a given input and @seed.
 */
void ctc_fit_codebook(const CtcSections *const *section_sets, size_t count, uint32_t seed, CtcCodebook *codebook);

/** Fills @signature with the soft histogram of @sections over the centers of @codebook. It sums to 1. */
void ctc_codebook_compute_signature(const CtcCodebook *codebook, const CtcSections *sections,
                                    float signature[CTC_SIGNATURE_BIN_COUNT]);

G_END_DECLS
