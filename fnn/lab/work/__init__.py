"""All that one student has done: keeping it, undoing it and marking it."""
