# A short seeded pass of every fuzzer.
python3 fuzz/run.py "$FUZZ_BIN" "$WORK" --conformance "$BIN/pirkit-conformance" --seconds 2 --sample 40
