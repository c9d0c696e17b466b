/* Encrypted records that outlive their study, in this node's global properties. The key is the StudyInstanceUID, which
 * is not stored. The number, size and age of the records are bounded. All functions are thread-safe. */
#pragma once

#include "Plugin/Orthanc/resources.h"

/** The time for which a record is retained after the deletion of its study was noticed. */
constexpr int CTC_BACKUP_RETENTION_DAYS = 30;

/**
 * Stores @record, whose content last changed at the Unix time @change_time, for @study. If the store is full, it
 * replaces the least recently written record, unless that was written after @change_time.
 */
[[nodiscard]] bool ctc_backup_store_write(const CtcOrthancStudy *study, const char *record, const char *version,
                                          int64_t change_time, GError **error);

/** Returns whether the record of @study_id was last written by this process with @version, a SHA-256 digest. */
bool ctc_backup_store_has_version(const char *study_id, const char *version);

/**
 * Returns the record of @study, or else that of a deleted study with its StudyInstanceUID and another PatientID, or
 * nullptr. *@is_own receives which it is. The caller frees the result.
 */
[[nodiscard]] char *ctc_backup_store_read(const CtcOrthancStudy *study, bool *is_own);

/** Erases the records whose study has been absent for CTC_BACKUP_RETENTION_DAYS, hourly until the shutdown. */
void ctc_backup_store_run_expiry(void);

/** Frees the cached index. */
void ctc_backup_store_clear_cache(void);
