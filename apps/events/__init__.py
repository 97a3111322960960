"""An event, its regulation and its staff, and the gate that every write passes."""
