// Builds small models with weights, for the tests that run them.
#pragma once

#include <cmath>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <pirkit/model/check.h>

#include "model/tests/model_files.h"
#include "model/weights/paddle_files.h"

namespace pir {

inline Tensor Floats(std::vector<int64_t> shape, const std::vector<double>& values) {
  return Tensor::Of(DataType::kFloat32, std::move(shape), values);
}
inline Tensor Longs(std::vector<int64_t> shape, const std::vector<double>& values) {
  return Tensor::Of(DataType::kInt64, std::move(shape), values);
}

/// Irregular numbers between -1 and 1.
inline std::vector<double> Wave(size_t count, double phase) {
  std::vector<double> values(count);
  for (size_t i = 0; i < count; ++i)
    values[i] = std::sin(phase + (1.7 * static_cast<double>(i * i)));
  return values;
}

/// The message of the `Error` that `action` throws.
inline std::string ErrorOf(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

/// A program's text. A type is written as inside `tensor<>`.
class Net {
 public:
  struct Node {
    std::string name;
    std::string type;
  };

  /// `start` is the text of its first ops.
  explicit Net(std::string start = "") : text_(std::move(start)) {}

  /// By default it has the type of its first operand.
  Node Op(const std::string& op, const std::vector<Node>& operands,
          const std::string& attributes = "", const std::string& type = "") {
    return Typed(op, operands, attributes,
                 type.empty() ? operands.at(0).type : fmt::format("tensor<{}>", type));
  }
  /// With whole types, for the first result and for `others`.
  Node Typed(const std::string& op, const std::vector<Node>& operands,
             const std::string& attributes, const std::string& type,
             const std::vector<std::string>& others = {}) {
    Node result{fmt::format("%{}", count_++), type};
    Node all = result;
    for (const std::string& other : others)
      all = {fmt::format("{}, %{}", all.name, count_++), all.type + ", " + other};
    std::vector<std::string> names;
    std::vector<std::string> types;
    for (const Node& operand : operands) {
      names.push_back(operand.name);
      types.push_back(operand.type);
    }
    text_ += fmt::format("({}) = \"{}{}\" ({}) {{{}}} : ({}) -> {}\n", all.name,
                         op.find('.') == std::string::npos ? "pd_op." : "", op,
                         fmt::join(names, ", "), attributes, fmt::join(types, ", "), all.type);
    return result;
  }
  Node In(const std::string& name, const std::string& type) {
    return Op("feed", {}, fmt::format("col:{},name:\"{}\"", inputs_++, name), type);
  }
  void Out(const std::string& name, const Node& value) {
    Op("fetch", {value}, fmt::format("col:{},name:\"{}\"", outputs_++, name));
  }
  /// Without values it has only a declaration.
  Node Param(const std::string& name, const std::vector<int64_t>& shape,
             const std::vector<double>& values = {}) {
    if (!values.empty()) weights_[name] = Floats(shape, values);
    return Op("builtin.parameter", {}, fmt::format("parameter_name:\"{}\"", name),
              fmt::format("{}xf32", fmt::join(shape, "x")));
  }
  Node Full(double value, const std::string& dtype = "float32", const std::string& type = "f32") {
    return Op("full", {}, fmt::format("dtype:{},place:Place(cpu),shape:[1],value:{}", dtype, value),
              "1x" + type);
  }
  Node Scale(const Node& x, double factor, double bias = 0) {
    return Op("scale", {x, Full(factor)}, fmt::format("bias:{},bias_after_scale:true", bias));
  }
  Node Matmul(const Node& x, const Node& w, const std::string& type = "") {
    return Op("matmul", {x, w}, "transpose_x:false,transpose_y:false", type);
  }

  std::string text() const { return "{\n" + text_ + "}\n"; }
  /// Their combined file.
  std::string weights() const {
    std::string bytes;
    for (const auto& [name, tensor] : weights_) {
      bytes += model::RecordHeader(tensor.dtype(), tensor.shape());
      bytes.append(reinterpret_cast<const char*>(tensor.bytes().data()), tensor.bytes().size());
    }
    return bytes;
  }

 private:
  std::string text_;
  std::map<std::string, Tensor> weights_;
  int count_ = 0;
  int inputs_ = 0;
  int outputs_ = 0;
};

class NetFiles : public ModelFiles {
 protected:
  Model Load(const Net& net, const std::string& stem = "net") const {
    Put(stem + ".pir", net.text());
    if (!net.weights().empty()) Put(stem + ".pdiparams", net.weights());
    return LoadModel(root / (stem + ".pir"));
  }
};

}  // namespace pir
