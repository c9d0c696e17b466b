/* Builders for the header (PS3.3 C.17.2) and the content items (C.17.3) of a structured report.
 *
 * Each ctc_sr_append_*() function appends a content item to @parent, with the relationship type @relationship and the
 * concept name @name, which may be CTC_NO_CODE. It returns the item, which @parent owns, so that it can get children.
 */
#pragma once

#include "Engine/Export/Dicom/codes.h"
#include "Engine/Export/Dicom/object.h"

G_BEGIN_DECLS

constexpr char CTC_CONTAINS[] = "CONTAINS";
constexpr char CTC_HAS_CONCEPT_MOD[] = "HAS CONCEPT MOD";
constexpr char CTC_HAS_OBS_CONTEXT[] = "HAS OBS CONTEXT";
constexpr char CTC_HAS_PROPERTIES[] = "HAS PROPERTIES";
constexpr char CTC_INFERRED_FROM[] = "INFERRED FROM";
constexpr char CTC_SELECTED_FROM[] = "SELECTED FROM";

typedef struct {
    const char *class_uid, *template_id;
    CtcCode title;
    const char *series_description;
    CtcSeriesNumber series_number;
} CtcSrDescriptor;

/**
 * Returns a complete, unverified report in a new series as @descriptor specifies, with only its language item
 * (TID 1204). @source is as for ctc_object_new(). The caller frees the result.
 */
[[nodiscard]] CtcDataSet *ctc_sr_new(const CtcSrDescriptor *descriptor, const CtcDataSet *source);

/** Returns the evidence item of @report for the series @series_uid, adding it if necessary. @report owns it. */
CtcDataSet *ctc_sr_add_evidence_series(CtcDataSet *report, const char *series_uid);

/** Appends @image to the Referenced SOP Sequence of @item, such as an evidence item. */
void ctc_sr_add_image_reference(CtcDataSet *item, CtcImageReference image);

/** Appends a CONTAINER item. */
CtcDataSet *ctc_sr_append_container(CtcDataSet *parent, const char *relationship, CtcCode name);

/** Appends a CODE item with @value. */
CtcDataSet *ctc_sr_append_code(CtcDataSet *parent, const char *relationship, CtcCode name, CtcCode value);

/** As ctc_sr_append_code(), but appends nothing if @value is CTC_NO_CODE. */
void ctc_sr_append_optional_code(CtcDataSet *parent, const char *relationship, CtcCode name, CtcCode value);

/** Appends a NUM item with @value in @unit. */
CtcDataSet *ctc_sr_append_number(CtcDataSet *parent, const char *relationship, CtcCode name, double value,
                                 CtcCode unit);

/**
 * Appends an item with @value in the attribute @tag, which determines the value type: CTC_TAG_TEXT_VALUE, CTC_TAG_UID,
 * CTC_TAG_DATE, CTC_TAG_TIME or CTC_TAG_PERSON_NAME.
 */
CtcDataSet *ctc_sr_append_text(CtcDataSet *parent, const char *relationship, CtcCode name, CtcTag tag,
                               const char *value);

/** Appends an IMAGE item that references @image. */
CtcDataSet *ctc_sr_append_image(CtcDataSet *parent, const char *relationship, CtcImageReference image);

/**
 * Appends an SCOORD item in @image: a point if @count is 1, otherwise a polyline. In @pixels, x is the column and y the
 * row, and the center of the first pixel is 0, 0.
 */
CtcDataSet *ctc_sr_append_scoord(CtcDataSet *parent, const char *relationship, CtcCode name, const CtcVec3 *pixels,
                                 int count, CtcImageReference image);

/** Appends an SCOORD3D item with @count @points_mm in the patient space of @frame_of_reference_uid. */
CtcDataSet *ctc_sr_append_scoord3d(CtcDataSet *parent, const char *relationship, CtcCode name, const CtcVec3 *points_mm,
                                   int count, const char *frame_of_reference_uid);

/** Appends the tracking identifier @tracking_id and @tracking_uid (TID 4108) to @parent. */
void ctc_sr_append_tracking_identifiers(CtcDataSet *parent, const char *tracking_id, const char *tracking_uid);

G_END_DECLS
