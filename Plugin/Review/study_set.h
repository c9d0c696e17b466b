/* A set of study IDs that several threads fill and one worker drains. */
#pragma once

#include <glib.h>
#include <pthread.h>

typedef struct {
    pthread_mutex_t mutex;
    GHashTable *ids; /* nullptr if the set is empty */
} CtcStudySet;

#define CTC_STUDY_SET_INITIALIZER {.mutex = PTHREAD_MUTEX_INITIALIZER}

/** Adds a copy of @study_id to @set. */
void ctc_study_set_add_id(CtcStudySet *set, const char *study_id);

/** Empties @set, and returns its IDs. The caller frees the result. */
[[nodiscard]] GStrv ctc_study_set_take_ids(CtcStudySet *set);
