"""What an analyst asks of a build or a trained model, beyond a label."""
