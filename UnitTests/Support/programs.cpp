#include "UnitTests/Support/programs.h"

#include <glib.h>
#include <sys/wait.h>

ProgramResult run_program(const std::vector<std::string> &arguments)
{
    std::vector<char *> argv;
    argv.reserve(arguments.size() + 1);
    for (const std::string &argument : arguments)
        argv.push_back(const_cast<char *>(argument.c_str()));
    argv.push_back(nullptr);
    g_autofree char *out = nullptr;
    g_autofree char *err = nullptr;
    g_autoptr(GError) error = nullptr;
    int status = 0;
    if (!g_spawn_sync(nullptr, argv.data(), nullptr, G_SPAWN_SEARCH_PATH, nullptr, nullptr, &out, &err, &status,
                      &error))
        return {-1, "", error->message};
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, out, err};
}
