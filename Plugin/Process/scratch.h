/* A private directory for one run of the engine. */
#pragma once

#include "Plugin/Orthanc/resources.h"

/* The subdirectory that holds the instances, each as <Orthanc ID>.dcm. */
#define CTC_SCRATCH_INPUT "input"

/* Enough for a study of two positions: copies of its instances, their decoded slices, and the engine's output. */
constexpr int64_t CTC_SCRATCH_BYTES_PER_RUN = 1 << 30;

typedef struct {
    char *path;
    int directory_fd; /* locked with flock(), so that a starting node removes only abandoned directories */
} CtcScratch;

/** Creates an empty directory under the ScratchDirectory setting. The caller owns the result. */
[[nodiscard]] CtcScratch *ctc_scratch_new(GError **error);

/** Removes the directory and its contents. */
void ctc_scratch_free(CtcScratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcScratch, ctc_scratch_free)

/** Writes @content to the new file @name, a path relative to @scratch, and creates its parent directories. */
[[nodiscard]] bool ctc_scratch_write_file(const CtcScratch *scratch, const char *name, GBytes *content, GError **error);

/** Reads the file @name, a path relative to @scratch. The caller owns the result, whose data ends with an extra NUL. */
[[nodiscard]] GBytes *ctc_scratch_read_file(const CtcScratch *scratch, const char *name, GError **error);

/** Maps the file at @path and unlinks it. It occupies the disk until the caller frees the result. */
[[nodiscard]] GBytes *ctc_scratch_take_file(const char *path, GError **error);

/**
 * Adds @instance to CTC_SCRATCH_INPUT, unless it is there: as a symbolic link into Orthanc's storage area if possible,
 * and otherwise as a copy. Fails with CTC_HTTP_UNAVAILABLE at shutdown.
 */
[[nodiscard]] bool ctc_scratch_add_instance(const CtcScratch *scratch, const CtcOrthancInstance *instance,
                                            GError **error);

/** Fails with CTC_HTTP_CONFLICT if Orthanc has deleted or moved a file that CTC_SCRATCH_INPUT links to. */
[[nodiscard]] bool ctc_scratch_check_links(const CtcScratch *scratch, GError **error);

/** Sets @error to report that a write to the scratch disk failed because of @cause. Always returns false. */
bool ctc_set_scratch_write_error(GError **error, const char *cause);

/** Returns whether the stored failure @reason, which may be nullptr, blames the scratch disk and not the images. */
bool ctc_is_scratch_failure(const char *reason);

/** Returns the free space of the scratch disk: 0 if that is unreadable, and a huge number if it has no limit. */
int64_t ctc_scratch_get_available_bytes(void);

/** Fails, naming the cause, unless the scratch disk is writable and has @size_bytes available. */
[[nodiscard]] bool ctc_scratch_check_space(int64_t size_bytes, GError **error);

/** Removes the scratch directories that a killed Orthanc left behind. */
void ctc_scratch_remove_abandoned(void);
