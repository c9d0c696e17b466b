/* The DICOM objects that the engine derives from a study and that the plugin stores in Orthanc. */
#pragma once

#include "Engine/Model/object_names.h"
#include "Plugin/Orthanc/resources.h"

/**
 * Returns the name of the engine's file number @index for third-party viewers: 0 is the measurement report, and the key
 * images follow. The caller frees the result.
 */
[[nodiscard]] char *ctc_format_viewer_object_name(int index);

/** Returns whether @series holds reports or key images that the engine wrote. */
bool ctc_series_is_derived(const CtcOrthancSeries *series);

/**
 * Appends to @instance_ids, which must free its elements with g_free(), the Orthanc IDs of the unverified derived
 * objects of the kind @number. @all_series holds a study's CtcOrthancSeries. The objects are identified by their
 * content, because a copied study, or a kill right after storing one, leaves no other record of them.
 */
[[nodiscard]] bool ctc_derived_objects_find(const GPtrArray *all_series, CtcSeriesNumber number,
                                            GPtrArray *instance_ids, GError **error);

/** Deletes the instances @instance_ids, and stops at the first failure. */
bool ctc_derived_objects_delete(const GPtrArray *instance_ids, GError **error);
