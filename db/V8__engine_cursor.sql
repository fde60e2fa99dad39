-- How far each master's owner had read the engine's events at its last commit.
CREATE TABLE stream_cursor (
    master text PRIMARY KEY,
    cursor text NOT NULL
);
