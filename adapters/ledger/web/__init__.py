"""What every machine must agree on about the web: sign-ins, web hooks and uploads that wait."""
