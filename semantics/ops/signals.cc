// Fourier transforms, and the frames of a signal.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "semantics/family.h"
#include "semantics/kernels/fourier.h"

namespace pir::semantics::signals {
namespace {

// The last of the axes may hold only the half of a spectrum that determines the rest.
void InferFft(Query& op) {
  Sizes shape = op.Shape(0, 1);
  const Sizes axes = op.Ints("axes");
  if (axes.empty()) Fail("V316", "axes is empty");
  for (const Size axis : axes) Axis(axis, shape.size());
  Size& last = shape[Axis(axes.back(), shape.size())];
  if (op.Flag("onesided")) last = last / 2 + 1;
  if (op.Has("last_dim_size"))
    last = op.Int("last_dim_size") == 0 ? (last - 1) * 2 : op.Int("last_dim_size");
  op.Set(shape);
}

Size Positive(const Query& op, std::string_view name) {
  RequireAtLeast(name, {op.Int(name)}, 1);
  return op.Int(name);
}

Size FrameCount(const Query& op, Size samples, Size length) {
  if (length > samples)
    Fail("V321", fmt::format("a frame of {} does not fit in {}", Str(length), op.Describe(0)));
  return (samples - length) / Positive(op, "hop_length") + 1;
}

// A signal along axis 0 has the frames [frame, sample, ...], and else [..., sample, frame].
void InferFrame(Query& op) {
  const Sizes x = op.Shape(0, 1);
  const Size length = Positive(op, "frame_length");
  if (Known(op.Int("axis")) == 0)
    return op.Set(Concat({FrameCount(op, x[0], length), length}, Part(x, 1)));
  op.Set(Concat(Part(x, 0, x.size() - 1), Sizes{length, FrameCount(op, x.back(), length)}));
}

void InferOverlapAdd(Query& op) {
  const Sizes x = op.Shape(0, 2);
  const Size hop = Positive(op, "hop_length");
  if (Known(op.Int("axis")) == 0) return op.Set(Concat({(x[0] - 1) * hop + x[1]}, Part(x, 2)));
  op.Set(Concat(Part(x, 0, x.size() - 2), Sizes{(x.back() - 1) * hop + x[x.size() - 2]}));
}

void InferStft(Query& op) {
  const Sizes x = op.Shape(0, 2, 2);
  const Size length = Positive(op, "n_fft");
  op.Set({x[0], op.Flag("onesided") ? length / 2 + 1 : length, FrameCount(op, x[1], length)});
}

// "forward" and "backward" name the direction that divides by the length.
void Transform(const Call& op, const Array<Complex>& x, int64_t axis) {
  const bool is_forward = op.Flag("forward");
  const std::string_view norm = op.Text("normalization");
  Fourier(x, axis, is_forward);
  const auto length = static_cast<double>(x.dim(axis));
  const double divisor = norm == "ortho"                     ? std::sqrt(length)
                         : (norm == "forward") == is_forward ? length
                                                             : 1;
  for (Complex& element : x) element /= divisor;
}

// The first result is the part of `spectrum` that its shape has room for.
void SetCropped(Call& op, const Array<Complex>& spectrum) {
  if (spectrum.size() == 0) return op.Set(op.New<Complex>(op.ResultShape()));
  op.Set(op.Cast(op.Strided(spectrum.tensor(), op.ResultShape(), StridesOf(spectrum.shape())),
                 op.ResultDtype()));
}

void Fft(Call& op) {
  const Array<Complex> x = op.Copy<Complex>(op.Input());
  Dims axes = op.Ints("axes");
  Transform(op, x, axes.back());
  if (!IsComplex(op.Input().dtype())) {
    // The frequencies that are their own mirror image are exactly real.
    const Array<Complex> lines = x.Reshaped(AroundAxis(x.shape(), axes.back()));
    ForEachPosition(lines.shape(), [&](const Dims& at) {
      if (2 * at[1] % lines.dim(1) == 0) lines.at(at).imag(0);
    });
  }
  axes.pop_back();
  for (const int64_t axis : axes) Transform(op, x, axis);
  SetCropped(op, x);
}

void FftToReal(Call& op) {
  Dims axes = op.Ints("axes");
  const int64_t last = axes.back();
  axes.pop_back();
  const Array<Complex> x = op.Copy<Complex>(op.Input());
  for (const int64_t axis : axes) Transform(op, x, axis);
  const Array<Complex> half = x.Reshaped(AroundAxis(x.shape(), last));
  const Array<Complex> whole = op.New<Complex>(AroundAxis(op.ResultShape(), last));
  ForEachPosition(whole.shape(), [&](const Dims& at) {
    const int64_t frequency = std::min(at[1], whole.dim(1) - at[1]);
    const Complex value = frequency < half.dim(1) ? half(at[0], frequency, at[2]) : 0;
    whole.at(at) = frequency == at[1] ? value : std::conj(value);
  });
  Transform(op, whole, 1);
  op.Set(whole.Reshaped(op.ResultShape()));
}

// For each axis of the frames, its step within a signal of that shape.
Dims FrameStrides(const Dims& signal, int64_t hop, int64_t axis) {
  if (axis != 0 && axis != -1) throw Error("its axis must be 0 or -1");
  Dims strides = StridesOf(signal);
  strides.insert(axis == 0 ? strides.begin() : strides.end(), hop * (axis == 0 ? strides[0] : 1));
  return strides;
}

void Frame(Call& op) {
  op.Set(op.Strided(op.Input(), op.ResultShape(),
                    FrameStrides(op.Input().shape(), op.Int("hop_length"), op.Int("axis"))));
}

void OverlapAdd(Call& op) {
  const Dims strides = FrameStrides(op.ResultShape(), op.Int("hop_length"), op.Int("axis"));
  WithNumbers<kAllNumbers>(op.ResultDtype(), [&]<typename T>(T) {
    const auto frames = op.As<T>(0);
    const Array<T> out = op.New<T>(op.ResultShape());
    ForEachRun(frames.shape(), strides, strides, [&](const Run& run) {
      for (int64_t i = 0; i < run.count; ++i)
        out[run.offsets[0] + i * run.steps[0]] += frames[run.first + i];
    });
    op.Set(out);
  });
}

void Stft(Call& op) {
  const int64_t length = op.Int("n_fft");
  Dims shape = op.ResultShape();
  shape[1] = length;
  const Array<Complex> frames = op.Copy<Complex>(
      op.Strided(op.Input(), shape, FrameStrides(op.Input().shape(), op.Int("hop_length"), -1)));
  const auto window = op.As<double>("window").Reshaped({length});
  const double divisor = op.Flag("normalized") ? std::sqrt(length) : 1;
  ForEachPosition(shape, [&](const Dims& at) { frames.at(at) *= window[at[1]] / divisor; });
  Fourier(frames, 1, true);
  SetCropped(op, frames);
}

constexpr TypeFunction kTypeRules[] = {{"fft", InferFft},
                                       {"frame", InferFrame},
                                       {"overlap_add", InferOverlapAdd},
                                       {"stft", InferStft}};

constexpr Kernel kKernels[] = {{"fft_c2c fft_r2c", Fft},
                               {"fft_c2r", FftToReal},
                               {"frame", Frame},
                               {"overlap_add", OverlapAdd},
                               {"stft", Stft}};

}  // namespace

Family GetFamily() { return {kTypeRules, kKernels}; }

}  // namespace pir::semantics::signals
