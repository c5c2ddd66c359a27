"""Makes the static folder behind the script tag."""
