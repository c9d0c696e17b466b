// The File Meta Information of a DICOM file (PS3.10 7.1), compared with the data set that follows it.
#pragma once

#include <string>
#include <string_view>

struct CtcFileMeta {
    bool has_magic = false;    // whether the file has a preamble and the prefix DICM
    size_t dataset_offset = 0; // 0 if there is no File Meta Information
    std::string syntax_uid, class_uid, instance_uid;
};

// Returns the File Meta Information of @file, the bytes of a whole file. Absent UIDs are empty.
[[nodiscard]] CtcFileMeta ctc_file_meta_parse(std::string_view file) noexcept;

// Returns the offset in @file at which GDCM must start. That is the offset of the data set, whose encoding GDCM then
// detects, if the transfer syntax of @meta is unknown to GDCM or contradicts the first element; otherwise 0.
[[nodiscard]] size_t ctc_file_meta_get_parse_offset(const CtcFileMeta &meta, std::string_view file) noexcept;
