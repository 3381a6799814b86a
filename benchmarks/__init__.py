import ml  # noqa: F401  (before any benchmark imports torch, as in the product)
