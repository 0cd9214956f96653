# After `convert --for`, a sample of the networks is right in each runtime, and so is not warned of.
for runtime in openvino paddle2onnx $(command -v micromamba >/dev/null && echo lite); do
  runtimes applications --for "$runtime" --min-right 100 \
    --only ocr.Svtr transformers.Gpt dense.SuperResolution indexing.Strides recurrent.Tagger
done
