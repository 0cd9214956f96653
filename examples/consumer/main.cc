// Translates a model, lists its parameters, and saves it for Paddle 3.0.
#include <iostream>

#include <pirkit/analysis/name_analysis.h>
#include <pirkit/analysis/verifier.h>
#include <pirkit/ir/text.h>
#include <pirkit/model/model.h>

namespace names = pir::utils::name_analysis;

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "Usage: consumer MODEL OUT.json\n";
    return 2;
  }
  try {
    const pir::Model model = pir::LoadModel(argv[1]);
    const auto findings = pir::Verify(model.program);
    if (pir::HasErrors(findings)) throw pir::Error(findings);

    for (const pir::Weight& weight : model.weights.tensors) {
      const pir::Value value = names::GetParameterValueByName(model.program, weight.name);
      if (value) std::cout << weight.name << ": " << pir::ToString(value.type()) << '\n';
    }
    pir::SaveModel(model, argv[2], {.target = pir::Release::k3_0});
  } catch (const pir::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
  return 0;
}
