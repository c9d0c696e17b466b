#include "Plugin/Http/identity.h"

#include "Engine/Review/input_limits.h"
#include "Plugin/Orthanc/api.h"
#include "Plugin/Orthanc/user_settings.h"

constexpr long MAX_LOGIN_LENGTH = 256;

/* Orthanc also admits requests with other Authorization headers, so only a registered password proves a login. */
static const char *find_verified_login(const CtcRequest *request)
{
    const CtcUserSettings *settings = ctc_get_user_settings();
    const char *credentials = ctc_request_get_header(request, "authorization");
    const char *login =
        credentials != nullptr ? g_hash_table_lookup(settings->logins_by_credentials, credentials) : nullptr;
    if (login == nullptr || !g_strv_contains((const char *const *)settings->proxy_logins, login))
        return login;
    return settings->proxy_header != nullptr ? ctc_request_get_header(request, settings->proxy_header) : nullptr;
}

static bool has_string(const json_t *array, const char *text)
{
    for (size_t i = 0; i < json_array_size(array); i++)
        if (g_strcmp0(json_string_value(json_array_get(array, i)), text) == 0)
            return true;
    return false;
}

/* Asks the authorization plugin with the headers and the query of @request, either of which may hold its token. */
static json_t *fetch_user_profile(const CtcRequest *request)
{
    const OrthancPluginHttpRequest *http = request->http;
    g_autoptr(GString) uri = g_string_new("/auth/user/profile");
    for (uint32_t i = 0; i < http->getCount; i++) {
        g_string_append_c(uri, i == 0 ? '?' : '&');
        g_string_append_uri_escaped(uri, http->getKeys[i], nullptr, false);
        g_string_append_c(uri, '=');
        g_string_append_uri_escaped(uri, g_hash_table_lookup(request->query, http->getKeys[i]), nullptr, false);
    }
    return ctc_orthanc_get_plugin_json(uri->str, http);
}

/* The authorization plugin shows a study to a user with the permission "all" or "view" and one of the study's labels.
 */
static bool apply_user_profile(CtcRequest *request, const json_t *profile, GError **error)
{
    const json_t *permissions = json_object_get(profile, "permissions");
    const json_t *labels = json_object_get(profile, "authorized-labels");
    if (!has_string(permissions, "all") && !has_string(permissions, "view"))
        return ctc_set_http_error(
            error, CTC_HTTP_FORBIDDEN,
            "The authorization plugin gives no user profile with the permission \"view\" or \"all\".");
    const char *user_id = ctc_json_get_string(profile, "user-id");
    request->login = g_strdup(user_id[0] != '\0' ? user_id : ctc_json_get_string(profile, "name"));
    if (has_string(labels, "*"))
        return true;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (size_t i = 0; i < json_array_size(labels); i++)
        if (json_is_string(json_array_get(labels, i)))
            g_strv_builder_add(builder, json_string_value(json_array_get(labels, i)));
    request->authorized_labels = g_strv_builder_end(builder);
    return true;
}

/* If the list of plugins cannot be read, the plugin counts as loaded, which refuses the request. */
static bool is_authorization_plugin_loaded(void)
{
    json_auto_t *plugins = ctc_orthanc_get_json(nullptr, "/plugins");
    return plugins == nullptr || has_string(plugins, "authorization");
}

bool ctc_request_identify_user(CtcRequest *request, GError **error)
{
    const CtcUserSettings *settings = ctc_get_user_settings();
    if (!(settings->has_user_profiles || settings->has_resource_tokens) || !is_authorization_plugin_loaded()) {
        request->login = g_strdup(find_verified_login(request));
    } else if (!settings->has_user_profiles) {
        return ctc_set_http_error(
            error, CTC_HTTP_FORBIDDEN,
            "Authorization.WebServiceUserProfileUrl is not set, so the studies that this user may "
            "see cannot be determined.");
    } else {
        json_auto_t *profile = fetch_user_profile(request);
        if (!apply_user_profile(request, profile, error))
            return false;
    }
    if (request->login != nullptr && request->login[0] == '\0')
        g_clear_pointer(&request->login, g_free);
    return request->login == nullptr ||
           (g_utf8_validate(request->login, -1, nullptr) &&
            ctc_check_text(request->login, "", MAX_LOGIN_LENGTH, nullptr)) ||
           ctc_set_http_error(error, CTC_HTTP_BAD_REQUEST,
                              "The login must be UTF-8 of at most %ld characters, without control characters.",
                              MAX_LOGIN_LENGTH);
}

CtcUser ctc_request_get_user(const CtcRequest *request)
{
    return (CtcUser){request->login, ctc_get_user_settings()->site, ctc_get_user_role(request->login)};
}
