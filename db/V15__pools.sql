SELECT raise_fence(15);

CREATE TABLE pool (
    name       text COLLATE "C" PRIMARY KEY,
    id         text        NOT NULL UNIQUE DEFAULT gen_random_uuid(), -- differs from that of a deleted pool of the same name
    master     text        NOT NULL,
    definition bytea       NOT NULL, -- JSON, as it was sent; encrypted
    text       bytea, -- encrypted
    version    bigint      NOT NULL,
    updated_by text        NOT NULL,
    updated_at timestamptz NOT NULL
);

-- The next two are written by the master's owner alone.
CREATE TABLE pool_check (
    pool  text PRIMARY KEY REFERENCES pool (id) ON DELETE CASCADE,
    facts text NOT NULL -- JSON
);

CREATE TABLE pool_member (
    pool           text        NOT NULL REFERENCES pool (id) ON DELETE CASCADE,
    minion         text COLLATE "C" NOT NULL,
    group_name     text, -- null while it is not known
    confirmed      boolean     NOT NULL,
    state          text        NOT NULL CONSTRAINT pool_member_state_is_known CHECK (state IN
        ('available', 'at_work', 'unchecked', 'down', 'unhealthy', 'unknown', 'failed', 'forgotten')),
    since          timestamptz NOT NULL,
    exit_code      integer,
    batch          text,
    failed_batch   text,
    failed_rollout text,
    failed_at      timestamptz,
    PRIMARY KEY (pool, minion),
    CONSTRAINT pool_member_failure_is_whole CHECK (num_nulls(failed_batch, failed_rollout, failed_at) IN (0, 3))
) WITH (fillfactor = 50);

-- Who has changed or overruled a pool, and why. It goes by the name, and outlives the pool.
CREATE TABLE pool_history (
    id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    pool    text COLLATE "C" NOT NULL,
    at      timestamptz NOT NULL,
    actor   text        NOT NULL,
    kind    text        NOT NULL CONSTRAINT pool_history_kind_is_known CHECK (kind IN ('stored', 'deleted', 'cleared', 'forgotten', 'ignored')),
    minion  text,
    batch   text,
    comment text,
    pending boolean     NOT NULL -- until the master's owner has applied it
);
CREATE INDEX pool_history_by_pool ON pool_history (pool, id);
CREATE INDEX pool_history_pending ON pool_history (pool) WHERE pending;

SELECT raise_fence(15, '{pool, pool_check, pool_member, pool_history}');
