# What Paddle prints reads back byte for byte, and exact text loses nothing.
bash tools/checks/text_round_trip.sh
