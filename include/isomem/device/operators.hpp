// The arithmetic of reductions: the operators, and the types that they work in.
#pragma once

#include "isomem/device/basics.hpp"

namespace cutlass {
struct half_t;
struct bfloat16_t;
}  // namespace cutlass

namespace isomem::device {

// Each operator also works on four bytes in a word: taken apart, they would need four registers.
inline constexpr uint32_t kHighBits = 0x80808080;

// Integer sums wrap.
struct Sum {
  static constexpr auto kCombination = platform::Combination::kSum;
  static constexpr bool kIgnoresSign = true;

  // Only the negative zero leaves both zeros as they are.
  template <class T>
  ISOMEM_DEVICE static T identity() {
    return static_cast<T>(-0.0);
  }

  template <class T>
  ISOMEM_DEVICE static T apply(T a, T b) {
    return static_cast<T>(a + b);
  }

  template <class Byte>
  ISOMEM_DEVICE static uint32_t apply_to_four(uint32_t a, uint32_t b) {
    return ((a & ~kHighBits) + (b & ~kHighBits)) ^ ((a ^ b) & kHighBits);
  }
};

// Integer products wrap.
struct Product {
  static constexpr auto kCombination = platform::Combination::kOther;
  static constexpr bool kIgnoresSign = true;

  template <class T>
  ISOMEM_DEVICE static T identity() {
    return 1;
  }

  // Narrow words would be promoted to int, which must not overflow.
  template <class T>
  ISOMEM_DEVICE static T apply(T a, T b) {
    return static_cast<T>(static_cast<stdx::common_type_t<T, unsigned>>(a) * b);
  }

  template <class Byte>
  ISOMEM_DEVICE static uint32_t apply_to_four(uint32_t a, uint32_t b) {
    uint32_t products = 0;
    ISOMEM_UNROLL
    for (int bit = 0; bit < 32; bit += 8)
      products |= (a >> bit) * (b & 0xffU << bit) & 0xffU << bit;
    return products;
  }
};

enum class Logic { kAnd, kOr, kXor };

template <Logic kLogic>
struct Bitwise {
  static constexpr auto kCombination = platform::Combination::kOther;

  template <class T>
  ISOMEM_DEVICE static T identity() {
    return static_cast<T>(kLogic == Logic::kAnd ? ~0U : 0U);
  }

  template <class T>
  ISOMEM_DEVICE static T apply(T a, T b) {
    if (kLogic == Logic::kAnd) return a & b;
    return kLogic == Logic::kOr ? a | b : a ^ b;
  }

  template <class Byte>
  ISOMEM_DEVICE static uint32_t apply_to_four(uint32_t a, uint32_t b) {
    return apply(a, b);
  }
};

using And = Bitwise<Logic::kAnd>;
using Or = Bitwise<Logic::kOr>;
using Xor = Bitwise<Logic::kXor>;

template <bool kGreatest, class T, class Limits = stdx::numeric_limits<T>>
inline constexpr T kLosingNumber = kGreatest ? Limits::lowest() : Limits::max();

template <bool kGreatest, class T, class Limits = stdx::numeric_limits<T>>
inline constexpr T kLoser =
    Limits::has_quiet_NaN ? Limits::quiet_NaN() : kLosingNumber<kGreatest, T>;

// A NaN loses to any number, and of two equal values the lower rank's stands.
template <bool kGreatest>
struct Extreme {
  static constexpr auto kCombination =
      kGreatest ? platform::Combination::kMax : platform::Combination::kMin;
  static constexpr bool kIgnoresSign = false;

  template <class T>
  ISOMEM_DEVICE static T identity() {
    return kLoser<kGreatest, T>;
  }

  template <class T>
  ISOMEM_DEVICE static bool loses(T a, T b) {
    return (kGreatest ? a < b : b < a) || a != a;  // NOLINT(misc-redundant-expression)
  }

  template <class T>
  ISOMEM_DEVICE static T apply(T a, T b) {
    return loses(a, b) ? b : a;
  }

