"""What happens, by the rules that a campaign has set."""
