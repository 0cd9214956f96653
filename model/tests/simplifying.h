// The fixture of the tests that simplify.
#pragma once

#include <string>
#include <vector>

#include <pirkit/analysis/verifier.h>
#include <pirkit/ir/text.h>
#include <pirkit/model/simplify.h>

#include "model/tests/net.h"

namespace pir {

/// A `Net` with the ops that these tests need most.
class Layers : public Net {
 public:
  Node Ints(const std::vector<int64_t>& values) {
    return Op("full_int_array", {},
              fmt::format("dtype:int64,place:Place(cpu),value:[{}]", fmt::join(values, ",")),
              fmt::format("{}xi64", values.size()));
  }
  Node Reshape(const Node& x, const std::vector<int64_t>& shape, const std::string& type) {
    return Op("reshape", {x, Ints(shape)}, "", type);
  }
  Node Transpose(const Node& x, const std::string& perm, const std::string& type = "") {
    return Op("transpose", {x}, "perm:" + perm, type);
  }
  Node List(const std::vector<Node>& items) {
    std::vector<std::string> types;
    for (const Node& item : items) types.push_back(item.type);
    return Typed("builtin.combine", items, "", fmt::format("vec[{}]", fmt::join(types, ",")));
  }
  /// With irregular elements around `middle`.
  Node Weight(const std::vector<int64_t>& shape, double middle = 0) {
    size_t count = 1;
    for (const int64_t size : shape) count *= static_cast<size_t>(size);
    std::vector<double> values = Wave(count, ++weight_count_);
    for (double& value : values) value += middle;
    return Param(fmt::format("w{}", weight_count_), shape, values);
  }
  Node Conv(const Node& x, const Node& w, const std::string& type = "", int groups = 1,
            const std::string& layout = "NCHW") {
    return Op("conv2d", {x, w}, Windows(groups, layout), type);
  }
  Node ConvTranspose(const Node& x, const Node& w, const std::string& type, int groups) {
    return Op("conv2d_transpose", {x, w, Ints({})}, Windows(groups, "NCHW") + ",output_padding:[]",
              type);
  }
  Node Norm(const Node& x, int64_t channels, const std::string& layout = "NCHW",
            bool is_test = true, const std::string& epsilon = "1e-05", Node variance = {}) {
    if (variance.name.empty()) variance = Weight({channels}, 2);
    const Node mean = Weight({channels});
    const Node scale = Weight({channels});
    return Typed("batch_norm_", {x, mean, variance, scale, Weight({channels})},
                 fmt::format("data_format:\"{}\",epsilon:{},is_test:{},momentum:0.9,"
                             "trainable_statistics:false,use_global_stats:false",
                             layout, epsilon, is_test),
                 x.type, std::vector<std::string>(5, mean.type));
  }
  Node Dropout(const Node& x, const std::string& mode, bool is_test = true) {
    return Typed("dropout", {x, {"<<NULL VALUE>>", "<<NULL TYPE>>"}, Full(0.25)},
                 fmt::format("fix_seed:true,is_test:{},mode:\"{}\",seed:1", is_test, mode), x.type,
                 {"<<NULL TYPE>>"});
  }

 private:
  static std::string Windows(int groups, const std::string& layout) {
    return fmt::format(R"(data_format:"{}",dilations:[1,1],groups:{},padding_algorithm:"EXPLICIT",)"
                       "paddings:[0,0],strides:[1,1]",
                       layout, groups);
  }

  int weight_count_ = 0;
};

class Simplifying : public NetFiles {
 protected:
  /// The ops that compute, in order: no ports, parameters, `full`s or lists.
  static std::string OpsOf(const Program& program) {
    std::vector<std::string_view> names;
    program.block()->Walk([&](const Operation& op) {
      if (op.name().starts_with("pd_op.") && op.naming() == Naming::kNone &&
          !op.name().starts_with("pd_op.full"))
        names.push_back(op.name().substr(op.name().find('.') + 1));
    });
    return fmt::format("{}", fmt::join(names, " "));
  }

  /// The ops that are left of a model, which must be valid, settled, and compute the same.
  std::string Left(const Net& net) const {
    const Model original = Load(net);
    Model model = LoadModel(original.file);
    Simplify(model);
    const std::string text = Print(model.program, {.exact = true});
    for (const Diagnostic& finding : Verify(model.program))
      EXPECT_NE(finding.severity, Severity::kError) << finding.ToString() << '\n' << text;
    const CheckReport report = Check(original, model);
    EXPECT_NE(report.agreement, Agreement::kDifferent) << report.ToString() << net.text() << text;
    Simplify(model);
    EXPECT_EQ(Print(model.program, {.exact = true}), text);
    fs::remove(root / "net.pdiparams");
    return OpsOf(model.program);
  }

  /// Likewise for a model with one input, whose one output `build` computes.
  std::string Left(const std::string& type,
                   const std::function<Net::Node(Layers&, const Net::Node&)>& build) const {
    Layers net;
    net.Out("y", build(net, net.In("x", type)));
    return Left(net);
  }
};

}  // namespace pir
