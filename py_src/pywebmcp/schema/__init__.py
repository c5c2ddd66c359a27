"""JSON Schema: checking that a schema is usable, upgrading older drafts, and validating values. No I/O."""
