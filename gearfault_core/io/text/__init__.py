"""Text tables: finding their layout, and having pandas parse them."""
