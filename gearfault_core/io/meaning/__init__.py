"""What a table means, whatever its format: its time, labels, shape and sample rate."""
