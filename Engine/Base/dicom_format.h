/* Conversions of DICOM person names (PN) and dates (DA), see PS3.5 6.2. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/**
 * Formats @dicom_name, "family^given^middle" in up to three component groups, as "family, given middle", with " · "
 * between the groups. The caller frees the result.
 */
[[nodiscard]] char *ctc_format_person_name(const char *dicom_name);

/** Encodes the free text @name as a PN value with only a family name, of at most 64 bytes. The caller frees it. */
[[nodiscard]] char *ctc_encode_person_name(const char *name);

/** Replaces the PN delimiters '^' and '=' and commas in @text with spaces, for searching. Returns @text. */
char *ctc_replace_person_name_delimiters(char *text);

/** Returns whether @text is exactly eight digits, YYYYMMDD. */
bool ctc_is_dicom_date(const char *text);

/** Returns whether @text is a UID of at most 64 characters. Leading zeros are accepted, as scanners write them. */
bool ctc_is_dicom_uid(const char *text);

/** Formats @dicom_date, YYYYMMDD, as YYYY-MM-DD; any other text is copied. The caller frees the result. */
[[nodiscard]] char *ctc_format_dicom_date(const char *dicom_date);

G_END_DECLS
