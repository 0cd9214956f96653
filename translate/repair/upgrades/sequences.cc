// Removed ops on sequences: rows of one tensor, divided by offsets that travel with it. Each
// becomes a gather of rows, with indices that are computed from the lengths.

#include <vector>

#include <pirkit/ir/diagnostic.h>
#include <pirkit/ir/type.h>

#include "translate/repair/algebra.h"
#include "translate/repair/families.h"

namespace pir::repair {
namespace {

constexpr DataType kIndex = DataType::kInt64;

Name AsIndices(Editor& r, Name x) { return Cast(r, Reshape(r, x, {-1}), kIndex); }
Name SizeOf(Editor& r, Name x, int64_t axis) {
  return Cast(r, Shape(r, x, axis, axis + 1), kIndex);
}

// No op reads the offsets out, so this sums a column of ones over each sequence.
Name LengthsOf(Editor& r, Name x) {
  const Name column = Reshape(r, Iota(r, SizeOf(r, x, 0)), {-1, 1});
  const Name ones = WithOffsets(r, FullLike(r, Cast(r, column, DataType::kFloat32), 1), x);
  const Name sums = r.TempLike(ones);
  r.Emit("sequence_pool", {{"X", ones}},
         {{"Out", sums}, {"MaxIndex", r.Temp(DataType::kInt32, r.DimsOf(sums))}},
         {{"pooltype", "SUM"}, {"is_test", true}, {"pad_value", 0.0}});
  return AsIndices(r, sums);
}

Name StartsOf(Editor& r, Name lengths) {
  return Unary(r, "cumsum", lengths,
               {{"axis", 0}, {"flatten", false}, {"exclusive", true}, {"reverse", false}});
}

Name Longest(Editor& r, Name lengths) { return Reduce(r, lengths, 0, true, "reduce_max"); }

// For each row of sequences with these lengths: its sequence, and its place in that.
struct Places {
  Name sequence;
  Name step;
};

Places PlacesOf(Editor& r, Name lengths) {
  const Name steps = Iota(r, Longest(r, lengths));
  const Name filled = Compare(r, "less_than", steps, Unsqueeze(r, lengths, 1));
  const Name pairs = r.Temp(kIndex, {kDynamic, 2});
  r.Emit("where_index", {{"Condition", filled}}, {{"Out", pairs}});
  return {AsIndices(r, Slice(r, pairs, 1, 0, 1)), AsIndices(r, Slice(r, pairs, 1, 1, 2))};
}

// Sequences of these lengths, each a run of the rows of `x` from its start on.
Name Runs(Editor& r, Name x, Name starts, Name lengths) {
  const Places places = PlacesOf(r, lengths);
  const Name rows = Gather(r, x, Add(r, Gather(r, starts, places.sequence), places.step));
  return WithOffsets(r, rows, OffsetsOf(r, lengths));
}

// From sequences to a batch of `width` steps each.
Name Pad(Editor& r, Name x, Name lengths, Name width, Name filler) {
  const Name steps = Iota(r, width);
  const Name filled = Compare(r, "less_than", steps, Unsqueeze(r, lengths, 1));
  // The filler goes in as row 0.
  const Name rows = Add(r, Unsqueeze(r, Scale(r, StartsOf(r, lengths), 1, 1), 1), steps);
  const Name indices = Unsqueeze(r, Mul(r, rows, Cast(r, filled, kIndex)), 2);
  const Name zeros = FullLike(r, Slice(r, x, 0, 0, 1), 0);
  const Name table = Concat(r, {filler ? Add(r, zeros, filler) : zeros, x}, 0);
  Dims dims = r.DimsOf(x, 1);
  dims[0] = kDynamic;
  dims.insert(dims.begin(), kDynamic);
  const Name out = r.Temp(r.TypeOf(x), dims);
  r.Emit("gather_nd", {{"X", table}, {"Index", indices}}, {{"Out", out}});
  return out;
}

Name Unpad(Editor& r, Name batch, Name lengths) {
  const Name sequences = Iota(r, SizeOf(r, batch, 0));
  const Name starts = Mul(r, sequences, SizeOf(r, batch, 1));
  const Name rows = r.RankOf(batch) == 2 ? Reshape(r, batch, {-1, 1}) : Flatten(r, batch, 0, 1);
  return Runs(r, rows, starts, lengths);
}

bool SequencePad(Editor& r) {
  const Name x = r.In("X");
  const Name lengths = LengthsOf(r, x);
  if (r.IsGradient()) {
    r.Store(Unpad(r, r.In("Out@GRAD"), lengths), r.Out("X@GRAD"));
    return true;
  }
  const double fixed = r.op().GetReal("padded_length", -1);
  const Name width = fixed < 0 ? Longest(r, lengths) : Full(r, kIndex, {1}, fixed);
  r.Store(Pad(r, x, lengths, width, r.In("PadValue")), r.Out("Out"));
  r.Store(lengths, r.MaybeOut("Length"));
  return true;
}

bool SequenceUnpad(Editor& r) {
  const Name x = r.In("X");
  if (!r.IsGradient()) {
    r.Store(Unpad(r, x, AsIndices(r, r.In("Length"))), r.Out("Out"));
    return true;
  }
  // A gradient need not carry offsets, so the lengths come from the forward op.
  const Op* const forward = ForwardOp(r, x, "Out");
  if (forward == nullptr) return false;
  const Name lengths = AsIndices(r, forward->OnlyInput("Length"));
  const Name padded = Pad(r, r.In("Out@GRAD"), lengths, SizeOf(r, x, 1), {});
  r.Store(ReshapeLike(r, padded, x), r.Out("X@GRAD"));
  return true;
}

bool SequenceReverse(Editor& r) {
  const Name x = r.In("X");
  const Name lengths = LengthsOf(r, x);
  const Places places = PlacesOf(r, lengths);
  const Name lasts = Scale(r, Add(r, StartsOf(r, lengths), lengths), 1, -1);
  const Name rows = Sub(r, Gather(r, lasts, places.sequence), places.step);
  r.Store(WithOffsets(r, Gather(r, x, rows), x), r.Out("Y"));
  return true;
}

bool SequenceExpandAs(Editor& r) {
  const Name y = r.In("Y");
  const Name rows = Gather(r, r.In("X"), PlacesOf(r, LengthsOf(r, y)).sequence);
  r.Store(WithOffsets(r, rows, y), r.Out("Out"));
  return true;
}

bool SequenceSlice(Editor& r) {
  const Name x = r.In("X");
  const Name firsts = StartsOf(r, LengthsOf(r, x));
  const Name starts = Add(r, firsts, AsIndices(r, r.In("Offset")));
  r.Store(Runs(r, x, starts, AsIndices(r, r.In("Length"))), r.Out("Out"));
  return true;
}

bool SequenceReshape(Editor& r) {
  const Name x = r.In("X");
  const int64_t width = r.op().GetInt("new_dim", 0);
  if (width < 1) throw Error("the attribute 'new_dim' must be positive");
  const Name old_lengths = LengthsOf(r, x);
  const Name sizes = Mul(r, old_lengths, SizeOf(r, x, 1));
  const Name lengths =
      Binary(r, "elementwise_floordiv", sizes, Full(r, kIndex, {1}, static_cast<double>(width)));
  const Name rows = Reshape(r, x, {-1, width});
  r.Store(WithOffsets(r, rows, OffsetsOf(r, lengths)), r.Out("Out"));
  return true;
}

// Joins the inputs end to end, and reads their sequences in turn.
bool SequenceConcat(Editor& r) {
  const std::span<const Name> inputs = r.op().Input("X");
  if (inputs.empty()) throw Error("the input 'X' is missing");
  std::vector<Name> rows_of_lengths;
  for (const Name x : inputs) rows_of_lengths.push_back(Unsqueeze(r, LengthsOf(r, x), 0));
  const Name lengths = Concat(r, rows_of_lengths, 0);
  const Name starts = ReshapeLike(r, StartsOf(r, AsIndices(r, lengths)), lengths);
  const auto in_turn = [&](Name table) {
    const Name turned = r.Temp(kIndex, {kDynamic, std::ssize(inputs)});
    r.Emit("transpose2", {{"X", table}},
           {{"Out", turned}, {"XShape", r.Temp(kIndex, {0, std::ssize(inputs), kDynamic})}},
           {{"axis", Dims{1, 0}}});
    return AsIndices(r, turned);
  };
  const Name joined = Concat(r, {inputs.begin(), inputs.end()}, 0);
  const Name turned_starts = in_turn(starts);
  const Name rows = Runs(r, joined, turned_starts, in_turn(lengths));
  r.Store(WithOffsets(r, rows, OffsetsOf(r, Reduce(r, lengths, 0, false))), r.Out("Out"));
  return true;
}

constexpr Repair kSequencesUpgrades[] = {
    {{"sequence-pad", Level::kUpgrade, "sequence_pad sequence_pad_grad",
      "sequence_pad becomes a gather of rows"},
     SequencePad},
    {{"sequence-unpad", Level::kUpgrade, "sequence_unpad sequence_unpad_grad",
      "sequence_unpad becomes a gather of rows"},
     SequenceUnpad},
    {{"sequence-reverse", Level::kUpgrade, "sequence_reverse",
      "sequence_reverse becomes a gather of rows"},
     SequenceReverse},
    {{"sequence-expand-as", Level::kUpgrade, "sequence_expand_as",
      "sequence_expand_as becomes a gather of rows"},
     SequenceExpandAs},
    {{"sequence-slice", Level::kUpgrade, "sequence_slice",
      "sequence_slice becomes a gather of rows"},
     SequenceSlice},
    {{"sequence-concat", Level::kUpgrade, "sequence_concat",
      "sequence_concat becomes a gather of rows"},
     SequenceConcat},
    {{"sequence-reshape", Level::kUpgrade, "sequence_reshape",
      "sequence_reshape becomes a reshape with new offsets"},
     SequenceReshape},
};

}  // namespace

std::span<const Repair> SequenceUpgrades() { return kSequencesUpgrades; }

}  // namespace pir::repair
