"""What functions do, in one small vocabulary for Python, JavaScript, TypeScript, Go, Rust and Java."""
