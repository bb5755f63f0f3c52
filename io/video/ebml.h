#pragma once

#include <optional>

#include "io/support/file.h"

// The nested elements that a Matroska file is made of (RFC 8794).
namespace depthscope::ebml {

inline constexpr size_t longest_header = 12;

struct Element {
  uint64_t id = 0;  // 0 where the bytes are no element's header
  uint64_t body_at = 0, length = 0;

  [[nodiscard]] uint64_t end() const { return body_at + length; }
};

// Takes a number that says its own length from the front of `bytes`. An id keeps the bit that marks
// that length, and nothing else does.
std::optional<uint64_t> take_number(Bytes& bytes, bool is_id = false);

Element element_at(const File& file, uint64_t at);

// Those that are whole, up to any damage.
std::vector<Element> children_of(const File& file, const Element& parent, uint64_t id);
// The first; without one, an element that holds nothing.
Element child_of(const File& file, const Element& parent, uint64_t id);

uint64_t number_in(const File& file, const Element& element);
// Up to its padding, or 64 KB.
std::string text_in(const File& file, const Element& element);

}  // namespace depthscope::ebml
