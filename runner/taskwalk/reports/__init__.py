"""Shows results to people: on the console, and as Markdown, HTML and JUnit files."""
