SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET transaction_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.attempt (
    batch text NOT NULL COLLATE pg_catalog."C",
    minion text NOT NULL COLLATE pg_catalog."C",
    step integer NOT NULL,
    attempt integer NOT NULL,
    jid text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL,
    reason_code text,
    reason text,
    retcode integer,
    returned text,
    error text,
    late boolean NOT NULL,
    started_at timestamp with time zone NOT NULL,
    finished_at timestamp with time zone NOT NULL,
    CONSTRAINT attempt_state_is_known CHECK ((state = ANY (ARRAY['running'::text, 'succeeded'::text, 'failed'::text, 'timed_out'::text])))
);
CREATE TABLE public.batch (
    jid text NOT NULL COLLATE pg_catalog."C",
    origin text NOT NULL,
    retry_of text,
    master text NOT NULL,
    name text,
    fun text NOT NULL,
    steps integer DEFAULT 1 NOT NULL,
    tgt text NOT NULL,
    tgt_type text NOT NULL,
    metadata text NOT NULL,
    request bytea NOT NULL,
    credentials bytea,
    created_by text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    idempotency_key text,
    state text NOT NULL,
    reason_code text,
    reason text,
    warning text,
    window_size integer,
    pinging integer DEFAULT 0 NOT NULL,
    queued integer DEFAULT 0 NOT NULL,
    running integer DEFAULT 0 NOT NULL,
    succeeded integer DEFAULT 0 NOT NULL,
    failed integer DEFAULT 0 NOT NULL,
    timed_out integer DEFAULT 0 NOT NULL,
    down integer DEFAULT 0 NOT NULL,
    skipped integer DEFAULT 0 NOT NULL,
    started_at timestamp with time zone,
    finished_at timestamp with time zone,
    checkpoint text NOT NULL,
    expired boolean DEFAULT false NOT NULL,
    CONSTRAINT batch_finished_has_a_time CHECK (((finished_at IS NOT NULL) = (state = ANY (ARRAY['succeeded'::text, 'partial'::text, 'failed'::text, 'cancelled'::text])))),
    CONSTRAINT batch_finished_holds_no_slot CHECK (((finished_at IS NULL) OR (((pinging + queued) + running) = 0))),
    CONSTRAINT batch_from_the_gateway_has_credentials_until_it_ends CHECK (((credentials IS NOT NULL) = ((origin = ANY (ARRAY['local_async'::text, 'local_batch'::text])) AND (finished_at IS NULL)))),
    CONSTRAINT batch_jid_has_20_digits CHECK ((jid ~ '^[0-9]{20}$'::text)),
    CONSTRAINT batch_state_is_known CHECK ((state = ANY (ARRAY['scheduled'::text, 'pinging'::text, 'running'::text, 'paused'::text, 'stopping'::text, 'succeeded'::text, 'partial'::text, 'failed'::text, 'cancelled'::text])))
);
CREATE TABLE public.command (
    id bigint NOT NULL,
    batch text NOT NULL COLLATE pg_catalog."C",
    master text NOT NULL,
    command text NOT NULL
);
ALTER TABLE public.command ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.command_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.event (
    id bigint NOT NULL,
    batch text NOT NULL COLLATE pg_catalog."C",
    master text NOT NULL,
    data text NOT NULL
);
ALTER TABLE public.event ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.event_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.flyway_schema_history (
    installed_rank integer NOT NULL,
    version character varying(50),
    description character varying(200) NOT NULL,
    type character varying(20) NOT NULL,
    script character varying(1000) NOT NULL,
    checksum integer,
    installed_by character varying(100) NOT NULL,
    installed_on timestamp without time zone DEFAULT now() NOT NULL,
    execution_time integer NOT NULL,
    success boolean NOT NULL
);
CREATE TABLE public.history (
    batch text NOT NULL COLLATE pg_catalog."C",
    number integer NOT NULL,
    at timestamp with time zone NOT NULL,
    actor text,
    kind text NOT NULL,
    text text NOT NULL
);
CREATE TABLE public.home (
    single boolean DEFAULT true NOT NULL,
    place text NOT NULL,
    label text NOT NULL,
    CONSTRAINT home_has_one_row CHECK (single)
);
CREATE TABLE public.lease (
    master text NOT NULL,
    owner text,
    epoch bigint NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    problem text
);
CREATE TABLE public.minion (
    batch text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL,
    reason_code text,
    reason text,
    group_name text,
    retcode integer,
    late boolean NOT NULL,
    started_at timestamp with time zone,
    finished_at timestamp with time zone,
    phase text,
    step integer,
    attempt integer,
    jid text,
    slice integer,
    since timestamp with time zone,
    seen_running boolean,
    incarnation text,
    CONSTRAINT minion_state_is_known CHECK ((state = ANY (ARRAY['pinging'::text, 'queued'::text, 'running'::text, 'succeeded'::text, 'failed'::text, 'timed_out'::text, 'down'::text, 'skipped'::text])))
)
WITH (fillfactor='50');
CREATE TABLE public.outbox (
    id bigint NOT NULL,
    batch text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL,
    master text NOT NULL,
    data text,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
ALTER TABLE public.outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.replica (
    id text NOT NULL,
    number integer NOT NULL,
    masters text NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
CREATE SEQUENCE public.replica_number
    START WITH 0
    INCREMENT BY 1
    MINVALUE 0
    MAXVALUE 999
    CACHE 1
    CYCLE;
CREATE TABLE public.webhook (
    receiver text NOT NULL,
    batch text NOT NULL COLLATE pg_catalog."C",
    number integer NOT NULL,
    status text NOT NULL,
    tries integer DEFAULT 0 NOT NULL,
    due_at timestamp with time zone DEFAULT now()
);
INSERT INTO public.attempt VALUES ('20261225115727757000', 'm1', 1, 1, '20261225115727757000', 'succeeded', NULL, NULL, 0, '"by m1"', NULL, false, '2026-12-25 11:57:28.322064+00', '2026-12-25 11:57:28.323538+00');
INSERT INTO public.attempt VALUES ('20261225115727757000', 'm2', 1, 1, '20261225115727757000', 'succeeded', NULL, NULL, 0, '"by m2"', NULL, false, '2026-12-25 11:57:28.322064+00', '2026-12-25 11:57:28.324825+00');
INSERT INTO public.attempt VALUES ('20261225115727757000', 'm3', 1, 1, '20261225115727757000', 'succeeded', NULL, NULL, 0, '"by m3"', NULL, false, '2026-12-25 11:57:28.325033+00', '2026-12-25 11:57:28.354554+00');
INSERT INTO public.attempt VALUES ('20261225115727757000', 'm4', 1, 1, '20261225115727757000', 'failed', 'job_failed', 'The job returned retcode 1.', 1, '"by m4"', 'by m4', false, '2026-12-25 11:57:28.325033+00', '2026-12-25 11:57:28.372069+00');
INSERT INTO public.attempt VALUES ('20261225115727757000', 'm4', 1, 2, '20261225115728373000', 'failed', 'job_failed', 'The job returned retcode 1.', 1, '"by m4"', 'by m4', false, '2026-12-25 11:57:28.372643+00', '2026-12-25 11:57:28.400174+00');
INSERT INTO public.attempt VALUES ('20261225115728457000', 'm1', 1, 1, '20261225115728457000', 'succeeded', NULL, NULL, 0, '"by m1"', NULL, false, '2026-12-25 11:57:28.618452+00', '2026-12-25 11:57:28.618696+00');
INSERT INTO public.attempt VALUES ('20261225115728457000', 'm1', 2, 1, '20261225115728619000', 'succeeded', NULL, NULL, 0, '"by m1"', NULL, false, '2026-12-25 11:57:28.618771+00', '2026-12-25 11:57:28.645032+00');
INSERT INTO public.attempt VALUES ('20261225115728807000', 'm1', 1, 1, '20261225115728807000', 'succeeded', NULL, NULL, 0, '"by m1"', NULL, false, '2026-12-25 11:57:28.847652+00', '2026-12-25 11:57:28.875317+00');
INSERT INTO public.batch VALUES ('20261225115728947000', 'local_async', NULL, 'default', 'scheduled', 'late.job', 1, '"*"', 'glob', '{}', '\x479610583272de03ccd71cd1ccedbc95d01e971235c2f111b9211b27e142f9bb45fad82882f71f65dcc625b5df790e1920dd0176c7cc11534491f41bb37f28e0cfab6c7103331d6c1ada07d4005a1d81be170b8df6ce0387e00834ee05f9a0d10d719e1a311ebb33fc6748d6d708628c0aaf11e761dc55a9b9e8c96e38af9ff87c91470cd1eaf2f8efc84760232e1b7f4216228e924f36b122dd7a063c2bebd3e74c8e41b741e02728a8035a2d502855d31f', '\x479610587d5e3dad1c58d3b12bce18d8dafeaadec37c4d1c9fd3b87a271152e618355df8abbadcf2cf8bb39e2b9d1a8d8d43b9c6bdad14b578a26342f9eb1e87db', 'uyuni', '2026-12-25 11:57:28.948595+00', NULL, 'scheduled', 'not_before', 'It starts at 2999-01-01T00:00:00Z.', NULL, NULL, 0, 0, 0, 0, 0, 0, 0, 0, NULL, NULL, '{"ping_jid":null,"answered":0,"notes":0,"slices":{"count":0,"open":0,"jids":{}},"controls":{"stop":null,"kill":false,"pause":null,"tuning":{"window":null,"delay":null,"rest":null,"max_failures":null}},"stage":{"number":1,"of":1,"started":0},"budget":{"forgiven":0,"left":null},"turn":null}', false);
INSERT INTO public.batch VALUES ('20261225115728457000', 'api', NULL, 'default', 'paused', 'first.step,second.step', 2, '"*"', 'glob', '{}', '\x47961058ee1cc93b6a85fbe17e2147e783377f8d4c52cb7c903c3ba71c464c227a5ef8a926480f6731a7bd0e21fc9340174fc3aa2ff98ea58ebc7715c3a21a834b436a7979530f27dfdaa0b46c536dd614c17e4bf5da2cec2213a3c3b7f8a4a671cc0ae9a02173c0bcbb8d2fa1b4674f592aa6f1ae7aeaab8e9488e6f411f8f533fec3992ed2cb8f365490e840354f3e5921442a335d739fe6ba211b8d7869ef6a383c29a7f9381b7825a56019b895519e83388eb354ddab3a9d3d0c7b5d9897970148f9cc7057b6cf1d4805cc89989830fa19411c21d3c9841309dac276', NULL, 'portal', '2026-12-25 11:57:28.458978+00', NULL, 'paused', 'awaiting_approval', 'Stage 1 of 2 has ended. Resume to approve the next. Waiting for a replica to take over this master.', NULL, 2, 0, 3, 0, 1, 0, 0, 0, 0, '2026-12-25 11:57:28.539846+00', NULL, '{"ping_jid":"20261225115728499000","answered":4,"notes":3,"slices":{"count":2,"open":0,"jids":{"2.1":"20261225115728619000"}},"controls":{"stop":null,"kill":false,"pause":{"code":"AWAITING_APPROVAL","text":"Stage 1 of 2 has ended. Resume to approve the next."},"tuning":{"window":{"share":{"amount":50,"percent":true}},"delay":null,"rest":"PT0.1S","max_failures":{"amount":1,"percent":false}}},"stage":{"number":2,"of":2,"started":0},"budget":{"forgiven":0,"left":1},"turn":"r1"}', false);
INSERT INTO public.batch VALUES ('20261225115728807000', 'api', NULL, 'default', 'running', 'slow.job', 1, '"*"', 'glob', '{}', '\x47961058fbdf1ec9ea505fa468e3a154da9068a4f817d6aa8952c610934e88fa25a07099cef137adb2cb9daba56b6ca9f94c11e7b418c1cf8622c15b5776c6d175af3815e93bfdca26ff8e9bc56d1d6c1a0b1b64ba7a98e3c7914b9a6f8119a6a6337eb2d833b1dc47cd99c9a9e987e2c1015a514cb9a0741d6c87d4b4abc6d11976ecb6d88bb65e446215c3', NULL, 'portal', '2026-12-25 11:57:28.808707+00', NULL, 'running', 'stream_down', 'Waiting for a replica to take over this master.', NULL, 1, 0, 2, 1, 1, 0, 0, 0, 0, '2026-12-25 11:57:28.847652+00', NULL, '{"ping_jid":"20261225115728825000","answered":4,"notes":1,"slices":{"count":2,"open":0,"jids":{}},"controls":{"stop":null,"kill":false,"pause":null,"tuning":{"window":null,"delay":null,"rest":null,"max_failures":null}},"stage":{"number":1,"of":1,"started":2},"budget":{"forgiven":0,"left":null},"turn":null}', false);
INSERT INTO public.batch VALUES ('20261225115727757000', 'api', NULL, 'default', 'finished', 'bad.job', 1, '"*"', 'glob', '{"ticket":"OPS-1"}', '\x4796105822362888bee4c7df86f23086b9435dadef670f81e688753f62a9f825fa7eeead3f71a1dbcbb1ca9be20cee2da7036347c6064e3ee91a1b45108784204b01b3fb740d6f39e311a040496c21bbbcf29a7c03c7e804b010bce4e29ac35de0f9c1ec630bcfc11d10524e44bcde2b5d0da9145b5cf8b47a570503165b9500db428796c8d0375fc7bfa47cf8af24720b6275c02a8576fd9e4d7276c8195007b9f41ec0fa23a200f0df2d4203834433979a444f4b27c62d2809f30fdc42a9902e9eeb96088c', NULL, 'portal', '2026-12-25 11:57:27.763349+00', NULL, 'failed', 'minions_failed', '1 failed and 0 timed out, of 4 targeted.', NULL, 2, 0, 0, 0, 3, 1, 0, 0, 0, '2026-12-25 11:57:28.244262+00', '2026-12-25 11:57:28.400292+00', '{"ping_jid":"20261225115728139000","answered":4,"notes":2,"slices":{"count":3,"open":0,"jids":{"1.2":"20261225115728373000"}},"controls":{"stop":null,"kill":false,"pause":null,"tuning":{"window":null,"delay":null,"rest":null,"max_failures":null}},"stage":{"number":1,"of":1,"started":4},"budget":{"forgiven":0,"left":null},"turn":null}', false);
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (1, '20261225115727757000', 'default', '{"jid":"20261225115727757000","state":"pinging","reason":"Connecting to the master''s event stream.","reason_code":"stream_down","window":null,"counts":{"targeted":0,"pinging":0,"queued":0,"running":0,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (2, '20261225115727757000', 'default', '{"jid":"20261225115727757000","state":"pinging","reason":null,"reason_code":null,"window":null,"counts":{"targeted":0,"pinging":0,"queued":0,"running":0,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (3, '20261225115727757000', 'default', '{"jid":"20261225115727757000","state":"pinging","reason":null,"reason_code":null,"window":null,"counts":{"targeted":4,"pinging":4,"queued":0,"running":0,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"pinging","reason":null,"reason_code":null},{"id":"m2","state":"pinging","reason":null,"reason_code":null},{"id":"m3","state":"pinging","reason":null,"reason_code":null},{"id":"m4","state":"pinging","reason":null,"reason_code":null}],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (4, '20261225115727757000', 'default', '{"jid":"20261225115727757000","state":"running","reason":null,"reason_code":null,"window":2,"counts":{"targeted":4,"pinging":0,"queued":2,"running":2,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"running","reason":null,"reason_code":null},{"id":"m2","state":"running","reason":null,"reason_code":null},{"id":"m3","state":"queued","reason":null,"reason_code":null},{"id":"m4","state":"queued","reason":null,"reason_code":null}],"history":[{"at":"2026-12-25T11:57:28.244262Z","by":null,"kind":"started","text":"4 of 4 minions answered the ping."}]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (5, '20261225115727757000', 'default', '{"jid":"20261225115727757000","state":"running","reason":null,"reason_code":null,"window":2,"counts":{"targeted":4,"pinging":0,"queued":2,"running":2,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (6, '20261225115727757000', 'default', '{"jid":"20261225115727757000","state":"running","reason":null,"reason_code":null,"window":2,"counts":{"targeted":4,"pinging":0,"queued":0,"running":2,"succeeded":2,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"succeeded","reason":null,"reason_code":null},{"id":"m2","state":"succeeded","reason":null,"reason_code":null},{"id":"m3","state":"running","reason":null,"reason_code":null},{"id":"m4","state":"running","reason":null,"reason_code":null}],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (7, '20261225115727757000', 'default', '{"jid":"20261225115727757000","state":"running","reason":null,"reason_code":null,"window":2,"counts":{"targeted":4,"pinging":0,"queued":0,"running":1,"succeeded":3,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m3","state":"succeeded","reason":null,"reason_code":null}],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (8, '20261225115727757000', 'default', '{"jid":"20261225115727757000","state":"running","reason":null,"reason_code":null,"window":2,"counts":{"targeted":4,"pinging":0,"queued":0,"running":1,"succeeded":3,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m4","state":"running","reason":null,"reason_code":null}],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (9, '20261225115727757000', 'default', '{"jid":"20261225115727757000","state":"running","reason":null,"reason_code":null,"window":2,"counts":{"targeted":4,"pinging":0,"queued":0,"running":1,"succeeded":3,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (10, '20261225115727757000', 'default', '{"jid":"20261225115727757000","state":"failed","reason":"1 failed and 0 timed out, of 4 targeted.","reason_code":"minions_failed","window":2,"counts":{"targeted":4,"pinging":0,"queued":0,"running":0,"succeeded":3,"failed":1,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m4","state":"failed","reason":"The job returned retcode 1.","reason_code":"job_failed"}],"history":[{"at":"2026-12-25T11:57:28.400292Z","by":null,"kind":"finished","text":"Ended failed. 1 failed and 0 timed out, of 4 targeted."}]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (11, '20261225115728457000', 'default', '{"jid":"20261225115728457000","state":"pinging","reason":null,"reason_code":null,"window":null,"counts":{"targeted":0,"pinging":0,"queued":0,"running":0,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (12, '20261225115728457000', 'default', '{"jid":"20261225115728457000","state":"pinging","reason":null,"reason_code":null,"window":null,"counts":{"targeted":4,"pinging":3,"queued":1,"running":0,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"queued","reason":null,"reason_code":null},{"id":"m2","state":"pinging","reason":null,"reason_code":null},{"id":"m3","state":"pinging","reason":null,"reason_code":null},{"id":"m4","state":"pinging","reason":null,"reason_code":null}],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (13, '20261225115728457000', 'default', '{"jid":"20261225115728457000","state":"running","reason":null,"reason_code":null,"window":1,"counts":{"targeted":4,"pinging":0,"queued":3,"running":1,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m2","state":"queued","reason":null,"reason_code":null},{"id":"m3","state":"queued","reason":null,"reason_code":null},{"id":"m4","state":"queued","reason":null,"reason_code":null},{"id":"m1","state":"running","reason":null,"reason_code":null}],"history":[{"at":"2026-12-25T11:57:28.539846Z","by":null,"kind":"started","text":"4 of 4 minions answered the ping."}]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (14, '20261225115728457000', 'default', '{"jid":"20261225115728457000","state":"running","reason":null,"reason_code":null,"window":1,"counts":{"targeted":4,"pinging":0,"queued":3,"running":1,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"running","reason":null,"reason_code":null}],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (15, '20261225115728457000', 'default', '{"jid":"20261225115728457000","state":"running","reason":null,"reason_code":null,"window":1,"counts":{"targeted":4,"pinging":0,"queued":3,"running":1,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (16, '20261225115728457000', 'default', '{"jid":"20261225115728457000","state":"paused","reason":"Stage 1 of 2 has ended. Resume to approve the next.","reason_code":"awaiting_approval","window":1,"counts":{"targeted":4,"pinging":0,"queued":3,"running":0,"succeeded":1,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"succeeded","reason":null,"reason_code":null}],"history":[{"at":"2026-12-25T11:57:28.645226Z","by":null,"kind":"awaiting_approval","text":"Stage 1 of 2 has ended. Resume to approve the next."}]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (17, '20261225115728457000', 'default', '{"jid":"20261225115728457000","state":"paused","reason":"Stage 1 of 2 has ended. Resume to approve the next.","reason_code":"awaiting_approval","window":2,"counts":{"targeted":4,"pinging":0,"queued":3,"running":0,"succeeded":1,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[{"at":"2026-12-25T11:57:28.779555Z","by":"portal","kind":"changed","text":"Changed batch to 50%, batch_wait to 0.1, max_failures to 1."}]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (18, '20261225115728807000', 'default', '{"jid":"20261225115728807000","state":"pinging","reason":null,"reason_code":null,"window":null,"counts":{"targeted":4,"pinging":4,"queued":0,"running":0,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"pinging","reason":null,"reason_code":null},{"id":"m2","state":"pinging","reason":null,"reason_code":null},{"id":"m3","state":"pinging","reason":null,"reason_code":null},{"id":"m4","state":"pinging","reason":null,"reason_code":null}],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (19, '20261225115728807000', 'default', '{"jid":"20261225115728807000","state":"running","reason":null,"reason_code":null,"window":1,"counts":{"targeted":4,"pinging":0,"queued":3,"running":1,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"running","reason":null,"reason_code":null},{"id":"m2","state":"queued","reason":null,"reason_code":null},{"id":"m3","state":"queued","reason":null,"reason_code":null},{"id":"m4","state":"queued","reason":null,"reason_code":null}],"history":[{"at":"2026-12-25T11:57:28.847652Z","by":null,"kind":"started","text":"4 of 4 minions answered the ping."}]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (20, '20261225115728807000', 'default', '{"jid":"20261225115728807000","state":"running","reason":null,"reason_code":null,"window":1,"counts":{"targeted":4,"pinging":0,"queued":3,"running":1,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (21, '20261225115728807000', 'default', '{"jid":"20261225115728807000","state":"running","reason":"A publish is on its way to the master.","reason_code":"publishing","window":1,"counts":{"targeted":4,"pinging":0,"queued":3,"running":0,"succeeded":1,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m1","state":"succeeded","reason":null,"reason_code":null}],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (22, '20261225115728807000', 'default', '{"jid":"20261225115728807000","state":"running","reason":null,"reason_code":null,"window":1,"counts":{"targeted":4,"pinging":0,"queued":2,"running":1,"succeeded":1,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[{"id":"m2","state":"running","reason":null,"reason_code":null}],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (23, '20261225115728807000', 'default', '{"jid":"20261225115728807000","state":"running","reason":null,"reason_code":null,"window":1,"counts":{"targeted":4,"pinging":0,"queued":2,"running":1,"succeeded":1,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (24, '20261225115728947000', 'default', '{"jid":"20261225115728947000","state":"scheduled","reason":"It starts at 2999-01-01T00:00:00Z.","reason_code":"not_before","window":null,"counts":{"targeted":0,"pinging":0,"queued":0,"running":0,"succeeded":0,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (25, '20261225115728457000', 'default', '{"jid":"20261225115728457000","state":"paused","reason":"Stage 1 of 2 has ended. Resume to approve the next. Waiting for a replica to take over this master.","reason_code":"awaiting_approval","window":2,"counts":{"targeted":4,"pinging":0,"queued":3,"running":0,"succeeded":1,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.event OVERRIDING SYSTEM VALUE VALUES (26, '20261225115728807000', 'default', '{"jid":"20261225115728807000","state":"running","reason":"Waiting for a replica to take over this master.","reason_code":"stream_down","window":1,"counts":{"targeted":4,"pinging":0,"queued":2,"running":1,"succeeded":1,"failed":0,"timed_out":0,"down":0,"skipped":0},"minions":[],"history":[]}');
INSERT INTO public.flyway_schema_history VALUES (1, '1', 'batches', 'SQL', 'V1__batches.sql', 758200321, 'postgres', '2026-12-25 11:57:20.424144', 43, true);
INSERT INTO public.history VALUES ('20261225115727757000', 1, '2026-12-25 11:57:28.244262+00', NULL, 'started', '4 of 4 minions answered the ping.');
INSERT INTO public.history VALUES ('20261225115727757000', 2, '2026-12-25 11:57:28.400292+00', NULL, 'finished', 'Ended failed. 1 failed and 0 timed out, of 4 targeted.');
INSERT INTO public.history VALUES ('20261225115728457000', 1, '2026-12-25 11:57:28.539846+00', NULL, 'started', '4 of 4 minions answered the ping.');
INSERT INTO public.history VALUES ('20261225115728457000', 2, '2026-12-25 11:57:28.645226+00', NULL, 'awaiting_approval', 'Stage 1 of 2 has ended. Resume to approve the next.');
INSERT INTO public.history VALUES ('20261225115728457000', 3, '2026-12-25 11:57:28.779555+00', 'portal', 'changed', 'Changed batch to 50%, batch_wait to 0.1, max_failures to 1.');
INSERT INTO public.history VALUES ('20261225115728807000', 1, '2026-12-25 11:57:28.847652+00', NULL, 'started', '4 of 4 minions answered the ping.');
INSERT INTO public.home VALUES (true, '7723209475387022267/16394', '');
INSERT INTO public.lease VALUES ('default', NULL, 1, '2026-12-25 11:57:36.044457+00', NULL);
INSERT INTO public.minion VALUES ('20261225115727757000', 'm1', 'succeeded', NULL, NULL, NULL, 0, false, '2026-12-25 11:57:28.244262+00', '2026-12-25 11:57:28.323538+00', 'none', 1, 1, '20261225115727757000', 1, '2026-12-25 11:57:28.322064+00', false, NULL);
INSERT INTO public.minion VALUES ('20261225115727757000', 'm2', 'succeeded', NULL, NULL, NULL, 0, false, '2026-12-25 11:57:28.244262+00', '2026-12-25 11:57:28.324825+00', 'none', 1, 1, '20261225115727757000', 1, '2026-12-25 11:57:28.322064+00', false, NULL);
INSERT INTO public.minion VALUES ('20261225115727757000', 'm3', 'succeeded', NULL, NULL, NULL, 0, false, '2026-12-25 11:57:28.325033+00', '2026-12-25 11:57:28.354554+00', 'none', 1, 1, '20261225115727757000', 2, '2026-12-25 11:57:28.325033+00', false, NULL);
INSERT INTO public.minion VALUES ('20261225115727757000', 'm4', 'failed', 'job_failed', 'The job returned retcode 1.', NULL, 1, false, '2026-12-25 11:57:28.325033+00', '2026-12-25 11:57:28.400174+00', 'none', 1, 2, '20261225115728373000', 3, '2026-12-25 11:57:28.372643+00', false, NULL);
INSERT INTO public.minion VALUES ('20261225115728457000', 'm2', 'queued', NULL, NULL, 'r1', NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.minion VALUES ('20261225115728457000', 'm3', 'queued', NULL, NULL, 'r1', NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.minion VALUES ('20261225115728457000', 'm4', 'queued', NULL, NULL, 'r2', NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.minion VALUES ('20261225115728457000', 'm1', 'succeeded', NULL, NULL, 'r1', 0, false, '2026-12-25 11:57:28.539846+00', '2026-12-25 11:57:28.645032+00', 'none', 2, 1, '20261225115728619000', 2, '2026-12-25 11:57:28.618771+00', false, NULL);
INSERT INTO public.minion VALUES ('20261225115728807000', 'm3', 'queued', NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.minion VALUES ('20261225115728807000', 'm4', 'queued', NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.minion VALUES ('20261225115728807000', 'm1', 'succeeded', NULL, NULL, NULL, 0, false, '2026-12-25 11:57:28.847652+00', '2026-12-25 11:57:28.875317+00', 'none', 1, 1, '20261225115728807000', 1, '2026-12-25 11:57:28.847652+00', false, NULL);
INSERT INTO public.minion VALUES ('20261225115728807000', 'm2', 'running', NULL, NULL, NULL, NULL, false, '2026-12-25 11:57:28.881345+00', NULL, 'sent', 1, 1, '20261225115728807000', 2, '2026-12-25 11:57:28.881345+00', false, NULL);
INSERT INTO public.outbox OVERRIDING SYSTEM VALUE VALUES (1, '20261225115727757000', 'start', 'default', NULL, '2026-12-25 11:57:28.257108+00');
INSERT INTO public.outbox OVERRIDING SYSTEM VALUE VALUES (2, '20261225115727757000', 'done', 'default', NULL, '2026-12-25 11:57:28.405559+00');
INSERT INTO public.outbox OVERRIDING SYSTEM VALUE VALUES (3, '20261225115728457000', 'start', 'default', NULL, '2026-12-25 11:57:28.541401+00');
INSERT INTO public.outbox OVERRIDING SYSTEM VALUE VALUES (4, '20261225115728807000', 'start', 'default', NULL, '2026-12-25 11:57:28.849426+00');
INSERT INTO public.replica VALUES ('4735e269-c8f1-4a27-bfc2-310e9b40375e', 0, 'default', '2026-12-25 11:57:28.989317+00');
SELECT pg_catalog.setval('public.command_id_seq', 1, true);
SELECT pg_catalog.setval('public.event_id_seq', 26, true);
SELECT pg_catalog.setval('public.outbox_id_seq', 4, true);
SELECT pg_catalog.setval('public.replica_number', 0, true);
ALTER TABLE ONLY public.attempt
    ADD CONSTRAINT attempt_pkey PRIMARY KEY (batch, minion, step, attempt);
ALTER TABLE ONLY public.batch
    ADD CONSTRAINT batch_pkey PRIMARY KEY (jid);
ALTER TABLE ONLY public.command
    ADD CONSTRAINT command_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.event
    ADD CONSTRAINT event_pkey PRIMARY KEY (batch, id);
ALTER TABLE ONLY public.flyway_schema_history
    ADD CONSTRAINT flyway_schema_history_pk PRIMARY KEY (installed_rank);
ALTER TABLE ONLY public.history
    ADD CONSTRAINT history_pkey PRIMARY KEY (batch, number);
ALTER TABLE ONLY public.home
    ADD CONSTRAINT home_pkey PRIMARY KEY (single);
ALTER TABLE ONLY public.lease
    ADD CONSTRAINT lease_master_epoch_key UNIQUE (master, epoch);
ALTER TABLE ONLY public.lease
    ADD CONSTRAINT lease_pkey PRIMARY KEY (master);
ALTER TABLE ONLY public.minion
    ADD CONSTRAINT minion_pkey PRIMARY KEY (batch, id);
ALTER TABLE ONLY public.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (batch, kind);
ALTER TABLE ONLY public.replica
    ADD CONSTRAINT replica_number_key UNIQUE (number);
ALTER TABLE ONLY public.replica
    ADD CONSTRAINT replica_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.webhook
    ADD CONSTRAINT webhook_pkey PRIMARY KEY (batch, receiver, number);
CREATE INDEX attempt_awaiting_late_return ON public.attempt USING btree (jid, minion) WHERE (returned IS NULL);
CREATE UNIQUE INDEX batch_by_idempotency_key ON public.batch USING btree (created_by, idempotency_key) WHERE (idempotency_key IS NOT NULL);
CREATE INDEX batch_expired ON public.batch USING btree (jid) WHERE expired;
CREATE INDEX batch_unfinished ON public.batch USING btree (master, jid) WHERE (finished_at IS NULL);
CREATE INDEX event_by_master ON public.event USING btree (master, id);
CREATE INDEX flyway_schema_history_s_idx ON public.flyway_schema_history USING btree (success);
CREATE INDEX minion_by_id ON public.minion USING btree (id, batch);
CREATE INDEX outbox_unsent ON public.outbox USING btree (master, id) WHERE (data IS NOT NULL);
CREATE INDEX webhook_due ON public.webhook USING btree (receiver, due_at) WHERE (due_at IS NOT NULL);
ALTER TABLE ONLY public.attempt
    ADD CONSTRAINT attempt_batch_fkey FOREIGN KEY (batch) REFERENCES public.batch(jid) ON DELETE CASCADE;
ALTER TABLE ONLY public.command
    ADD CONSTRAINT command_batch_fkey FOREIGN KEY (batch) REFERENCES public.batch(jid) ON DELETE CASCADE;
ALTER TABLE ONLY public.event
    ADD CONSTRAINT event_batch_fkey FOREIGN KEY (batch) REFERENCES public.batch(jid) ON DELETE CASCADE;
ALTER TABLE ONLY public.history
    ADD CONSTRAINT history_batch_fkey FOREIGN KEY (batch) REFERENCES public.batch(jid) ON DELETE CASCADE;
ALTER TABLE ONLY public.minion
    ADD CONSTRAINT minion_batch_fkey FOREIGN KEY (batch) REFERENCES public.batch(jid) ON DELETE CASCADE;
ALTER TABLE ONLY public.outbox
    ADD CONSTRAINT outbox_batch_fkey FOREIGN KEY (batch) REFERENCES public.batch(jid) ON DELETE CASCADE;
ALTER TABLE ONLY public.webhook
    ADD CONSTRAINT webhook_batch_fkey FOREIGN KEY (batch) REFERENCES public.batch(jid) ON DELETE CASCADE;
