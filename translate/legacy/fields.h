// Walks the fields of a protobuf message without copying them.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <string_view>
#include <utility>

namespace pir::legacy {

/// Thrown by `Fields`, which knows neither the file nor where in it the message lies.
struct WireFault : std::exception {
  WireFault(const char* where, bool cut_short) : position(where), truncated(cut_short) {}
  const char* position;
  bool truncated;
};

/// The tags of fields by their wire types. Protobuf takes a field of another wire type than its
/// definition's for an unknown one, so a reader goes by the whole tag.
constexpr uint32_t Varint(uint32_t field) { return field << 3; }
constexpr uint32_t Fixed64(uint32_t field) { return field << 3 | 1; }
constexpr uint32_t Sized(uint32_t field) { return field << 3 | 2; }
constexpr uint32_t Fixed32(uint32_t field) { return field << 3 | 5; }

/// After `Next`, call exactly one reader that suits the tag, or `Skip`. Most messages are a few
/// bytes long, and setting up protobuf's own stream for each would cost more than reading it. What
/// is not inlined works on a copy, so that the walk itself can stay in registers.
class Fields {
 public:
  explicit Fields(std::string_view message)
      : next_(message.data()), end_(message.data() + message.size()) {}

  /// The next field's tag, or 0 at the end.
  [[gnu::always_inline]] uint32_t Next() {
    if (AtEnd()) return 0;
    tag_ = static_cast<uint32_t>(RawVarint());
    if (tag_ >> 3 == 0) Fail();
    return tag_;
  }
  /// As `Next`, but only if the tag is this one, of a field below 16.
  bool NextIs(uint32_t tag) {
    tag_ = tag;
    if (AtEnd() || static_cast<uint8_t>(*next_) != tag_) return false;
    ++next_;
    return true;
  }

  [[gnu::always_inline]] int64_t Integer() { return RawVarint(); }
  int32_t Int32() { return static_cast<int32_t>(Integer()); }
  bool Bool() { return Integer() != 0; }
  double Double() { return RawDouble(); }

  [[gnu::always_inline]] std::string_view Bytes() {
    const auto size = static_cast<uint64_t>(RawVarint());
    if (size > left()) Fail(true);
    return {std::exchange(next_, next_ + size), static_cast<size_t>(size)};
  }

  /// These call `take` with each item of a repeated field, packed or not.
  template <typename Take>
  [[gnu::always_inline]] void Integers(const Take& take) {
    Repeated<&Fields::RawVarint>(kVarint, take);
  }
  template <typename Take>
  void Floats(const Take& take) {
    Repeated<&Fields::RawFloat>(kFixed32, take);
  }
  template <typename Take>
  void Doubles(const Take& take) {
    Repeated<&Fields::RawDouble>(kFixed64, take);
  }

  [[gnu::always_inline]] void Skip() { next_ = EndOfField(next_, end_, tag_, 0); }

  /// All that has not been read.
  std::string_view rest() const { return {next_, left()}; }

 private:
  // The wire types.
  static constexpr uint32_t kVarint = 0;
  static constexpr uint32_t kFixed64 = 1;
  static constexpr uint32_t kBytes = 2;
  static constexpr uint32_t kGroupStart = 3;
  static constexpr uint32_t kFixed32 = 5;
  static constexpr size_t kLongestVarint = 10;

  size_t left() const { return static_cast<size_t>(end_ - next_); }
  bool AtEnd() const { return next_ == end_; }
  [[noreturn, gnu::always_inline]] void Fail(bool truncated = false) const {
    Fail(next_, truncated);
  }
  [[noreturn]] static void Fail(const char* where, bool truncated) {
    throw WireFault(where, truncated);
  }

  [[gnu::noinline]] static const char* EndOfField(const char* next, const char* end, uint32_t tag,
                                                  int depth) {
    Fields fields({next, end});
    switch (tag & 7) {
      case kVarint: fields.RawVarint(); break;
      case kFixed64: fields.RawDouble(); break;
      case kFixed32: fields.RawFloat(); break;
      case kBytes: fields.Bytes(); break;
      default: fields.SkipGroup(tag, depth);
    }
    return fields.next_;
  }

  // A group ends at the closing tag of its own number, and may hold others.
  void SkipGroup(uint32_t tag, int depth) {
    constexpr int kMostDepth = 100;  // As in protobuf.
    if ((tag & 7) != kGroupStart || depth == kMostDepth) Fail();
    while (Next() != tag + 1) {
      if (AtEnd()) Fail(true);
      next_ = EndOfField(next_, end_, tag_, depth + 1);
    }
  }

  // Seven bits to a byte, lowest first. The top bit says that more follow.
  [[gnu::always_inline]] int64_t RawVarint() {
    if (!AtEnd() && static_cast<uint8_t>(*next_) < 0x80) [[likely]]
      return *next_++;
    const auto [value, next] = LongVarint(next_, left());
    next_ = next;
    return value;
  }
  [[gnu::noinline]] static std::pair<int64_t, const char*> LongVarint(const char* bytes,
                                                                      size_t size) {
    uint64_t value = 0;
    for (size_t i = 0; i < std::min(kLongestVarint, size); ++i) {
      const auto byte = static_cast<uint8_t>(bytes[i]);
      value |= uint64_t{byte & 0x7FU} << (7 * i);
      if (byte < 0x80) return {static_cast<int64_t>(value), bytes + i + 1};
    }
    Fail(bytes, false);
  }
  template <typename Bits>
  Bits LittleEndian() {
    if (left() < sizeof(Bits)) Fail();
    Bits bits = 0;
    for (size_t i = 0; i < sizeof(Bits); ++i) bits |= Bits{static_cast<uint8_t>(*next_++)} << 8 * i;
    return bits;
  }
  float RawFloat() { return std::bit_cast<float>(LittleEndian<uint32_t>()); }
  double RawDouble() { return std::bit_cast<double>(LittleEndian<uint64_t>()); }

  template <auto Read, typename Take>
  [[gnu::always_inline]] void Repeated(uint32_t wire_type, const Take& take) {
    if ((tag_ & 7) == wire_type) {
      take((this->*Read)());
      return;
    }
    for (Fields packed(Bytes()); !packed.AtEnd();) take((packed.*Read)());
  }

  const char* next_;
  const char* end_;
  uint32_t tag_ = 0;
};

}  // namespace pir::legacy
