"""What every command shares: overrides as typed, help, error exits, progress."""
