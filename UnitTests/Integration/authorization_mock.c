/* Stands in for Orthanc's authorization plugin, which Debian does not package. Like that, it is named "authorization"
 * and serves the profile for a request's token. Here the token is the profile itself, and nothing is filtered. */
#include <orthanc/OrthancCPlugin.h>
#include <string.h>

static OrthancPluginContext *orthanc;

static OrthancPluginErrorCode handle_get_profile(OrthancPluginRestOutput *output, const char *,
                                                 const OrthancPluginHttpRequest *request)
{
    for (uint32_t i = 0; i < request->headersCount; i++)
        if (strcmp(request->headersKeys[i], "token") == 0) {
            const char *profile = request->headersValues[i];
            OrthancPluginAnswerBuffer(orthanc, output, profile, strlen(profile), "application/json");
            return OrthancPluginErrorCode_Success;
        }
    return OrthancPluginErrorCode_Unauthorized;
}

int32_t OrthancPluginInitialize(OrthancPluginContext *context)
{
    orthanc = context;
    OrthancPluginRegisterRestCallback(context, "/auth/user/profile", handle_get_profile);
    return 0;
}

void OrthancPluginFinalize(void)
{
}

const char *OrthancPluginGetName(void)
{
    return "authorization";
}

const char *OrthancPluginGetVersion(void)
{
    return "0";
}
