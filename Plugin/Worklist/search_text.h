/* The form in which the worklist compares a search with a study's tags. */
#pragma once

#include "Plugin/Orthanc/resources.h"

G_BEGIN_DECLS

/**
 * Removes case, accents, apostrophes and the delimiters of person names from the UTF-8 @text, and transliterates Latin
 * letters to ASCII, so that "sorensen, j" matches SØRENSEN^JÖRG. Other scripts are retained. The caller frees the
 * result.
 */
[[nodiscard]] char *ctc_normalize_search_text(const char *text);

/**
 * Returns the normalized tags of @study, starting with the patient's name. The name follows again without its spaces
 * and hyphens, so that "vandenberg" matches VAN DEN BERG. The caller frees the result.
 */
[[nodiscard]] char *ctc_build_search_text(const CtcOrthancStudy *study);

G_END_DECLS
