"""An event's settings: their fields, presets and wording, and creating or changing an event."""
