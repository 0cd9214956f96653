// Walks the fields of a protobuf message without copying them.
#pragma once

#include <bit>
#include <cstdint>
#include <exception>
#include <string_view>

#include <google/protobuf/io/coded_stream.h>

namespace pir::legacy {

/// Thrown by `Fields`, which knows neither the file nor where in it the message lies.
struct WireFault : std::exception {
  WireFault(const char* where, bool cut_short) : position(where), truncated(cut_short) {}
  const char* position;
  bool truncated;
};

/// After `Next`, call exactly one of the readers or `Skip`.
class Fields {
 public:
  explicit Fields(std::string_view message)
      : message_(message),
        stream_(reinterpret_cast<const uint8_t*>(message.data()),
                static_cast<int>(message.size())) {}

  /// The next field's number, or 0 at the end.
  uint32_t Next() {
    if (AtEnd()) return 0;
    tag_ = stream_.ReadTagNoLastTag();
    if (tag_ >> 3 == 0) Fail();
    return tag_ >> 3;
  }

  int64_t Integer() { return Expect(kVarint).RawVarint(); }
  int32_t Int32() { return static_cast<int32_t>(Integer()); }
  bool Bool() { return Integer() != 0; }
  double Double() { return Expect(kFixed64).RawDouble(); }

  [[gnu::always_inline]] std::string_view Bytes() {
    const auto size = static_cast<uint64_t>(Expect(kBytes).RawVarint());
    const auto start = static_cast<size_t>(stream_.CurrentPosition());
    if (size > message_.size() - start) throw WireFault(message_.data() + start, true);
    stream_.Skip(static_cast<int>(size));
    return {message_.data() + start, size};
  }

  /// These call `take` with each item of a repeated field, packed or not.
  template <typename Take>
  void Integers(const Take& take) {
    Repeated(kVarint, &Fields::RawVarint, take);
  }
  template <typename Take>
  void Floats(const Take& take) {
    Repeated(kFixed32, &Fields::RawFloat, take);
  }
  template <typename Take>
  void Doubles(const Take& take) {
    Repeated(kFixed64, &Fields::RawDouble, take);
  }

  void Skip() {
    switch (tag_ & 7) {
      case kVarint: RawVarint(); break;
      case kFixed64: RawDouble(); break;
      case kFixed32: RawFloat(); break;
      default: Bytes();
    }
  }

 private:
  static constexpr uint32_t kVarint = 0;
  static constexpr uint32_t kFixed64 = 1;
  static constexpr uint32_t kBytes = 2;
  static constexpr uint32_t kFixed32 = 5;

  bool AtEnd() const { return static_cast<size_t>(stream_.CurrentPosition()) == message_.size(); }
  [[noreturn]] void Fail() const {
    throw WireFault(message_.data() + stream_.CurrentPosition(), false);
  }
  Fields& Expect(uint32_t wire_type) {
    if ((tag_ & 7) != wire_type) Fail();
    return *this;
  }

  int64_t RawVarint() {
    uint64_t value = 0;
    if (!stream_.ReadVarint64(&value)) Fail();
    return static_cast<int64_t>(value);
  }
  float RawFloat() {
    uint32_t bits = 0;
    if (!stream_.ReadLittleEndian32(&bits)) Fail();
    return std::bit_cast<float>(bits);
  }
  double RawDouble() {
    uint64_t bits = 0;
    if (!stream_.ReadLittleEndian64(&bits)) Fail();
    return std::bit_cast<double>(bits);
  }

  template <typename Item, typename Take>
  void Repeated(uint32_t wire_type, Item (Fields::*read)(), const Take& take) {
    if ((tag_ & 7) == wire_type) {
      take((this->*read)());
      return;
    }
    for (Fields packed(Bytes()); !packed.AtEnd();) take((packed.*read)());
  }

  std::string_view message_;
  google::protobuf::io::CodedInputStream stream_;
  uint32_t tag_ = 0;
};

}  // namespace pir::legacy
