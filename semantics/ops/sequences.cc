// Layers over sequences, whose rows lie one after the other in a tensor with offsets.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "ir/base/strings.h"
#include "semantics/family.h"
#include "semantics/kernels/dense.h"
#include "semantics/kernels/offsets.h"

namespace pir::semantics::sequences {
namespace {

// The number of rows depends on the data or on LoD.
void InferRows(Query& op) {
  Sizes shape = op.Shape(0, 1);
  shape[0] = {};
  op.Set(shape);
}

void InferCvm(Query& op) {
  const Sizes shape = op.Shape(0, 2, 2);
  op.Set({shape[0], shape[1] - (op.Flag("use_cvm") ? 0 : 2)});
}

// Gives the first result the shape that its rule says, and the offsets of the first operand.
void SetSequences(Call& op, const Array<double>& rows) {
  op.Set(WithLod(op.Cast(rows.tensor(), op.ResultDtype()).Reshaped(op.ResultShape()),
                 op.Input().lod()));
}

Dims WithRows(Dims shape, int64_t rows) {
  shape[0] = rows;
  return shape;
}

struct Pooled {
  Array<double> values;
  /// For MAX, the row of each value.
  Array<int64_t> rows;
};

Pooled Pool(const Call& op, const Tensor& input) {
  const Sequences sequences = SequencesOf(input);
  const auto x = AsRows(op.As<double>(input));
  const std::string_view kind = op.Text("pooltype");
  const bool is_max = kind == "MAX";
  const bool picks = is_max || kind == "FIRST" || kind == "LAST";
  if (!picks && kind != "SUM" && kind != "AVERAGE" && kind != "SQRT")
    throw Error("pirkit does not know the pooltype " + Quote(kind));
  const Dims shape = {std::ssize(sequences), x.dim(1)};
  const Pooled out = {op.New<double>(shape, op.Has("pad_value") ? op.Real("pad_value") : 0),
                      op.New<int64_t>(shape, -1)};
  for (int64_t i = 0; i < shape[0]; ++i) {
    const Rows rows = sequences[i];
    const double divisor = kind == "AVERAGE" ? rows.size()
                           : kind == "SQRT"  ? std::sqrt(rows.size())
                                             : 1;
    const int64_t first_pick = kind == "LAST" ? rows.end - 1 : rows.first;
    for (int64_t column = 0; column < shape[1] && rows.size() > 0; ++column) {
      int64_t pick = first_pick;
      double sum = 0;
      for (int64_t row = rows.first; row < rows.end; ++row) {
        sum += x(row, column);
        if (is_max && x(row, column) > x(pick, column)) pick = row;
      }
      out.values(i, column) = picks ? x(pick, column) : sum / divisor;
      out.rows(i, column) = pick;
    }
  }
  return out;
}

// The innermost level of offsets is used up.
void SequencePool(Call& op) {
  const Pooled pooled = Pool(op, op.Input());
  const Dims shape = WithRows(op.Input().shape(), pooled.values.dim(0));
  const Lod& lod = op.Input().lod();
  op.Set(0, WithLod(op.Cast(pooled.values.tensor(), op.ResultDtype()).Reshaped(shape),
                    {lod.begin(), lod.end() - 1}));
  if (op.Text("pooltype") == "MAX")
    op.Set(1, op.Cast(pooled.rows.tensor(), DataType::kInt32).Reshaped(shape));
}

// The first two columns count shows and clicks. They become the log of the first and of their
// ratio, or else the first `dropped` columns go.
Array<double> WithClickRates(const Call& op, const Array<const double>& x, int64_t dropped) {
  if (dropped < 0) throw Error("cvm_offset is negative");
  const Array<double> out = op.New<double>({x.dim(0), x.dim(1) - dropped});
  ForEachPosition(out.shape(), [&](const Dims& at) {
    const int64_t column = at[1] + dropped;
    const double value = x(at[0], column);
    out.at(at) = dropped > 0 || column > 1
                     ? value
                     : std::log1p(value) - (column == 1 ? std::log1p(x(at[0], 0)) : 0);
  });
  return out;
}

void Cvm(Call& op) { op.Set(WithClickRates(op, op.As<double>(0), op.Flag("use_cvm") ? 0 : 2)); }

// Pools each tensor of a vector, and lays the results side by side.
void PoolAndJoin(Call& op) {
  if (op.Int("axis") != 1) throw Error("it joins only along axis 1");
  if (op.Has("cvm") && !op.Flag("use_cvm")) throw Error("use_cvm must be true");
  const std::vector<Tensor>& inputs = op.Items();
  Array<double> out;
  for (int64_t i = 0; i < std::ssize(inputs); ++i) {
    Array<double> part = Pool(op, inputs[i]).values;
    if (op.Has("cvm")) part = WithClickRates(op, part, 0);
    if (i == 0) out = op.New<double>({part.dim(0), std::ssize(inputs), part.dim(1)});
    RequireSameCount(part.shape(), {out.dim(0), out.dim(2)});
    ForEachPosition(part.shape(), [&](const Dims& at) { out(at[0], i, at[1]) = part.at(at); });
  }
  out = AsRows(out);
  op.Set(WithLod(op.Cast(out.tensor(), op.ResultDtype()), {OffsetsOf(Dims(out.dim(0), 1))}));
}

void SequenceSoftmax(Call& op) {
  const Array<double> out = op.Copy<double>(op.Input());
  if (out.size() != out.dim(0)) throw Error("each row of its operand must be one number");
  for (const Rows rows : SequencesOf(op.Input()))
    ApplySoftmax({out.begin() + rows.first, out.begin() + rows.end});
  SetSequences(op, out);
}

// Repeats each sequence of x, or else each row, as often as the sequence of y at its place is long.
void SequenceExpand(Call& op) {
  const Tensor& x = op.Input("x");
  const Lod& levels = op.Input("y").lod();
  if (levels.empty() || x.lod().size() > 1)
    throw Error("y needs sequence offsets, and x may have one level of them at most");
  const std::vector<uint64_t>& offsets =
      levels[op.Int("ref_level") == -1 ? levels.size() - 1
                                       : Checked(op.Int("ref_level"), std::ssize(levels))];
  if (offsets.size() <= 1) return op.Set(x);
  const Sequences repeats = Between(offsets, static_cast<int64_t>(offsets.back()));
  const Sequences parts = x.lod().empty() ? Sequences() : SequencesOf(x);
  const int64_t count = x.lod().empty() ? x.shape()[0] : std::ssize(parts);
  if (count != std::ssize(repeats))
    throw Error(fmt::format("x has {} sequences, but y has {}", count, repeats.size()));
  const auto part = [&](int64_t i) { return parts.empty() ? Rows{i, i + 1} : parts[i]; };
  int64_t total = 0;
  for (int64_t i = 0; i < count; ++i) total += Count({repeats[i].size(), part(i).size()});
  const Dims shape = WithRows(x.shape(), total);
  const std::shared_ptr<std::byte> out = op.Allocate(Count(shape) * ByteSize(x.dtype()));
  const size_t row_bytes = Count(WithRows(shape, 1)) * ByteSize(x.dtype());
  const Array<int64_t> lengths = op.New<int64_t>({repeats.back().end});
  std::byte* next = out.get();
  for (int64_t i = 0; i < count; ++i) {
    for (int64_t copy = repeats[i].first; copy < repeats[i].end; ++copy) {
      next = std::ranges::copy(
                 x.bytes().subspan(part(i).first * row_bytes, part(i).size() * row_bytes), next)
                 .out;
      lengths[copy] = part(i).size();
    }
  }
  op.Set(WithLod(Tensor(x.dtype(), shape, out),
                 x.lod().empty() ? Lod() : Lod{OffsetsOf({lengths.begin(), lengths.end()})}));
}

// Each row of the result holds the rows of its context side by side.
Array<double> Contexts(const Call& op) {
  if (op.Int("context_stride") != 1) throw Error("context_stride must be 1");
  const auto x = op.As<double>(0);
  const int64_t start = op.Int("context_start");
  const Array<double> out = op.New<double>({x.dim(0), op.Int("context_length"), x.dim(1)});
  // The rows of the padding stand first for those before a sequence, and then for those after it.
  const bool is_padded = op.Flag("padding_trainable");
  const auto padding = is_padded ? op.As<double>("padding_data") : x;
  const int64_t before = std::max<int64_t>(-start, 0);
  for (const Rows rows : SequencesOf(op.Input())) {
    ForEachPosition({rows.size(), out.dim(1), out.dim(2)}, [&](const Dims& at) {
      const int64_t from = at[0] + start + at[1];
      double& element = out(rows.first + at[0], at[1], at[2]);
      if (from >= 0 && from < rows.size()) {
        element = x(rows.first + from, at[2]);
      } else if (is_padded) {
        element = padding(before + (from < 0 ? from : from - rows.size()), at[2]);
      }
    });
  }
  return AsRows(out);
}

void SequenceConv(Call& op) {
  SetSequences(op, Affine(op, Contexts(op).tensor(), op.Input("filter")));
}

void SequenceConvRelu(Call& op) {
  SetSequences(
      op,
      Activated(Affine(op, Contexts(op).tensor(), op.Input("filter"), op.Input("bias")), "relu"));
}

// Visits each element of sequences with offsets, or of a batch [sequence, step, column].
void ForEachStep(const Tensor& x,
                 absl::FunctionRef<void(Rows sequence, int64_t row, int64_t column)> visit) {
  const Dims& shape = x.shape();
  if (shape.size() != (x.lod().empty() ? 3U : 2U))
    throw Error("its operand must have rank 3, or rank 2 and sequence offsets");
  if (x.size() == 0) return;
  for (const Rows rows : x.lod().empty()
                             ? Between(OffsetsOf(Dims(shape[0], shape[1])), shape[0] * shape[1])
                             : SequencesOf(x)) {
    ForEachPosition({rows.size(), shape.back()},
                    [&](const Dims& at) { visit(rows, rows.first + at[0], at[1]); });
  }
}

// Each column looks ahead by itself.
void RowConv(Call& op) {
  const auto x = op.As<double>(0);
  const auto filter = op.As<double>("filter");
  const int64_t width = x.dim(-1);
  const Array<double> out = op.New<double>(x.shape());
  ForEachStep(op.Input(), [&](Rows rows, int64_t row, int64_t column) {
    for (int64_t i = 0; i < std::min(filter.dim(0), rows.end - row); ++i)
      out[row * width + column] += x[(row + i) * width + column] * filter(i, column);
  });
  SetSequences(op, out);
}

// Sines fill the first half of the columns, and cosines the second.
void AddPositionEncoding(Call& op) {
  const Array<double> out = op.Copy<double>(op.Input());
  const int64_t half = out.dim(-1) / 2;
  if (out.dim(-1) % 2 != 0) throw Error("its operand must have an even number of columns");
  const double alpha = op.Real("alpha");
  const double beta = op.Real("beta");
  ForEachStep(op.Input(), [&](Rows rows, int64_t row, int64_t column) {
    const double angle =
        (row - rows.first) / std::pow(10000.0, half > 1 ? (column % half) / (half - 1.0) : 1);
    double& element = out[row * 2 * half + column];
    element = alpha * element + beta * (column < half ? std::sin(angle) : std::cos(angle));
  });
  SetSequences(op, out);
}

// Each image becomes a sequence of patches. The paddings are top, left, bottom and right.
void ImageToSequence(Call& op) {
  const auto x = op.As<double>(0);
  const Dims kernel = op.Ints("kernels");
  const Dims strides = op.Ints("strides");
  const Dims paddings = op.Ints("paddings");
  if (kernel.size() != 2 || strides.size() != 2 || paddings.size() != 4 ||
      std::ranges::min(strides) < 1)
    throw Error("it needs 2 kernels, 2 positive strides and 4 paddings");
  if (op.Has("y") && x.dim(0) > 1) throw Error("pirkit does not take a size for each image");
  const auto places = [&](int i) {
    return (x.dim(2 + i) + paddings[i] + paddings[i + 2] - kernel[i]) / strides[i] + 1;
  };
  const Array<double> out =
      op.New<double>({x.dim(0), places(0), places(1), x.dim(1), kernel[0], kernel[1]});
  ForEachPosition(out.shape(), [&](const Dims& at) {
    const int64_t row = at[1] * strides[0] + at[4] - paddings[0];
    const int64_t column = at[2] * strides[1] + at[5] - paddings[1];
    if (row >= 0 && row < x.dim(2) && column >= 0 && column < x.dim(3))
      out.at(at) = x(at[0], at[3], row, column);
  });
  const int64_t patches = places(0) * places(1);
  const Tensor rows = out.tensor().Reshaped({x.dim(0) * patches, x.dim(1) * kernel[0] * kernel[1]});
  op.Set(WithLod(op.Cast(rows, op.ResultDtype()),
                 {OffsetsOf(Dims(out.size() > 0 ? x.dim(0) : 0, patches))}));
}

// For each pair of sequences and each matrix in w, the bilinear form of each pair of their rows.
void MatchMatrixTensor(Call& op) {
  const Sequences lefts = SequencesOf(op.Input("x"));
  const Sequences rights = SequencesOf(op.Input("y"));
  if (lefts.size() != rights.size()) throw Error("x and y must have equally many sequences");
  const auto y = op.As<double>("y");
  const auto w = AsRows(op.As<double>("w"));
  const int64_t forms = op.Int("dim_t");
  const Array<double> projected = Affine(op, op.Input("x"), w.tensor());
  RequireSameCount({w.dim(1)}, {forms, y.dim(1)});
  Dims lengths;
  for (size_t i = 0; i < lefts.size(); ++i)
    lengths.push_back(Count({forms, lefts[i].size(), rights[i].size()}));
  const Lod lod = {OffsetsOf(lengths)};
  const Array<double> out = op.New<double>({static_cast<int64_t>(lod[0].back()), 1});
  int64_t next = 0;
  for (size_t i = 0; i < lefts.size(); ++i) {
    ForEachPosition({forms, lefts[i].size(), rights[i].size()}, [&](const Dims& at) {
      for (int64_t k = 0; k < y.dim(1); ++k)
        out[next] +=
            projected(lefts[i].first + at[1], at[0] * y.dim(1) + k) * y(rights[i].first + at[2], k);
      ++next;
    });
  }
  op.Set(0, WithLod(op.Cast(out.tensor(), op.ResultDtype()), lod));
  op.Set(1, projected.Reshaped({projected.size(), 1}));
}

constexpr TypeFunction kTypeRules[] = {{"cvm", InferCvm}, {"rows", InferRows}};

constexpr Kernel kKernels[] = {
    {"add_position_encoding", AddPositionEncoding},
    {"cvm", Cvm},
    {"fusion_seqconv_eltadd_relu", SequenceConvRelu},
    {"fusion_seqpool_concat fusion_seqpool_cvm_concat", PoolAndJoin},
    {"im2sequence", ImageToSequence},
    {"match_matrix_tensor", MatchMatrixTensor},
    {"row_conv", RowConv},
    {"sequence_conv", SequenceConv},
    {"sequence_expand", SequenceExpand},
    {"sequence_pool", SequencePool},
    {"sequence_softmax", SequenceSoftmax},
};

}  // namespace

Family GetFamily() { return {kTypeRules, kKernels}; }

}  // namespace pir::semantics::sequences
