"""A contest's log as evidence: its hash chain, its export, and the audit of one. Pure."""
