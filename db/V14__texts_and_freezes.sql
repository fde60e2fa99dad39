SELECT raise_fence(14);

-- The YAML that was last typed into the dashboard's editor, for its comments and its layout.
ALTER TABLE calendar ADD COLUMN text text;
ALTER TABLE template ADD COLUMN text bytea; -- encrypted
ALTER TABLE schedule ADD COLUMN text bytea; -- encrypted

-- JSON. If Saltbatch has narrowed the request to the minions of a preview or a dry run: those fields as they were typed.
ALTER TABLE batch ADD COLUMN typed text;

CREATE TABLE freeze_history (
    master  text        NOT NULL,
    number  integer     NOT NULL,
    frozen  boolean     NOT NULL, -- false for the end of a freeze
    actor   text        NOT NULL,
    comment text,
    at      timestamptz NOT NULL,
    PRIMARY KEY (master, number)
);
INSERT INTO freeze_history SELECT master, 1, true, frozen_by, comment, frozen_at FROM master_freeze;
ALTER TABLE master_freeze ADD COLUMN number integer NOT NULL DEFAULT 1; -- its line in the history

SELECT raise_fence(14, '{freeze_history}');
