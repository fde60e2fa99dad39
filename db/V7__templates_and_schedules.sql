-- A version never changes. Those of a deleted template stay, so that its name and number never mean anything else.
CREATE TABLE template (
    name           text COLLATE "C" NOT NULL,
    version        bigint      NOT NULL,
    latest         boolean     NOT NULL,
    definition     bytea       NOT NULL, -- JSON, encrypted
    launcher_roles text        NOT NULL, -- JSON
    updated_by     text        NOT NULL,
    updated_at     timestamptz NOT NULL,
    PRIMARY KEY (name, version)
);
CREATE UNIQUE INDEX template_latest ON template (name) WHERE latest;

CREATE TABLE schedule (
    name       text COLLATE "C" PRIMARY KEY,
    version    bigint      NOT NULL,
    template   text        NOT NULL,
    definition bytea       NOT NULL, -- JSON, encrypted
    due_at     timestamptz,          -- its next firing; null while it is not enabled
    lost_until timestamptz,          -- set by a restore: firings up to then may have run without a record
    editor     text        NOT NULL, -- the stable identity of updated_by
    updated_by text        NOT NULL,
    updated_at timestamptz NOT NULL
);

-- Written in the transaction that stores the batch.
CREATE TABLE firing (
    schedule text COLLATE "C" NOT NULL REFERENCES schedule ON DELETE CASCADE,
    due_at   timestamptz NOT NULL,
    outcome  text        NOT NULL CONSTRAINT firing_outcome_is_known CHECK (outcome IN ('launched', 'skipped', 'failed')),
    batch    text,
    text     text        NOT NULL,
    PRIMARY KEY (schedule, due_at)
);

-- The outbox of webhook messages about firings.
CREATE TABLE firing_webhook (
    receiver  text NOT NULL,
    schedule  text COLLATE "C" NOT NULL,
    fired_for timestamptz NOT NULL,
    tries     integer     NOT NULL DEFAULT 0,
    due_at    timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (receiver, schedule, fired_for),
    FOREIGN KEY (schedule, fired_for) REFERENCES firing ON DELETE CASCADE
);

ALTER TABLE batch
    ADD COLUMN launch    text, -- JSON: its template, its schedule, and where secret parameters stand in its request
    ADD COLUMN requester text; -- set if it needs approval: the stable identity of who asked for it
