"""What a network learns from: generated data sets, input features and tables."""
