#include "app/viewer/screen/ui_painter.h"

#include <imgui.h>

#include <algorithm>
#include <cstring>

#include "core/camera.h"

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
  return {data.CmdLists, static_cast<size_t>(data.CmdListsCount)};
}

template <class Item>
void gather(const render::Device& device, render::HostBuffer& buffer, VkBufferUsageFlags usage,
            ImVector<Item> ImDrawList::* items) {
  size_t bytes = 0;
  for (const ImDrawList* list : draw_lists()) bytes += (list->*items).size_in_bytes();
  if (buffer.bytes() <= bytes) buffer = {device, 2 * bytes + 4096, usage};
  std::byte* next = buffer.data();
  for (const ImDrawList* list : draw_lists()) {
    std::memcpy(next, (list->*items).Data, (list->*items).size_in_bytes());
    next += (list->*items).size_in_bytes();
  }
}

}  // namespace

UiPainter::UiPainter(const render::Pipelines& pipelines)
    : pipelines_(pipelines),
      pipeline_(pipelines.graphics({"ui.vert", "ui.frag", sizeof(ImDrawVert), attributes, true})),
      glyphs_(make_glyphs(pipelines.device())) {}

void UiPainter::prepare(const render::Submission& submission) {
  glyphs_.prepare(submission);
  Mesh& mesh = meshes_[submission.lane()];
  const render::Device& device = pipelines_.device();
  gather(device, mesh.vertices, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, &ImDrawList::VtxBuffer);
  gather(device, mesh.indices, VK_BUFFER_USAGE_INDEX_BUFFER_BIT, &ImDrawList::IdxBuffer);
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
  vkCmdBindIndexBuffer(commands, mesh.indices.handle(), 0, VK_INDEX_TYPE_UINT16);
  int first_vertex = 0, first_index = 0;
  for (const ImDrawList* list : draw_lists()) {
    for (const ImDrawCmd& each : list->CmdBuffer) {
      const ImVec4& clip = each.ClipRect;
      const int left = std::max(clip.x, 0.0F), right = std::min(clip.z, screen.x);
      const int top = std::max(clip.y, 0.0F), bottom = std::min(clip.w, screen.y);
      if (right <= left || bottom <= top || each.ElemCount == 0) continue;
      render::set_scissor(commands, {left, top, {right - left, bottom - top}});
      vkCmdDrawIndexed(commands, each.ElemCount, 1, first_index + each.IdxOffset,
                       static_cast<int>(first_vertex + each.VtxOffset), 0);
    }
    first_vertex += list->VtxBuffer.Size;
    first_index += list->IdxBuffer.Size;
  }
}

}  // namespace depthscope::viewer
