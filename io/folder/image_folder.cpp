#include <algorithm>
#include <map>
#include <utility>

#include "io/folder/folder.h"
#include "io/folder/numbering.h"
#include "io/folder/sequence.h"
#include "io/support/lines.h"

namespace depthscope {
namespace {

// Images whose names differ only in their numbers.
struct Series {
  std::string pattern;
  Files files;
};

std::vector<Series> series_in(const Listing& listing) {
  std::map<std::string, Files> by_pattern;
  const std::string prefix = listing.folder / "";
  for (const std::string& name : listing.files)
    if (has_image_extension(name)) by_pattern[name_pattern(name)].push_back(prefix + name);
  std::vector<Series> all;
  all.reserve(by_pattern.size());
  for (auto& [pattern, files] : by_pattern) all.push_back({pattern, std::move(files)});
  return all;
}

template <class Test>
std::vector<Series> take_if(std::vector<Series>& all, const Test& test) {
  const auto named = std::stable_partition(
      all.begin(), all.end(), [&](const Series& series) { return !test(series.pattern); });
  std::vector<Series> taken(std::make_move_iterator(named), std::make_move_iterator(all.end()));
  all.erase(named, all.end());
  return taken;
}

// Moves out the series whose names hold one of the words.
std::vector<Series> take_named(std::vector<Series>& all,
                               std::initializer_list<std::string_view> words) {
  return take_if(all, [&](const std::string& pattern) {
    return std::ranges::any_of(words, [&](auto word) { return contains(pattern, word); });
  });
}

// The short form counts only as a word of its own: "ir" is also in "chair".
std::vector<Series> take_field(std::vector<Series>& all, std::string_view name,
                               std::string_view short_name) {
  return take_if(all, [&](const std::string& pattern) {
    return contains(pattern, name) || std::ranges::count(split(pattern, "#_-. "), short_name) > 0;
  });
}

// Colour that goes with "depth0001.png" may have a name that says only that it is a picture.
std::vector<Series> take_plainly_named(std::vector<Series>& all) {
  std::erase_if(all, [](const Series& series) {
    return std::ranges::any_of(split(series.pattern, "#_-. "), [](std::string_view word) {
      return word != "frame" && word != "image" && word != "img";
    });
  });
  return std::move(all);
}

bool holds_metric_depth(const Series& series) {
  try {
    const RawFormat format = read_image(series.files[0]).pixels.format;
    return format.channels == Channels::grey && format.sample != Sample::u8;
  } catch (const Error&) {
    return false;
  }
}

// Previews often lie beside the depth that they show.
std::vector<Series> without_previews(std::vector<Series> candidates) {
  constexpr size_t most_to_decode = 8;
  if (candidates.size() < 2 || candidates.size() > most_to_decode) return candidates;
  std::vector<Series> metric;
  std::ranges::copy_if(candidates, std::back_inserter(metric), holds_metric_depth);
  return metric.empty() ? candidates : metric;
}

// The longest series. A lone image without a number beside it is a stray.
Files choose(std::vector<Series> candidates, const char* kind, std::vector<std::string>& warnings) {
  const auto length = [](const Series& series) {
    return contains(series.pattern, "#") ? series.files.size() : 0;
  };
  std::ranges::stable_sort(candidates, std::greater(), length);
  if (candidates.empty()) return {};
  if (candidates.size() > 1) {
    const std::string &first = candidates[0].files[0], &second = candidates[1].files[0];
    if (length(candidates[0]) == length(candidates[1]))
      fail("{} and {} could each be the {}; choose the files in a source description", first,
           second, kind);
    if (length(candidates[1]) > 0)
      warnings.push_back(fmt::format(
          "{}: files named like this are left out, and those like {} taken as the {}; a source "
          "description can choose others",
          second, file_name_of(first), kind));
  }
  return std::move(candidates[0].files);
}

// Two equal candidates, such as a left and a right infrared, do not keep the depth from opening.
Files choose_field(std::vector<Series> candidates, const char* kind,
                   std::vector<std::string>& warnings) {
  try {
    return choose(std::move(candidates), kind, warnings);
  } catch (const Error& error) {
    warnings.push_back(fmt::format("{} (so the {} is left out)", error.what(), kind));
    return {};
  }
}

}  // namespace

Recording open_image_folder(const Listing& listing) {
  const Path depth_folder = listing.find_folder({"depth", "depths"});
  const Path color_folder = listing.find_folder({"color", "colour", "rgb", "image", "images"});
  const Path mask_folder = listing.find_folder({"mask", "masks"});
  const Path infrared_folder = listing.find_folder({"infrared", "ir"});
  const Path confidence_folder = listing.find_folder({"confidence", "conf"});
  std::vector<Series> depth, color, mask, infrared, confidence;
  if (depth_folder.empty()) {
    std::vector<Series> all = series_in(listing);
    depth = take_named(all, {"depth"});
    mask = take_named(all, {"mask"});
    color = take_named(all, {"color", "colour", "rgb"});
    infrared = take_field(all, "infrared", "ir");
    confidence = take_field(all, "confidence", "conf");
    if (depth.empty() && all.empty())
      depth = std::exchange(infrared.empty() ? confidence : infrared, {});
    else if (depth.empty())
      depth = std::move(all);
    else if (color.empty())
      color = take_plainly_named(all);
  } else {
    depth = series_in(Listing(depth_folder));
  }
  if (!color_folder.empty()) color = series_in(Listing(color_folder));
  if (!mask_folder.empty()) mask = series_in(Listing(mask_folder));
  if (!infrared_folder.empty()) infrared = series_in(Listing(infrared_folder));
  if (!confidence_folder.empty()) confidence = series_in(Listing(confidence_folder));
  if (depth.empty())
    fail("{}: holds no depth images; put them in depth/, or give them names with 'depth' in",
         listing.folder.string());

  std::vector<std::string> warnings;
  Recording recording = open_sequences(
      {choose(without_previews(std::move(depth)), "depth", warnings),
       choose(std::move(color), "colour", warnings), choose(std::move(mask), "mask", warnings),
       choose_field(std::move(infrared), "infrared", warnings),
       choose_field(std::move(confidence), "confidence", warnings)});
  recording.warnings.insert(recording.warnings.begin(), warnings.begin(), warnings.end());
  recording.inputs.push_back(listing.folder);
  find_intrinsics(listing, recording);
  return recording;
}

Recording open_single_image(const Path& path, const Listing& neighbours) {
  Recording recording = open_sequences({.depth = {path.string()}});
  recording.format = "image";
  recording.is_numbered = false;  // it need not be the first of its clip
  find_intrinsics(neighbours, recording);
  return recording;
}

}  // namespace depthscope
