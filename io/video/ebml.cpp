#include "io/video/ebml.h"

#include <algorithm>
#include <bit>

namespace depthscope::ebml {
namespace {

uint64_t big_endian(Bytes bytes) {
  uint64_t number = 0;
  for (const std::byte part : bytes) number = number << 8 | static_cast<uint8_t>(part);
  return number;
}

}  // namespace

std::optional<uint64_t> take_number(Bytes& bytes, bool is_id) {
  if (bytes.empty()) return std::nullopt;
  const size_t count = std::countl_zero(static_cast<uint8_t>(bytes[0])) + 1;
  if (count > std::min<size_t>(is_id ? 4 : 8, bytes.size())) return std::nullopt;
  const uint64_t number = big_endian(bytes.first(count));
  bytes = bytes.subspan(count);
  return is_id ? number : number ^ uint64_t{1} << 7 * count;
}

Element element_at(const File& file, uint64_t at) {
  const Buffer header = file.read_up_to(at, longest_header);
  Bytes rest = header.bytes;
  const std::optional<uint64_t> id = take_number(rest, true), length = take_number(rest);
  if (!id || !length) return {};
  return {*id, at + header.bytes.size() - rest.size(), *length};
}

std::vector<Element> children_of(const File& file, const Element& parent, uint64_t id) {
  std::vector<Element> children;
  const uint64_t end = std::min(parent.end(), file.size());
  for (uint64_t at = parent.body_at; at < end;) {
    const Element child = element_at(file, at);
    if (child.id == 0 || child.end() > end) break;
    if (child.id == id) children.push_back(child);
    at = child.end();
  }
  return children;
}

Element child_of(const File& file, const Element& parent, uint64_t id) {
  const std::vector<Element> children = children_of(file, parent, id);
  return children.empty() ? Element{} : children.front();
}

uint64_t number_in(const File& file, const Element& element) {
  return big_endian(file.read_up_to(element.body_at, std::min<uint64_t>(element.length, 8)).bytes);
}

std::string text_in(const File& file, const Element& element) {
  const Buffer stored =
      file.read_up_to(element.body_at, std::min<uint64_t>(element.length, 1 << 16));
  const std::string_view text = as_text(stored.bytes);
  return std::string(text.substr(0, text.find('\0')));
}

}  // namespace depthscope::ebml
