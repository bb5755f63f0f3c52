#include "io/image/npz.h"

#include <algorithm>

#include "core/text.h"
#include "io/support/lines.h"

namespace depthscope {
namespace {

constexpr std::string_view word_ends = "0123456789_-./ ";

// The last word that says anything counts, as in "depth_mask" and "rgb_intrinsics". What is "other"
// is no image.
std::string_view array_role(std::string_view name) {
  constexpr std::pair<std::string_view, std::string_view> starts[] = {
      {"depth", "depth"},     {"color", "color"},
      {"colour", "color"},    {"rgb", "color"},
      {"mask", "mask"},       {"infrared", "infrared"},
      {"conf", "confidence"}, {"intrinsic", "intrinsics"},
      {"extrinsic", "other"}, {"pose", "other"},
      {"scale", "other"},     {"time", "other"},
      {"unit", "other"},      {"fps", "other"}};
  const std::string lower = lower_case(name);
  if (lower == "depth_scale" || lower == "depthscale") return "depth_scale";
  std::string_view role;
  for (const std::string_view word : split(lower, word_ends)) {
    if (word == "k") role = "intrinsics";
    if (word == "ir") role = "infrared";
    for (const auto& [start, meaning] : starts)
      if (word.starts_with(start)) role = meaning;
  }
  return lower == "camera_matrix" ? "intrinsics" : role;
}

std::string without_digits(std::string name) {
  std::erase_if(name, is_digit);
  return name;
}

}  // namespace

NpzFile::NpzFile(const ByteSource& file) : zip_(std::make_shared<ZipFile>(file)) {
  for (size_t i = 0; i < zip_->names().size(); ++i)
    roles_[std::string(array_role(name_of(i)))].push_back(i);
  // Beside depth, a plain picture is its colour.
  if (!names("depth") || names("color") || !names("")) return;
  for (const size_t member : roles_[""]) {
    const std::string name = lower_case(name_of(member));
    if (name.starts_with("image") || name.starts_with("img")) roles_["color"].push_back(member);
  }
}

std::string NpzFile::name_of(size_t member) const {
  const std::string& name = zip_->names()[member];
  return name.ends_with(".npy") ? name.substr(0, name.size() - 4) : name;
}

NpzFile::Members NpzFile::members_for(std::string_view stream) const {
  auto found = roles_.find(stream);
  if (found == roles_.end()) found = roles_.find("");
  Members members = found == roles_.end() ? Members() : found->second;
  if (zip_->names().size() == 1) return {0};
  for (const size_t member : members)
    if (lower_case(name_of(member)) == stream) return {member};
  if (members.empty() || std::ranges::any_of(members, [&](size_t member) {
        return without_digits(name_of(member)) != without_digits(name_of(members[0]));
      })) {
    std::vector<std::string> some;
    for (size_t i = 0; i < std::min<size_t>(zip_->names().size(), 8); ++i)
      some.push_back(name_of(i).substr(0, 40));
    fail("does not say which array is the {0}: {1}; save it under the name '{0}'", stream,
         list_choices(some));
  }
  std::ranges::sort(members, {}, [&](size_t member) {
    const std::string name = name_of(member);
    return std::pair(name.size(), name);
  });
  return members;
}

ImageStack NpzFile::stack(std::string_view stream) const {
  const Members members = members_for(stream);
  if (members.size() == 1) return npy_stack(zip_->member(members[0]));
  return {members.size(), [zip = zip_, members](size_t index) {
            return npy_stack(zip->member(members[index])).only();
          }};
}

Image NpzFile::number(std::string_view name) const {
  return npy_number(zip_->member(members_for(name)[0]));
}

std::vector<std::string> NpzFile::names_besides(std::span<const std::string> streams) const {
  std::vector<bool> is_used(zip_->names().size());
  for (const std::string& stream : streams)
    for (const size_t member : members_for(stream)) is_used[member] = true;
  std::vector<std::string> rest;
  for (size_t i = 0; i < is_used.size(); ++i)
    if (!is_used[i]) rest.push_back(name_of(i));
  return rest;
}

}  // namespace depthscope
