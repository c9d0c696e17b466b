/* A check of objects that a person writes, in which the value of a misspelled member would be lost silently. */
#pragma once

#include "Engine/Base/json_reader.h"

G_BEGIN_DECLS

/** Stores an error in @reader unless it is on an object whose members are all among the first @name_count @names. */
void ctc_json_check_member_names(const CtcJsonReader *reader, const char *const *names, int name_count);

G_END_DECLS
