-- JSON that callers or minions wrote is kept as text: jsonb refuses \u0000.

CREATE TABLE batch (
    jid             text COLLATE "C" PRIMARY KEY CONSTRAINT batch_jid_has_20_digits CHECK (jid ~ '^[0-9]{20}$'),
    origin          text        NOT NULL,
    retry_of        text,
    master          text        NOT NULL,
    name            text,
    fun             text        NOT NULL,
    steps           integer     NOT NULL DEFAULT 1,
    tgt             text        NOT NULL, -- JSON
    tgt_type        text        NOT NULL,
    metadata        text        NOT NULL, -- JSON
    request         bytea       NOT NULL, -- the request as it was sent, encrypted
    credentials     bytea, -- a gateway caller's, encrypted
    created_by      text        NOT NULL,
    created_at      timestamptz NOT NULL,
    idempotency_key text,
    state           text        NOT NULL CONSTRAINT batch_state_is_known CHECK (state IN
        ('scheduled', 'pinging', 'running', 'paused', 'stopping', 'succeeded', 'partial', 'failed', 'cancelled')),
    reason_code     text,
    reason          text,
    warning         text,
    window_size     integer,
    pinging         integer     NOT NULL DEFAULT 0,
    queued          integer     NOT NULL DEFAULT 0,
    running         integer     NOT NULL DEFAULT 0,
    succeeded       integer     NOT NULL DEFAULT 0,
    failed          integer     NOT NULL DEFAULT 0,
    timed_out       integer     NOT NULL DEFAULT 0,
    down            integer     NOT NULL DEFAULT 0,
    skipped         integer     NOT NULL DEFAULT 0,
    started_at      timestamptz,
    finished_at     timestamptz,
    checkpoint      text        NOT NULL, -- JSON
    expired         boolean     NOT NULL DEFAULT false, -- hidden, and being removed piece by piece
    CONSTRAINT batch_finished_has_a_time
        CHECK ((finished_at IS NOT NULL) = (state IN ('succeeded', 'partial', 'failed', 'cancelled'))),
    CONSTRAINT batch_from_the_gateway_has_credentials_until_it_ends
        CHECK ((credentials IS NOT NULL) = (origin IN ('local_async', 'local_batch') AND finished_at IS NULL)),
    CONSTRAINT batch_finished_holds_no_slot CHECK (finished_at IS NULL OR pinging + queued + running = 0)
);
CREATE UNIQUE INDEX batch_by_idempotency_key ON batch (created_by, idempotency_key) WHERE idempotency_key IS NOT NULL;
CREATE INDEX batch_unfinished ON batch (master, jid) WHERE finished_at IS NULL;
CREATE INDEX batch_by_name ON batch (left(name, 100), jid) WHERE name IS NOT NULL;
CREATE INDEX batch_by_fun ON batch (left(fun, 100), jid);
CREATE INDEX batch_expired ON batch (jid) WHERE expired;

-- Rows change several times each. No column that often changes is indexed and pages keep room, so
-- updates stay in place.
CREATE TABLE minion (
    batch        text COLLATE "C" NOT NULL REFERENCES batch ON DELETE CASCADE,
    id           text COLLATE "C" NOT NULL,
    state        text    NOT NULL CONSTRAINT minion_state_is_known CHECK (state IN
        ('pinging', 'queued', 'running', 'succeeded', 'failed', 'timed_out', 'down', 'skipped')),
    reason_code  text,
    reason       text,
    group_name   text,
    retcode      integer,
    late         boolean NOT NULL,
    started_at   timestamptz,
    finished_at  timestamptz,
    expected_millis bigint, -- from earlier batches
    -- The attempt that the minion is at, or ended with.
    phase        text,
    step         integer,
    attempt      integer,
    jid          text,
    slice        integer,
    since        timestamptz,
    seen_running boolean,
    incarnation  text, -- JSON: the process that a restart is to replace
    troubled     boolean GENERATED ALWAYS AS (state IN ('failed', 'timed_out', 'down')) STORED,
    PRIMARY KEY (batch, id)
) WITH (fillfactor = 50);
CREATE INDEX minion_by_id ON minion (id, batch);
CREATE INDEX minion_troubled ON minion (batch, id) WHERE troubled;

