/* A DICOM data set for reading and writing: a thin wrapper of GDCM, whose dictionary supplies the value
 * representations. The getters treat a nullptr data set as empty, so calls can be nested. */
#pragma once

#include "Engine/Base/error.h"
#include "Engine/Dicom/tags.h"

G_BEGIN_DECLS

typedef struct CtcDataSet CtcDataSet;

/** Returns a new, empty data set. */
[[nodiscard]] CtcDataSet *ctc_dataset_new(void);
void ctc_dataset_free(CtcDataSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcDataSet, ctc_dataset_free)

/** Sets attribute @tag of @set to @text. nullptr or "" makes an empty attribute, which may be a sequence. */
void ctc_dataset_set_text(CtcDataSet *set, CtcTag tag, const char *text);

typedef struct {
    CtcTag tag;
    const char *text;
} CtcTextAttribute;

/** Calls ctc_dataset_set_text() on @set for each of @count @texts. */
void ctc_dataset_set_texts(CtcDataSet *set, const CtcTextAttribute *texts, size_t count);

/** Sets attribute @tag of @set to @count @numbers, in the tag's binary or text representation. */
void ctc_dataset_set_numbers(CtcDataSet *set, CtcTag tag, const double *numbers, int count);

/** Sets attribute @tag of @set to the single value @number. */
void ctc_dataset_set_number(CtcDataSet *set, CtcTag tag, double number);

/** Sets attribute @tag of @set to a copy of @size @bytes. */
void ctc_dataset_set_bytes(CtcDataSet *set, CtcTag tag, const void *bytes, size_t size);

/** Appends an item to sequence @tag of @set and returns it. @set owns the item, which may be filled at any time. */
CtcDataSet *ctc_dataset_add_item(CtcDataSet *set, CtcTag tag);

/**
 * Writes @set, which must contain its SOP class and instance UIDs, to @path in Explicit VR Little Endian. Returns
 * false with @error on failure.
 */
[[nodiscard]] bool ctc_dataset_write(const CtcDataSet *set, const char *path, GError **error);

/**
 * Returns a new data set with the attributes of file @path that precede Pixel Data, or nullptr with @error. GDCM may
 * abort on a damaged file; ctc_catalog_scan() detects such files safely.
 */
[[nodiscard]] CtcDataSet *ctc_dataset_read(const char *path, GError **error);

/** Returns the stored bytes of attribute @tag without padding, or "" if it is absent. @set owns the text. */
const char *ctc_dataset_get_text(const CtcDataSet *set, CtcTag tag);

/**
 * Copies the first @count values of attribute @tag of @set to @numbers. Returns false, leaving @numbers unchanged,
 * unless there are that many and all are finite.
 */
[[nodiscard]] bool ctc_dataset_get_numbers(const CtcDataSet *set, CtcTag tag, double *numbers, int count);

/** Returns the first value of attribute @tag of @set, or @fallback if it is absent or not finite. */
double ctc_dataset_get_number(const CtcDataSet *set, CtcTag tag, double fallback);

/**
 * Returns a new ASCII clause with the name, the number and the value of attribute @tag of @set, such as
 * `Rows (0028,0010) is 512`. The caller frees it with g_free().
 */
[[nodiscard]] char *ctc_dataset_describe_attribute(const CtcDataSet *set, CtcTag tag);

/** Returns item @index of sequence @tag, or nullptr if there is none. @set owns the item. */
const CtcDataSet *ctc_dataset_get_item(const CtcDataSet *set, CtcTag tag, int index);

G_END_DECLS
