#include "UnitTests/Support/temporary_directory.h"

#include <filesystem>
#include <fstream>
#include <sstream>

#include <glib.h>

static std::string create_temporary_directory()
{
    g_autofree char *path = g_dir_make_tmp("ctc-test-XXXXXX", nullptr);
    return path;
}

TemporaryDirectory::TemporaryDirectory() : path(create_temporary_directory())
{
}

TemporaryDirectory::~TemporaryDirectory()
{
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
}

std::string read_file(const std::string &path)
{
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    return bytes.str();
}

void write_file(const std::string &path, const std::string &bytes)
{
    std::ofstream(path, std::ios::binary) << bytes;
}
