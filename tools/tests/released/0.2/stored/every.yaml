# A user's profile, with every key, kind of fact and form.
version: 1
runtime:
  name: every
  title: Every word
  version: "7.1"
  release: 3.0
ops:
  data:
  fetch:
  builtin.parameter:
  full:
  scale:
  maximum:
  matmul:
  add:
  relu:
    dtypes: float32
    ranks: 1, 2
    except: x.from=add x.size=open
  batch_norm:
    except: scale=given, bias=absent, mean_out=used
  pool2d:
    except: ceil_mode=true, data_format=NHWC, paddings=negative, paddings=zero, strides=one,
      strides=positive, strides=huge, paddings=empty, strides=several, strides=unequal,
      strides=changed, kernel_size=constant, kernel_size=weight, kernel_size=computed,
      kernel_size=list, x.dtype=int64, x.rank=0, dtype=float64, rank=5, x.size=open,
      x.size=open-inner, x.size=zero, x.from=conv2d, form=in-place
  conv2d:
    except: form=stretched-comparison, form=stretched-stacks, form=with-vector, form=whole-power,
      form=steep, form=open-from-end, form=to-number, form=of-integers, form=odd-order,
      form=one-of-several, form=before-weights, form=other-bounds, form=after-transposed,
      form=after-arithmetic, form=uneven-scale, form=idle-scale, form=one-pixel, form=shrinks,
      form=rounded-pixel, form=uneven-windows, form=one-line, form=uneven-padding, form=overhang,
      form=window-outside, form=sliding-indices, form=dilated-same, form=output-padding,
      form=output-size, form=row-after-conv, form=batch-statistics, form=single-line,
      form=several-images, form=oblong-grid, form=lengths, form=states-of-layers,
      form=back-to-first, form=odd-backward, form=from-open-end, form=index-from-end,
      form=computed-bounds, form=end-past-axis, form=short-values, form=long-values,
      form=partial-index, form=spare-values, form=intricate-mask, form=unordered-axes,
      form=larger-axis, form=more-counts, form=far-shift, form=batched, form=empty-with-rest,
      form=converted-value, form=inexact-integer, form=depth, form=port-as-output,
      form=repeated-output, form=unlike-sides, form=weight-inside, form=shared-start,
      form=idle-variable, form=handed-variable, form=variable-as-setting
