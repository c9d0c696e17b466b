/* A trained detection model, and its file. */
#pragma once

#include "Engine/Learning/graph_network.h"

G_BEGIN_DECLS

typedef struct CtcModel CtcModel;

/**
 * Loads the model file at @path, or the built-in model if @path is nullptr.
 * Returns a new model, or nullptr with @error set if the file is unreadable, corrupt or of another version.
 */
[[nodiscard]] CtcModel *ctc_model_load(const char *path, GError **error);

/** Writes @model to @path atomically. Returns false with @error set on failure. */
[[nodiscard]] bool ctc_model_save(const CtcModel *model, const char *path, GError **error);

/** Frees @model, which may be nullptr. */
void ctc_model_free(CtcModel *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcModel, ctc_model_free)

/** Returns the name of @model, which owns the string. */
const char *ctc_model_get_name(const CtcModel *model);

/** Returns the minimum score at which @model marks a finding, unless the user overrides it. */
float ctc_model_get_threshold(const CtcModel *model);

/** Returns the wall network of @model, which owns it. */
const CtcGraphNetwork *ctc_model_get_wall_network(const CtcModel *model);

/** Returns whether @model can mark a proposal that the wall map rules out, as a model of format 1 can. */
bool ctc_model_scores_dismissed_seeds(const CtcModel *model);

/** Returns whether the hash @patient is that of a patient that @model, or its wall network, was fitted to. */
bool ctc_model_has_training_patient(const CtcModel *model, const char *patient);

G_END_DECLS
