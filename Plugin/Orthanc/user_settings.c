#include "Plugin/Orthanc/user_settings.h"

#include <string.h>

#include "Plugin/Base/strv.h"
#include "Plugin/Orthanc/settings.h"

static CtcUserSettings settings;
static GStrv signers, supervised_signers; /* nullptr if the setting is absent */
static bool is_invalid;

static void reject_setting(const char *key, const char *problem)
{
    g_autofree char *name = g_strjoin(".", "Ctc.Users", key, nullptr);
    ctc_settings_reject_value(name, problem);
    is_invalid = true;
}

static void add_credentials(const char *login, const char *password)
{
    g_autofree char *pair = g_strconcat(login, ":", password, nullptr);
    g_autofree char *encoded = g_base64_encode((const guchar *)pair, strlen(pair));
    g_hash_table_insert(settings.logins_by_credentials, g_strconcat("Basic ", encoded, nullptr), g_strdup(login));
}

/* AuthenticationEnabled defaults to RemoteAccessAllowed, and Orthanc then has a default user if none is registered. */
static void load_registered_users(const json_t *configuration)
{
    const json_t *enabled = json_object_get(configuration, "AuthenticationEnabled");
    if (!json_is_true(enabled != nullptr ? enabled : json_object_get(configuration, "RemoteAccessAllowed")))
        return;
    json_t *users = json_object_get(configuration, "RegisteredUsers");
    const char *login = nullptr;
    const json_t *password = nullptr;
    json_object_foreach (users, login, password)
        if (json_is_string(password))
            add_credentials(login, json_string_value(password));
    if (enabled == nullptr && json_object_size(users) == 0)
        add_credentials("orthanc", "orthanc");
}

/* Returns nullptr if @section has no member @key. */
static GStrv parse_logins(const json_t *section, const char *key)
{
    const json_t *array = json_object_get(section, key);
    if (array == nullptr)
        return nullptr;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    size_t valid_count = 0;
    for (; json_string_length(json_array_get(array, valid_count)) > 0; valid_count++)
        g_strv_builder_add(builder, json_string_value(json_array_get(array, valid_count)));
    if (!json_is_array(array) || valid_count < json_array_size(array))
        reject_setting(key, "must be a list of logins");
    return g_strv_builder_end(builder);
}

static bool is_registered(const char *login)
{
    g_autoptr(GList) logins = g_hash_table_get_values(settings.logins_by_credentials);
    return g_list_find_custom(logins, login, (GCompareFunc)g_strcmp0) != nullptr;
}

/* Orthanc does not tell a plugin the client's address, so a proxy proves itself with its password. */
static void parse_proxy(const json_t *section)
{
    const json_t *header = json_object_get(section, "ProxyHeader");
    settings.proxy_logins = parse_logins(section, "ProxyLogins");
    if (settings.proxy_logins == nullptr)
        settings.proxy_logins = g_new0(char *, 1);
    if (header == nullptr && settings.proxy_logins[0] == nullptr)
        return;
    if (json_string_length(header) == 0)
        reject_setting("ProxyHeader", "must name the header in which the ProxyLogins send the user's login");
    else
        settings.proxy_header = g_ascii_strdown(json_string_value(header), -1);
    bool are_registered = settings.proxy_logins[0] != nullptr;
    for (char **login = settings.proxy_logins; *login != nullptr; login++)
        are_registered &= is_registered(*login);
    if (!are_registered)
        reject_setting("ProxyLogins", "must list the RegisteredUsers as which the proxy logs in, with "
                                      "AuthenticationEnabled");
}

static bool has_any_member(const json_t *object, const char *const *keys)
{
    for (; *keys != nullptr; keys++)
        if (json_string_length(json_object_get(object, *keys)) > 0)
            return true;
    return false;
}

void ctc_user_settings_load(const json_t *configuration)
{
    const json_t *authorization = json_object_get(configuration, "Authorization");
    settings = (CtcUserSettings){
        .site = g_strdup(json_string_value(json_object_get(configuration, "Name"))),
        .logins_by_credentials = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .has_user_profiles = has_any_member(authorization, CTC_STRV("WebServiceRootUrl", "WebServiceUserProfileUrl")),
        .has_resource_tokens = has_any_member(authorization, CTC_STRV("WebServiceTokenValidationUrl", "WebService")),
    };
    is_invalid = false;
    load_registered_users(configuration);
    json_t *section = json_object_get(json_object_get(configuration, "Ctc"), "Users");
    if (section != nullptr && !json_is_object(section))
        reject_setting(nullptr, "must be an object");
    const char *key = nullptr;
    const json_t *value = nullptr;
    json_object_foreach (section, key, value)
        if (!g_strv_contains(CTC_STRV("Signers", "SupervisedSigners", "ProxyHeader", "ProxyLogins"), key))
            reject_setting(key, "does not exist");
    signers = parse_logins(section, "Signers");
    supervised_signers = parse_logins(section, "SupervisedSigners");
    parse_proxy(section);
}

void ctc_user_settings_free(void)
{
    g_free(settings.site);
    g_hash_table_unref(settings.logins_by_credentials);
    g_free(settings.proxy_header);
    g_strfreev(settings.proxy_logins);
    g_strfreev(signers);
    g_strfreev(supervised_signers);
}

const CtcUserSettings *ctc_get_user_settings(void)
{
    return &settings;
}

CtcRole ctc_get_user_role(const char *login)
{
    if (is_invalid || (login == nullptr && (signers != nullptr || supervised_signers != nullptr)))
        return CTC_ROLE_READER;
    if (supervised_signers != nullptr && g_strv_contains((const char *const *)supervised_signers, login))
        return CTC_ROLE_SUPERVISED;
    return signers == nullptr || g_strv_contains((const char *const *)signers, login) ? CTC_ROLE_SIGNER
                                                                                      : CTC_ROLE_READER;
}
