#include "io/folder/series.h"

#include <algorithm>
#include <map>

#include "io/folder/clips.h"
#include "io/folder/numbering.h"

namespace depthscope {
namespace {

// As 0.pgm and 0.ppm do. The files are in order of name.
bool shares_stems(const Files& files) {
  return std::ranges::adjacent_find(files, {}, stem_of) != files.end();
}

std::optional<Sample> sample_as_depth(const Series& series) {
  // The first image may be damaged, or all black.
  const std::string& file = series.files[series.files.size() / 2];
  for (const std::string* tried : {&file, &series.files.front()}) {
    Image image;
    try {
      image = read_image(*tried);
    } catch (const Error&) {
      continue;
    }
    try {
      return as_depth(image, assumed_camera(image.pixels.size), {.scale = 1}).pixels.format.sample;
    } catch (const Error&) {
      break;
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<Series> series_in(const Listing& listing) {
  std::map<std::string, Files> by_pattern;
  const std::string prefix = listing.folder / "";
  for (const std::string& name : listing.files)
    if (has_image_extension(name)) by_pattern[name_pattern(name)].push_back(prefix + name);
  std::vector<Series> all;
  for (auto& [pattern, files] : by_pattern) {
    const bool splits = shares_stems(files);
    std::map<std::string, Files> by_extension;
    for (std::string& file : files) {
      Files& alike = by_extension[splits ? extension_of(file) : ""];
      alike.push_back(std::move(file));
    }
    for (auto& [extension, alike] : by_extension) all.push_back({pattern, std::move(alike)});
  }
  return all;
}

bool holds_metric_depth(const Series& series) {
  return sample_as_depth(series).value_or(Sample::u8) != Sample::u8;
}

bool may_hold_depth(const Series& series) {
  if (series.files.size() == 1 && is_clip(series.files[0])) return true;
  const std::string extension = extension_of(series.files[0]);
  return extension != ".jpg" && extension != ".jpeg" && sample_as_depth(series);
}

std::optional<Listing> try_listing(const Path& folder) {
  try {
    return Listing(folder);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace depthscope
