"""What serves only one paper's tables and figures: studies, claims and plots."""
