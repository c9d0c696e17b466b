/* Locates an instance in Orthanc's default storage area, so that the engine can read it without a copy. */
#pragma once

#include "Plugin/Orthanc/resources.h"

/**
 * Returns the path of a file that holds exactly the bytes of @instance, which the caller frees and must only read.
 * Returns nullptr if there is none, as with StorageCompression or a storage plugin.
 */
[[nodiscard]] char *ctc_storage_area_find_file(const CtcOrthancInstance *instance);
