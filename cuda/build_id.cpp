#include "cuda/build_id.h"

#include <fmt/core.h>
#include <link.h>

#include <algorithm>
#include <filesystem>
#include <span>
#include <vector>

#include "core/portable.h"

namespace depthscope::cuda {
namespace {

// A program or a library in this process.
struct Loaded {
  std::filesystem::path file;
  uintptr_t base;
  std::span<const ElfW(Phdr)> segments;

  [[nodiscard]] bool holds(uintptr_t address) const {
    return std::ranges::any_of(segments, [&](const auto& segment) {
      return segment.p_type == PT_LOAD && address - base - segment.p_vaddr < segment.p_memsz;
    });
  }

  [[nodiscard]] std::string build_id() const {
    std::string text;
    for (const auto& segment : segments) {
      if (segment.p_type != PT_NOTE) continue;
      // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how the loader gives it
      const auto* notes = reinterpret_cast<const uint8_t*>(base + segment.p_vaddr);
      const size_t step = std::max<size_t>(segment.p_align, 4);
      for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= segment.p_memsz;) {
        const auto& note = *reinterpret_cast<const ElfW(Nhdr)*>(notes + at);
        const size_t content = round_up(at + sizeof note + note.n_namesz, step);
        at = round_up(content + note.n_descsz, step);
        if (note.n_type != NT_GNU_BUILD_ID || at > segment.p_memsz) continue;
        for (const uint8_t byte : std::span(notes + content, note.n_descsz))
          text += fmt::format("{:02x}", byte);
      }
    }
    return text;
  }
};

std::vector<Loaded> all_loaded() {
  std::vector<Loaded> all;
  dl_iterate_phdr(
      [](dl_phdr_info* info, size_t /*size*/, void* list) {
        static_cast<std::vector<Loaded>*>(list)->push_back(
            {info->dlpi_name, info->dlpi_addr, {info->dlpi_phdr, info->dlpi_phnum}});
        return 0;
      },
      &all);
  return all;
}

}  // namespace

std::string own_build_id() {
  for (const Loaded& each : all_loaded())
    if (each.holds(reinterpret_cast<uintptr_t>(&all_loaded))) return each.build_id();
  return {};
}

std::string library_build_id(std::string_view name) {
  for (const Loaded& each : all_loaded()) {
    if (!each.file.filename().string().starts_with(name)) continue;
    std::error_code gone;
    return fmt::format("{} {}", canonical(each.file, gone).filename().string(), each.build_id());
  }
  return {};
}

}  // namespace depthscope::cuda
