/* The histology of a lesion, in the classes by which screening outcomes are reported. */
#pragma once

#include <stdint.h>

#include "Engine/Base/name_table.h"

G_BEGIN_DECLS

typedef enum : uint8_t {
    CTC_HISTOLOGY_UNKNOWN, /* not examined, not retrieved or not recorded */
    CTC_HISTOLOGY_CARCINOMA,
    CTC_HISTOLOGY_ADVANCED_ADENOMA, /* with a villous component or high-grade dysplasia */
    CTC_HISTOLOGY_ADENOMA,          /* tubular, or of an unspecified type */
    CTC_HISTOLOGY_SERRATED,         /* a sessile serrated lesion or a traditional serrated adenoma */
    CTC_HISTOLOGY_HYPERPLASTIC,
    CTC_HISTOLOGY_LIPOMA,
    CTC_HISTOLOGY_NORMAL, /* normal mucosa */
    CTC_HISTOLOGY_OTHER,
} CtcHistology;

constexpr int CTC_HISTOLOGY_COUNT = CTC_HISTOLOGY_OTHER + 1;

/** The names in JSON and CSV, such as "AdvancedAdenoma". */
extern const CtcNameTable CTC_HISTOLOGY_NAMES;

/** Returns true if @histology is a carcinoma or an adenoma. */
static inline bool ctc_histology_is_adenoma_or_carcinoma(CtcHistology histology)
{
    return histology >= CTC_HISTOLOGY_CARCINOMA && histology <= CTC_HISTOLOGY_ADENOMA;
}

G_END_DECLS
