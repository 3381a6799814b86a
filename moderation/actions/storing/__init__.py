"""The steps of actions.threads.store_threads, which runs them in one transaction a batch."""
