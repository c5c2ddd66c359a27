"""Makes the runtime, which is the same for every site. Only this needs Node.js."""
