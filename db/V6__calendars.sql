CREATE TABLE calendar (
    name       text COLLATE "C" PRIMARY KEY,
    definition text        NOT NULL, -- JSON, as it was sent
    version    bigint      NOT NULL,
    updated_by text        NOT NULL,
    updated_at timestamptz NOT NULL
);

-- While a master has a row here, no batch on it starts a minion.
CREATE TABLE master_freeze (
    master    text PRIMARY KEY,
    comment   text        NOT NULL,
    frozen_by text        NOT NULL,
    frozen_at timestamptz NOT NULL
);

ALTER TABLE batch ADD COLUMN calendar text;
