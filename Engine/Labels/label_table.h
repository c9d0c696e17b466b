/* Converts a parsed table to labels, in the project's own format or in that of TCIA's polyp tables. */
#pragma once

#include "Engine/Labels/csv_table.h"
#include "Engine/Labels/labels.h"

G_BEGIN_DECLS

constexpr int CTC_MAX_SLICE_NUMBER = 1000000;

/** Returns true if @row is the header of a label CSV. */
bool ctc_is_label_header(const CtcCsvRow *row);

/**
 * Appends the rows of @table, a label CSV, to @labels. The mask columns are ignored unless @reads_masks.
 * Returns false and sets @error, with the row number, for invalid or ambiguous input.
 */
[[nodiscard]] bool ctc_labels_append_table(GArray *labels, const CtcCsvTable *table, bool reads_masks, GError **error);

/** Returns true if @row is the header of one of the three tables of TCIA's CT COLONOGRAPHY collection. */
bool ctc_is_tcia_header(const CtcCsvRow *row);

/**
 * Appends the lesions and negative patients of @table, one of TCIA's, to @labels. An unreadable cell is ignored, and
 * recorded as the label's issue. Returns false and sets @error if the header is incomplete.
 */
[[nodiscard]] bool ctc_labels_append_tcia_table(GArray *labels, const CtcCsvTable *table, GError **error);

G_END_DECLS
