#include "app/viewer/screen/ui_painter.h"

#include <imgui.h>

#include <algorithm>

#include "core/camera.h"
#include "core/hash.h"

namespace depthscope::viewer {
namespace {

constexpr VkVertexInputAttributeDescription attributes[] = {
    {0, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(ImDrawVert, pos)},
    {1, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(ImDrawVert, uv)},
    {2, 0, VK_FORMAT_R8G8B8A8_UNORM, offsetof(ImDrawVert, col)}};

render::FixedImage make_glyphs(const render::Device& device) {
  unsigned char* pixels = nullptr;
  Size size;
  ImGui::GetIO().Fonts->GetTexDataAsAlpha8(&pixels, &size.width, &size.height);
  return {device, size, VK_FORMAT_R8_UNORM, std::as_bytes(std::span(pixels, size.area()))};
}

std::span<ImDrawList* const> draw_lists() {
  const ImDrawData& data = *ImGui::GetDrawData();
  if (data.CmdListsCount == 0) return {};
  // An array before ImGui 1.89.8, and a vector since.
  return {&data.CmdLists[0], static_cast<size_t>(data.CmdListsCount)};
}

render::Rect pixels_between(ImVec2 low, ImVec2 high) {
  const auto whole = [](float edge) { return static_cast<int>(std::clamp(edge, 0.0F, 1e6F)); };
  const int left = whole(low.x), top = whole(low.y);
  return {left, top, {whole(high.x) - left, whole(high.y) - top}};
}

render::Rect bounds_of(const std::array<ImDrawVert, 3>& corners) {
  const auto [left, right] = std::minmax({corners[0].pos.x, corners[1].pos.x, corners[2].pos.x});
  const auto [top, bottom] = std::minmax({corners[0].pos.y, corners[1].pos.y, corners[2].pos.y});
  return pixels_between({left, top}, {right + 1, bottom + 1});
}

void fill_buffer(const render::Device& device, render::HostBuffer& buffer, VkBufferUsageFlags usage,
                 std::span<const std::byte> bytes) {
  if (buffer.bytes() <= bytes.size()) buffer = {device, 2 * bytes.size() + 4096, usage};
  std::ranges::copy(bytes, buffer.data());
}

}  // namespace

UiPainter::UiPainter(const render::Pipelines& pipelines)
    : pipelines_(pipelines),
      pipeline_(pipelines.graphics({"ui.vert", "ui.frag", sizeof(ImDrawVert), attributes, true})),
      glyphs_(make_glyphs(pipelines.device())) {}

void UiPainter::gather(render::TileDigests& digests) {
  vertices_.clear();
  triangles_.clear();
  gathered_.clear();
  const render::Rect display = pixels_between({}, ImGui::GetIO().DisplaySize);
  for (const ImDrawList* list : draw_lists()) {
    const auto first_vertex = static_cast<uint32_t>(vertices_.size() / sizeof(ImDrawVert));
    const auto bytes = std::as_bytes(std::span(list->VtxBuffer.begin(), list->VtxBuffer.end()));
    vertices_.insert(vertices_.end(), bytes.begin(), bytes.end());
    for (const ImDrawCmd& each : list->CmdBuffer) {
      const auto [left, top, right, bottom] = each.ClipRect;
      const render::Rect clip = overlap(display, pixels_between({left, top}, {right, bottom}));
      const size_t first = triangles_.size();
      for (unsigned at = each.IdxOffset; at < each.IdxOffset + each.ElemCount; at += 3) {
        Triangle& triangle = triangles_.emplace_back();
        std::array<ImDrawVert, 3> corners;
        for (int i = 0; i < 3; ++i) {
          const unsigned vertex = each.VtxOffset + list->IdxBuffer.Data[at + i];
          corners[i] = list->VtxBuffer.Data[vertex];
          triangle.corners[i] = first_vertex + vertex;
        }
        triangle.bounds = overlap(clip, bounds_of(corners));
        digests.add(triangle.bounds, Hash().add(corners).add(triangle.bounds).value());
      }
      gathered_.push_back({clip, first, triangles_.size()});
    }
  }
}

void UiPainter::prepare(const render::Submission& submission, std::span<const render::Rect> parts) {
  indices_.clear();
  drawn_.clear();
  for (const render::Rect& part : parts) {
    for (const Batch& batch : gathered_) {
      const render::Rect clip = overlap(part, batch.clip);
      if (clip.is_empty()) continue;
      const size_t first = indices_.size();
      for (size_t i = batch.first; i < batch.end; ++i)
        if (const auto& [corners, bounds] = triangles_[i]; !overlap(bounds, clip).is_empty())
          indices_.insert(indices_.end(), corners.begin(), corners.end());
      if (indices_.size() > first) drawn_.push_back({clip, first, indices_.size()});
    }
  }
  glyphs_.prepare(submission);
  Mesh& mesh = meshes_[submission.lane()];
  const render::Device& device = pipelines_.device();
  fill_buffer(device, mesh.vertices, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, vertices_);
  fill_buffer(device, mesh.indices, VK_BUFFER_USAGE_INDEX_BUFFER_BIT,
              std::as_bytes(std::span(indices_)));
}

void UiPainter::draw(const render::Submission& submission, Size canvas) const {
  VkCommandBuffer commands = submission.commands();
  const Mesh& mesh = meshes_[submission.lane()];
  const Vec2 screen{static_cast<float>(canvas.width), static_cast<float>(canvas.height)};
  pipelines_.bind(commands, pipeline_, {{&glyphs_.image(), render::Filter::linear}}, screen);
  render::set_viewport(commands, {0, 0, canvas});
  VkBuffer vertices = mesh.vertices.handle();
  const VkDeviceSize start = 0;
  vkCmdBindVertexBuffers(commands, 0, 1, &vertices, &start);
  vkCmdBindIndexBuffer(commands, mesh.indices.handle(), 0, VK_INDEX_TYPE_UINT32);
  for (const auto& [clip, first, end] : drawn_) {
    render::set_scissor(commands, clip);
    vkCmdDrawIndexed(commands, end - first, 1, first, 0, 0);
  }
}

}  // namespace depthscope::viewer