CREATE TABLE attempt (
    batch       text COLLATE "C" NOT NULL REFERENCES batch ON DELETE CASCADE,
    minion      text COLLATE "C" NOT NULL,
    step        integer     NOT NULL,
    attempt     integer     NOT NULL,
    jid         text COLLATE "C" NOT NULL,
    state       text        NOT NULL CONSTRAINT attempt_state_is_known
        CHECK (state IN ('running','succeeded', 'failed', 'timed_out')),
    reason_code text,
    reason      text,
    retcode     integer,
    returned    text, -- JSON; null if no return came
    error       text, -- the most telling line of a failed return
    late        boolean     NOT NULL,
    started_at  timestamptz NOT NULL,
    finished_at timestamptz NOT NULL,
    PRIMARY KEY (batch, minion, step, attempt)
);
CREATE INDEX attempt_awaiting_late_return ON attempt (jid, minion) WHERE returned IS NULL;

CREATE TABLE history (
    batch  text COLLATE "C" NOT NULL REFERENCES batch ON DELETE CASCADE,
    number integer     NOT NULL,
    at     timestamptz NOT NULL,
    actor  text,
    kind   text        NOT NULL,
    text   text        NOT NULL,
    PRIMARY KEY (batch, number)
);

-- What operators asked for and the master's owner has not applied yet.
CREATE TABLE command (
    id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    batch   text COLLATE "C" NOT NULL REFERENCES batch ON DELETE CASCADE,
    master  text NOT NULL,
    command text NOT NULL -- JSON
);

-- The start and done events. A row stays after it is sent, so that each is recorded once.
CREATE TABLE outbox (
    id         bigint GENERATED ALWAYS AS IDENTITY,
    batch      text COLLATE "C" NOT NULL REFERENCES batch ON DELETE CASCADE,
    kind       text        NOT NULL,
    master     text        NOT NULL,
    data       text, -- JSON; null once sent or given up
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (batch, kind)
);
CREATE INDEX outbox_unsent ON outbox (master, id) WHERE data IS NOT NULL;

-- Where this database was when a service last started on it. If it is found elsewhere, it has been restored.
CREATE TABLE home (
    single boolean PRIMARY KEY DEFAULT true CONSTRAINT home_has_one_row CHECK (single),
    place  text NOT NULL,
    labels text[] NOT NULL -- every value that saltbatch.restored has had
);

CREATE TABLE replica (
    id         text PRIMARY KEY,
    number     integer     NOT NULL UNIQUE, -- the last three digits of the JIDs that it makes
    masters    text        NOT NULL,
    expires_at timestamptz NOT NULL
);
CREATE SEQUENCE replica_number MINVALUE 0 MAXVALUE 999 CYCLE;

CREATE TABLE lease (
    master     text PRIMARY KEY,
    owner      text,
    epoch      bigint      NOT NULL,
    expires_at timestamptz NOT NULL,
    -- The server's start time when the lease was taken. Another server, as after a failover, may lack some commits.
    server     timestamptz,
    problem    text, -- what the owner last found wrong with the master
    -- Makes the epoch part of a key: a commit's FOR KEY SHARE then blocks a takeover, and not a renewal.
    UNIQUE (master, epoch)
);

-- One row for each commit that changed a batch. A master has one writer, so its rows become visible in the order of id.
CREATE TABLE event (
    id     bigint GENERATED ALWAYS AS IDENTITY,
    batch  text COLLATE "C" NOT NULL REFERENCES batch ON DELETE CASCADE,
    master text NOT NULL,
    data   text NOT NULL, -- JSON
    PRIMARY KEY (batch, id)
);
CREATE INDEX event_by_master ON event (master, id);

-- A message for one receiver about one line of a batch's history.
CREATE TABLE webhook (
    receiver text        NOT NULL,
    batch    text COLLATE "C" NOT NULL REFERENCES batch ON DELETE CASCADE,
    number   integer     NOT NULL,
    status   text        NOT NULL, -- JSON: the batch at that moment
    tries    integer     NOT NULL DEFAULT 0,
    due_at   timestamptz DEFAULT now(), -- null once delivered or given up
    PRIMARY KEY (batch, receiver, number)
);
CREATE INDEX webhook_due ON webhook (receiver, due_at) WHERE due_at IS NOT NULL;
