"""What every machine must agree on about the web: who is signed in, and where events are sent."""
