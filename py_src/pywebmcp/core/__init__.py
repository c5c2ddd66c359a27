"""The rules: registry, options, schemas, the call pipeline and results. No I/O."""
