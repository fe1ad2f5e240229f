"""Speed, memory and accuracy, each against its target. Run `make bench`, or `python -m benchmarks NAME...`."""
