"""What every table and match runs on: tasks, threads, storage, bots and addresses. None of it knows of tables."""
