/* The UIDs of the SOP classes that the engine reads or writes (PS3.4 B.5). */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

constexpr char CTC_CT_IMAGE_STORAGE[] = "1.2.840.10008.5.1.4.1.1.2";
constexpr char CTC_ENHANCED_CT_STORAGE[] = "1.2.840.10008.5.1.4.1.1.2.1";
constexpr char CTC_LEGACY_CONVERTED_CT_STORAGE[] = "1.2.840.10008.5.1.4.1.1.2.2";
constexpr char CTC_SECONDARY_CAPTURE_STORAGE[] = "1.2.840.10008.5.1.4.1.1.7";
constexpr char CTC_SEGMENTATION_STORAGE[] = "1.2.840.10008.5.1.4.1.1.66.4";
constexpr char CTC_ENCAPSULATED_PDF_STORAGE[] = "1.2.840.10008.5.1.4.1.1.104.1";
constexpr char CTC_COMPREHENSIVE_SR_STORAGE[] = "1.2.840.10008.5.1.4.1.1.88.33";
constexpr char CTC_COLON_CAD_SR_STORAGE[] = "1.2.840.10008.5.1.4.1.1.88.69";

G_END_DECLS