  // Where the high bits differ they decide; elsewhere a subtraction of the low seven does.
  template <class Byte>
  ISOMEM_DEVICE static uint32_t apply_to_four(uint32_t a, uint32_t b) {
    const uint32_t by_high = stdx::is_signed_v<Byte> ? b : a;
    const uint32_t by_low = (a | kHighBits) - (b & ~kHighBits);
    const uint32_t a_not_less = (((a ^ b) & by_high) | (~(a ^ b) & by_low)) & kHighBits;
    const uint32_t mask = (a_not_less >> 7) * 0xff;
    return kGreatest ? (a & mask) | (b & ~mask) : (b & mask) | (a & ~mask);
  }
};

using Max = Extreme<true>;
using Min = Extreme<false>;

// The pair whose x is the maximum.
struct MaxLoc {
  static constexpr auto kCombination = platform::Combination::kOther;

  template <class T>
  ISOMEM_DEVICE static T identity() {
    return {Max::identity<double>(), 0};
  }

  ISOMEM_DEVICE static double2 apply(double2 a, double2 b) { return Max::loses(a.x, b.x) ? b : a; }
};

// Names that mean the same arithmetic map to one type, so that they share one instantiation.
template <class T, class Op, class = void>
struct CanonicalType {
  using Type = T;
};

template <class T, class Op>
struct CanonicalType<
    T, Op, stdx::enable_if_t<stdx::is_integral_v<T>, stdx::void_t<decltype(Op::kIgnoresSign)>>> {
  using Type = stdx::conditional_t<stdx::is_signed_v<T> && !Op::kIgnoresSign,
                                   stdx::make_signed_t<Word<sizeof(T)>>, Word<sizeof(T)>>;
};

template <class T, Logic kLogic>
struct CanonicalType<T, Bitwise<kLogic>> {
  using Type = uint8_t;
};

template <class Op>
struct CanonicalType<cutlass::half_t, Op> {
  using Type = half;
};

template <class Op>
struct CanonicalType<cutlass::bfloat16_t, Op> {
  using Type = isomem_bfloat16_t;
};

template <class T, class Op>
using Canonical = typename CanonicalType<stdx::remove_cv_t<T>, Op>::Type;

template <class T>
inline constexpr bool kIsHalfPrecision =
    stdx::is_same_v<T, half> || stdx::is_same_v<T, isomem_bfloat16_t>;

// Combines units (packs, words or single elements) element by element, in the order given.
template <class Op, class T, class Unit, bool kWidens = kIsHalfPrecision<T>>
class Accumulator {
  static_assert(stdx::is_arithmetic_v<T> || stdx::is_same_v<Op, MaxLoc>,
                "this type cannot be reduced");

 public:
  ISOMEM_DEVICE Accumulator() {
    Array<T, Unit> identities;
    ISOMEM_UNROLL
    for (T& identity : identities.at) identity = Op::template identity<T>();
    totals_ = bit_cast<Unit>(identities);
  }

  ISOMEM_DEVICE void add(Unit unit) {
    constexpr bool kInFours = sizeof(T) == 1 && sizeof(Unit) > 1;
    using Parts = Array<stdx::conditional_t<kInFours, uint32_t, T>, Unit>;
    auto totals = bit_cast<Parts>(totals_);
    const auto parts = bit_cast<Parts>(unit);
    ISOMEM_UNROLL
    for (size_t i = 0; i < Parts::kCount; ++i) {
      if constexpr (kInFours) {
        totals.at[i] = Op::template apply_to_four<T>(totals.at[i], parts.at[i]);
      } else {
        totals.at[i] = Op::apply(totals.at[i], parts.at[i]);
      }
    }
    totals_ = bit_cast<Unit>(totals);
  }

  ISOMEM_DEVICE Unit result() const { return totals_; }

 private:
  Unit totals_;
};

// Half precision accumulates in float and rounds once.
template <class Op, class T, class Unit>
class Accumulator<Op, T, Unit, true> {
  using Elements = Array<T, Unit>;

 public:
  ISOMEM_DEVICE Accumulator() {
    ISOMEM_UNROLL
    for (float& total : totals_) total = Op::template identity<float>();
  }

  ISOMEM_DEVICE void add(Unit unit) {
    const auto elements = bit_cast<Elements>(unit);
    ISOMEM_UNROLL
    for (size_t i = 0; i < Elements::kCount; ++i) {
      totals_[i] = Op::apply(totals_[i], platform::to_float(elements.at[i]));
    }
  }

  ISOMEM_DEVICE Unit result() const {
    Elements elements{};
    ISOMEM_UNROLL
    for (size_t i = 0; i < Elements::kCount; ++i) platform::round_to(elements.at[i], totals_[i]);
    return bit_cast<Unit>(elements);
  }

 private:
  float totals_[Elements::kCount];
};

}  // namespace isomem::device
