#include "io/folder/numbering.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/text.h"
#include "io/support/lines.h"

namespace depthscope {
namespace {

constexpr std::string_view digits = "0123456789";

struct Field {
  int64_t value = 0;
  bool is_time = false;
  auto operator<=>(const Field&) const = default;
};
using Fields = std::vector<Field>;

// Whole numbers that fall in 2001 to 2096 as seconds, milliseconds, microseconds or nanoseconds
// since 1970 are times.
Field whole_number(std::string_view text) {
  constexpr int64_t limit = 4'000'000'000'000'000'000;
  int64_t value = to_integer(text).value_or(limit);
  if (value >= limit) value = *to_integer(text.substr(text.size() - 18));
  for (int64_t ns_per_unit = 1; ns_per_unit <= 1'000'000'000; ns_per_unit *= 1000)
    if (value >= limit / 4 / ns_per_unit && value < limit / ns_per_unit)
      return {value * ns_per_unit, true};
  return {value, false};
}

// A number with one decimal point is seconds, unless its fraction is a frame's number, as in
// "cam1.0007". The two are told apart by what precedes: seconds do not follow a letter.
Fields fields_of(std::string_view path) {
  const std::string_view stem = stem_of(path);
  Fields fields;
  for (size_t start = stem.find_first_of(digits); start < stem.size();) {
    const size_t end = stem.find_first_not_of("0123456789.", start);
    const std::string_view run = trim(stem.substr(start, end - start), ".");
    const std::vector<std::string_view> parts = split(run, ".");
    const bool stands_alone = start == 0 || contains("_- ", stem.substr(start - 1, 1));
    const std::optional<int64_t> time = seconds_to_ns(run);
    if (parts.size() == 2 && time && (stands_alone || parts[0].size() >= 9))
      fields.push_back({*time, true});
    else
      for (const std::string_view part : parts) fields.push_back(whole_number(part));
    start = stem.find_first_of(digits, end);
  }
  if (fields.empty()) fields.emplace_back();
  return fields;
}

struct Entry {
  Fields fields;
  std::string file;
  auto operator<=>(const Entry&) const = default;
};

std::vector<Entry> sorted_entries(Files& files) {
  std::vector<Entry> entries;
  entries.reserve(files.size());
  for (std::string& file : files) {
    Fields fields = fields_of(file);
    entries.push_back({std::move(fields), std::move(file)});
  }
  std::sort(entries.begin(), entries.end());
  for (size_t i = 1; i < entries.size(); ++i)
    if (entries[i].fields == entries[i - 1].fields)
      fail(
          "{} and {} have the same frame number; rename one, or choose the files in a source "
          "description",
          entries[i - 1].file, entries[i].file);
  return entries;
}

// The last of the names' numbers that rises from each file to the next.
std::optional<Numbering> rising_field(const std::vector<Entry>& entries) {
  if (entries.empty()) return Numbering{};
  for (size_t field = entries[0].fields.size(); field-- > 0;) {
    Numbering numbering{.is_time = entries[0].fields[field].is_time};
    for (const Entry& entry : entries) {
      if (field >= entry.fields.size() || entry.fields[field].is_time != numbering.is_time) break;
      const int64_t value = entry.fields[field].value;
      if (!numbering.numbers.empty() && value <= numbering.numbers.back()) break;
      numbering.numbers.push_back(value);
    }
    if (numbering.numbers.size() == entries.size()) return numbering;
  }
  return std::nullopt;
}

// For names such as dates, where no one number orders the files: each name's rank among all.
std::vector<Numbering> ranks(const std::vector<std::vector<Entry>>& streams) {
  std::vector<Fields> all;
  for (const std::vector<Entry>& entries : streams)
    for (const Entry& entry : entries) all.push_back(entry.fields);
  std::sort(all.begin(), all.end());
  all.erase(std::unique(all.begin(), all.end()), all.end());
  std::vector<Numbering> numberings(streams.size());
  for (size_t stream = 0; stream < streams.size(); ++stream)
    for (const Entry& entry : streams[stream])
      numberings[stream].numbers.push_back(std::lower_bound(all.begin(), all.end(), entry.fields) -
                                           all.begin());
  return numberings;
}

}  // namespace

std::vector<Numbering> number_files(std::span<Files* const> streams) {
  std::vector<std::vector<Entry>> entries;
  std::vector<Numbering> numberings;
  for (Files* files : streams) {
    entries.push_back(sorted_entries(*files));
    if (auto numbering = rising_field(entries.back())) numberings.push_back(std::move(*numbering));
  }
  if (numberings.size() < streams.size()) numberings = ranks(entries);
  for (size_t stream = 0; stream < streams.size(); ++stream)
    for (size_t i = 0; i < entries[stream].size(); ++i)
      (*streams[stream])[i] = std::move(entries[stream][i].file);
  return numberings;
}

std::vector<int64_t> stamps_from_names(const Numbering& numbering, double ns_per_number) {
  std::vector<int64_t> stamps = numbering.numbers;
  if (!numbering.is_time)
    for (int64_t& stamp : stamps) stamp = std::llround(std::min(stamp * ns_per_number, 4e18));
  return stamps;
}

bool has_frame_numbers(Files files) {
  try {
    return rising_field(sorted_entries(files)).has_value();
  } catch (const Error&) {
    return false;
  }
}

std::vector<int64_t> frame_numbers(const Track& track) {
  Files files(track.stamps_ns.size());
  for (size_t i = 0; i < files.size(); ++i) files[i] = track.name(i);
  return std::move(number_files(std::array{&files})[0].numbers);
}

Files files_by_image(const Track& track, Files files) {
  Files images;
  std::map<std::string, size_t> places;
  for (size_t i = 0; i < track.stamps_ns.size(); ++i)
    if (!places.emplace(images.emplace_back(track.name(i)), i).second)
      fail("{}: holds several frames, so they have no numbers of their own; split it", images[i]);
  const std::vector<Numbering> numberings = number_files(std::array{&images, &files});
  const std::vector<int64_t>& offered = numberings[1].numbers;
  Files matched(images.size());
  for (size_t i = 0; i < images.size(); ++i) {
    const auto found = std::ranges::lower_bound(offered, numberings[0].numbers[i]);
    if (found != offered.end() && *found == numberings[0].numbers[i])
      matched[places[images[i]]] = std::move(files[found - offered.begin()]);
  }
  return matched;
}

std::string name_pattern(std::string_view path) {
  std::string pattern;
  for (const char c : lower_case(stem_of(path))) {
    if (!is_digit(c))
      pattern += c;
    else if (pattern.ends_with("#."))
      pattern.pop_back();
    else if (!pattern.ends_with('#'))
      pattern += '#';
  }
  return pattern;
}

}  // namespace depthscope
