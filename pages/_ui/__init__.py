"""What the pages share: state, cached calls and widgets."""
