/* The settings that decide who a request comes from, and who may sign: "Ctc.Users", and Orthanc's own. */
#pragma once

#include "Engine/Review/user.h"
#include "Plugin/Base/json.h"

typedef struct {
    char *site; /* Orthanc's Name */
    /* The login for each Authorization header that Orthanc accepts. It is empty while authentication is off. */
    GHashTable *logins_by_credentials;
    char *proxy_header; /* in lower case; nullptr if there is none */
    GStrv proxy_logins; /* the registered users whose proxy_header is believed; never nullptr */
    /* What the authorization plugin asks its web service for, if it is loaded. */
    bool has_user_profiles, has_resource_tokens;
} CtcUserSettings;

/** Reads the settings from @configuration, which is Orthanc's. Call it from ctc_settings_load(). */
void ctc_user_settings_load(const json_t *configuration);
void ctc_user_settings_free(void);

/** Returns the settings, which are constant once other threads run. */
const CtcUserSettings *ctc_get_user_settings(void);

/** Returns the role of @login, which is nullptr without authentication. Nobody may sign if the settings are invalid. */
CtcRole ctc_get_user_role(const char *login);
