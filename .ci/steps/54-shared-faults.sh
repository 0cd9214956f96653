# Each model that once went wrong in a runtime is right there.
runtimes faults --shared "$SHARED"
runtimes faults --shared "$SHARED" --for openvino --min-right 100
