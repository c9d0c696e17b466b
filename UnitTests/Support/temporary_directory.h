#pragma once

#include <string>

// A temporary directory that the destructor removes recursively.
class TemporaryDirectory
{
  public:
    TemporaryDirectory();
    ~TemporaryDirectory();
    TemporaryDirectory(const TemporaryDirectory &) = delete;
    TemporaryDirectory &operator=(const TemporaryDirectory &) = delete;

    std::string operator/(const std::string &name) const
    {
        return path + "/" + name;
    }

    const std::string path;
};

std::string read_file(const std::string &path);
void write_file(const std::string &path, const std::string &bytes);
