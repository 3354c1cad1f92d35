"""Getting data in: each outside format, and the scrape and import jobs that store it."""
