CREATE TABLE tickets (
    id INTEGER PRIMARY KEY,
    subject TEXT NOT NULL,
    priority INTEGER,
    opened TEXT NOT NULL
);
