-- Every column here is null in rows that a release without it wrote.

ALTER TABLE batch
    ADD COLUMN step_titles text, -- JSON: each step's name and function
    ADD COLUMN dry_run     boolean,
    ADD COLUMN comment     text;
CREATE INDEX batch_by_original ON batch (retry_of) WHERE retry_of IS NOT NULL;

-- What a summary needs, so that it reads no return. Older rows are filled in when their batch is first summed up.
ALTER TABLE attempt
    ADD COLUMN digest         bigint, -- equal for returns that count as the same
    ADD COLUMN outline        text, -- JSON: the states that changed, would change or failed
    ADD COLUMN outline_digest bigint;

ALTER TABLE history ADD COLUMN comment text;
ALTER TABLE lease ADD COLUMN stream text; -- how the owner hears the master

-- Whether a list target holds a name that matches. A batch has no minion rows before its ping.
CREATE FUNCTION lists_minion(tgt text, pattern text) RETURNS boolean LANGUAGE sql IMMUTABLE
    RETURN CASE WHEN tgt LIKE '[%' THEN EXISTS (SELECT FROM json_array_elements_text(tgt::json) AS name WHERE name ~ pattern) END;

-- Dashboard sessions that were signed out of, until their cookies expire.
CREATE TABLE ended_session (
    id         text PRIMARY KEY,
    expires_at timestamptz NOT NULL
);
