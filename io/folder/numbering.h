#pragma once

#include <span>

#include "io/folder/sequence.h"

namespace depthscope {

// What the names of one stream's files say about their order.
struct Numbering {
  std::vector<int64_t> numbers;  // ascending
  bool is_time = false;          // nanoseconds, not frame numbers
};

// Sorts each stream's files and numbers them on a common scale. Throws Error for two files of one
// stream with the same number.
std::vector<Numbering> number_files(std::span<Files* const> streams);

std::vector<int64_t> stamps_from_names(const Numbering& numbering, double ns_per_number);

// Whether one of the numbers in the names tells all the files apart.
bool has_frame_numbers(Files files);
// That number for each of the track's images, which are files.
std::vector<int64_t> frame_numbers(const Track& track);

// For each of the track's images, which are files, the one of `files` with its number, or "".
Files files_by_image(const Track& track, Files files);

// The name's stem in lower case with each number as '#'. The files of one stream share it.
std::string name_pattern(std::string_view path);

}  // namespace depthscope
