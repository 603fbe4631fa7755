// The types that describe a tile. Strides are in elements.
#pragma once

#include "isomem/platform/qualifiers.h"
#include "isomem/platform/tuple.hpp"

template <int kValue>
struct ConstInt : isomem::tuples::integral_constant<int, kValue> {};

namespace nvshmemx {

template <class... Entries>
using shape = isomem::tuples::tuple<Entries...>;

template <class... Entries>
using stride = isomem::tuples::tuple<Entries...>;

template <class... Entries>
ISOMEM_HOST_DEVICE constexpr shape<Entries...> make_shape(const Entries&... entries) {
  return shape<Entries...>(entries...);
}

template <class... Entries>
ISOMEM_HOST_DEVICE constexpr stride<Entries...> make_stride(const Entries&... entries) {
  return stride<Entries...>(entries...);
}

template <class Shape, class Stride>
class Layout {
 public:
  ISOMEM_HOST_DEVICE constexpr Layout(const Shape& shape = {}, const Stride& stride = {})
      : shape_(shape), stride_(stride) {}

  ISOMEM_HOST_DEVICE constexpr Shape shape() const { return shape_; }
  ISOMEM_HOST_DEVICE constexpr Stride stride() const { return stride_; }

 private:
  Shape shape_;
  Stride stride_;
};

template <class Shape, class Stride>
ISOMEM_HOST_DEVICE constexpr Layout<Shape, Stride> make_layout(const Shape& shape,
                                                               const Stride& stride) {
  return {shape, stride};
}

// A view: `data` points at the tile's first element.
template <class T, class TensorLayout>
struct Tensor {
  using value_type = T;
  using layout_type = TensorLayout;

  ISOMEM_HOST_DEVICE constexpr Tensor(T* data, TensorLayout layout)
      : _data(data), _layout(layout) {}
  ISOMEM_HOST_DEVICE constexpr Tensor(TensorLayout layout) : Tensor(nullptr, layout) {}

  ISOMEM_HOST_DEVICE constexpr T* data() const { return _data; }
  ISOMEM_HOST_DEVICE constexpr TensorLayout layout() const { return _layout; }
  ISOMEM_HOST_DEVICE constexpr auto shape() const { return _layout.shape(); }
  ISOMEM_HOST_DEVICE constexpr auto stride() const { return _layout.stride(); }

  T* _data;
  TensorLayout _layout;
};

// An algorithm's name selects semantics. Each works with or without NVLS hardware.
enum tile_coll_algo_t : int {
  NVLS_ONE_SHOT_PUSH_NBI = 0,
  NVLS_ONE_SHOT_PULL_NBI = 1,
  NVLS_TWO_SHOT_PUSH_NBI = 2,
  NVLS_TWO_SHOT_PULL_NBI = 3,
  ISOMEM_AUTO = 64,
};

enum tile_algo_t : int {
  PEER_PUSH_NBI = 0,
  PEER_PULL_NBI = 0,
  REMOTE_PUSH_NBI = 1,
  REMOTE_PULL_NBI = 1,
};

}  // namespace nvshmemx

namespace isomem {

// Every member makes the call and the wait. Members share the work, and src may be dst.
inline constexpr auto AUTO = nvshmemx::ISOMEM_AUTO;

}  // namespace isomem
