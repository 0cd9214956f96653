// Decides what a case asks of an implementation, and judges the answers.
#pragma once

#include <functional>
#include <span>

#include "conformance/cases/case.h"
#include "conformance/protocol/implementation.h"
#include "conformance/runner/result.h"

namespace pir::conformance {

/// Asks for each release that the case stores and the implementation has, or else for the
/// implementation's own release. The first failure is the outcome.
CaseResult Grade(const Case& test, Implementation& implementation, bool structural);

/// Grades every case. `on_result` is called after each, by one thread at a time. It is a fault if
/// an origin names the implementation and the case does not pass, or if no case is supported.
RunResult RunCases(std::span<const Case> cases, const Launch& launch, bool structural,
                   const std::function<void(const CaseResult&)>& on_result = {});

/// Whether there is no fault, and every failure is a known one.
bool Succeeded(const RunResult& run);

}  // namespace pir::conformance
