/* Reads and writes the label CSV, which lists the known lesions of a set of studies (Docs/training.md). */
#pragma once

#include "Engine/Labels/histology.h"
#include "Engine/Model/morphology.h"
#include "Engine/Model/position.h"
#include "Engine/Model/segment.h"

G_BEGIN_DECLS

typedef enum : uint8_t {
    CTC_LABEL_LESION,    /* one lesion in one series */
    CTC_LABEL_NEGATIVE,  /* the study has no lesion */
    CTC_LABEL_REJECTED,  /* there is no lesion at this point */
    CTC_LABEL_UNDECIDED, /* a mark at this point is neither a true nor a false positive */
    CTC_LABEL_PARTIAL,   /* the study may have lesions that are not listed */
} CtcLabelKind;

constexpr int CTC_MAX_LESION_SIZE_MM = 300;

/** A slice that shows one of a patient's lesions; which one is not known. */
typedef struct {
    CtcPosition position;
    int number;
} CtcListedSlice;

/** One row, or one lesion of a row of a TCIA table. Absent strings are nullptr. At least one of patient_id, study_uid
 * and series_uid is set. */
typedef struct {
    char *patient_id, *study_uid, *series_uid;
    CtcPosition position; /* identifies the series if series_uid is absent */
    CtcLabelKind kind;
    char *lesion_name; /* identifies a lesion across the series of a study */
    bool has_point;
    CtcVec3 point_mm;
    bool has_slice;
    int slice;                    /* Instance Number, or the frame's number in a multi-frame image */
    float diameter_mm, height_mm; /* 0 if not given */
    CtcSegment segment;
    bool has_morphology;
    CtcMorphology morphology;
    CtcHistology histology;
    char *note;
    char *mask_path;       /* a mask that gives the point and the diameter */
    int mask_value;        /* the value or segment to take from that mask; 0 for all */
    GArray *listed_slices; /* CtcListedSlice; one array for all lesions of a TCIA row, and otherwise nullptr */
    char *issue;           /* what could not be read or used */
    bool excludes_study;   /* because of that issue */
    const char *file_path; /* borrowed */
    int row_number;        /* 1-based, as in a spreadsheet */
} CtcLabel;

/** Returns a label of @kind whose other members are absent or unknown. */
CtcLabel ctc_label_create_empty(CtcLabelKind kind);

/** Returns a copy of @label that owns its strings. Free them with ctc_label_clear(). */
[[nodiscard]] CtcLabel ctc_label_copy(const CtcLabel *label);
void ctc_label_clear(CtcLabel *label);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CtcLabel, ctc_label_clear)

/** Appends the printf-style message @format to the issue of @label, which must own its strings. */
void ctc_label_add_issue(CtcLabel *label, const char *format, ...) G_GNUC_PRINTF(2, 3);

/** Returns a new, empty array of CtcLabel that clears its elements. */
[[nodiscard]] GArray *ctc_labels_new(void);

/**
 * Appends the labels in the @length @bytes of file @path to @labels, a result of ctc_labels_new(). Unlike
 * ctc_labels_parse_csv(), this accepts TCIA's tables and rows that name a mask. The labels borrow @path.
 * Returns false and sets @error for invalid or ambiguous input.
 */
[[nodiscard]] bool ctc_labels_append_file(GArray *labels, const char *path, const char *bytes, size_t length,
                                          GError **error);

/**
 * Parses @length @bytes of CSV. Returns an array of CtcLabel that owns their strings; the caller unrefs it.
 * For invalid or ambiguous input, returns nullptr and sets @error to a message with the row number and the cause.
 */
[[nodiscard]] GArray *ctc_labels_parse_csv(const char *bytes, size_t length, GError **error);

/**
 * Formats @labels, an array of CtcLabel, as CSV. Strings that a spreadsheet would evaluate as formulas are escaped.
 * The column Histology is present only if a label has one. The caller frees the result.
 */
[[nodiscard]] char *ctc_labels_format_csv(const GArray *labels);

G_END_DECLS
