# Converted real models give the same outputs in every loader.
real() { runtimes real --shared "$SHARED" "$@"; }
real --min-right 100 --only blazeface lac_fluid mtcnn_pnet rumor_lstm
real --min-right 100 --only json_ifelse --to 3.3.1:all,3.2.2:all,3.1.1:all,3.0.0:all,2.6.2:all
real --min-right 100 --only ppocrv4_det ppocrv4_rec --to 3.3.1:all,3.0.0:all
# On some processors, the oneDNN predictor of 2.6.2 crashes on the original ppocrv4_rec too.
real --min-right 87 --only ppocrv4_det ppocrv4_rec --to 2.6.2:all
