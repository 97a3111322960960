"""Events in and out: event files, results files, spreadsheets and copies."""
