"""Teams against each other: series of battles, tournaments, ratings and reports."""
