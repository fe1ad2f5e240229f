"""Speed, memory and accuracy, each against its target."""
