"""Training, evaluating and tuning methods on labelled texts."""
