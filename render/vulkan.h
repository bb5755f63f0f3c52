#pragma once

#include <volk.h>

#include <utility>
#include <vector>

namespace depthscope::render {

// Throws Error unless `result` is a success. `doing` reads like "creating an image".
void check(VkResult result, const char* doing);

// Owns a handle that is destroyed through its parent, a device unless said otherwise.
template <class Handle, class Parent = VkDevice>
class Owned {
 public:
  using Destroy = void (*)(Parent, Handle, const VkAllocationCallbacks*);

  Owned() = default;
  Owned(Parent parent, Handle handle, Destroy destroy)
      : parent_(parent), handle_(handle), destroy_(destroy) {}
  Owned(Owned&& other) noexcept { swap(other); }
  Owned& operator=(Owned&& other) noexcept {
    Owned(std::move(other)).swap(*this);
    return *this;
  }
  ~Owned() {
    if (handle_) destroy_(parent_, handle_, nullptr);
  }

  [[nodiscard]] Handle get() const { return handle_; }
  explicit operator bool() const { return handle_ != VK_NULL_HANDLE; }

 private:
  void swap(Owned& other) noexcept {
    std::swap(parent_, other.parent_);
    std::swap(handle_, other.handle_);
    std::swap(destroy_, other.destroy_);
  }

  Parent parent_ = VK_NULL_HANDLE;
  Handle handle_ = VK_NULL_HANDLE;
  Destroy destroy_ = nullptr;
};

// Calls a vkCreate or vkAllocate function, and pairs what it makes with the one that undoes it.
template <class Parent, class Info, class Handle>
Owned<Handle, Parent> make_owned(Parent parent, const Info& info,
                                 VkResult (*create)(Parent, const Info*,
                                                    const VkAllocationCallbacks*, Handle*),
                                 void (*destroy)(Parent, Handle, const VkAllocationCallbacks*),
                                 const char* doing) {
  Handle handle = VK_NULL_HANDLE;
  check(create(parent, &info, nullptr, &handle), doing);
  return {parent, handle, destroy};
}

// The answer of a function that is called once for a count and again for the items.
template <class Item, class Query, class... Arguments>
std::vector<Item> enumerate(Query query, Arguments... arguments) {
  uint32_t count = 0;
  query(arguments..., &count, nullptr);
  std::vector<Item> items(count);
  if (count > 0) query(arguments..., &count, items.data());
  items.resize(count);
  return items;
}

}  // namespace depthscope::render
