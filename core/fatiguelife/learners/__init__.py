"""Methods that learn a target from standardised inputs."""
